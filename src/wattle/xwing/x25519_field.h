/* Arithmetic modulo p = 2^255 - 19.
 *
 * An element is any number below 2^256, in 32 little-endian bytes of RAM. Every element is secret, and a
 * result may be in the place of any operand. These functions may leave secrets on the stack: see x25519.h.
 */
#ifndef WATTLE_X25519_FIELD_H
#define WATTLE_X25519_FIELD_H

#include "../core/compiler.h"

#define WATTLE_X25519_BYTES 32

typedef union WATTLE_MAY_ALIAS {
    uint8_t bytes[WATTLE_X25519_BYTES];
    uint64_t alignment;
} wattle_fe;

void wattle_x25519_add(wattle_fe *r, const wattle_fe *a, const wattle_fe *b);
void wattle_x25519_subtract(wattle_fe *r, const wattle_fe *a, const wattle_fe *b);
void wattle_x25519_multiply(wattle_fe *r, const wattle_fe *a, const wattle_fe *b);
void wattle_x25519_square(wattle_fe *r, const wattle_fe *a);

/* r += 121666 a, where 121666 = (A + 2) / 4 for the curve's A. r is not a. */
void wattle_x25519_add_scaled(wattle_fe *r, const wattle_fe *a);

/* r = a if the secret mask is 0xff; nothing if it is 0. */
void wattle_x25519_copy_if(wattle_fe *r, const wattle_fe *a, uint8_t mask);

/* Bring r below p. */
void wattle_x25519_reduce(wattle_fe *r);

#endif
