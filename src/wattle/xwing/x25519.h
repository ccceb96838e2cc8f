/* X25519 (RFC 7748), for the hybrid. It is not part of the public interface. */
#ifndef WATTLE_X25519_H
#define WATTLE_X25519_H

#include "x25519_field.h"

/* The Montgomery ladder, in the RFC's names: P2 = (x2 : z2) and P3 = (x3 : z3) differ by the point at x1.
 * t0 and t1 are scratch. All of it is secret, and the caller wipes it. */
typedef struct {
    wattle_fe x2, z2, x3, z3, x1, t0, t1;
} wattle_x25519;

/* s->x2 = X25519(scalar, s->x1), below p. The scalar is secret and need not be clamped. `heartbeat` may be
 * NULL. Returns WATTLE_OK or WATTLE_ERR_IO. */
int wattle_x25519_ladder(wattle_x25519 *s, const uint8_t scalar[WATTLE_X25519_BYTES],
                         const wattle_sink *heartbeat);

/* Kernels need not wipe their frames: the calls above end by wiping this many bytes of stack below their own.
 * A back end whose kernels, with the twins that call them, need another number defines it in its list. */
#ifndef WATTLE_X25519_STACK
#define WATTLE_X25519_STACK 256
#endif

/* (P2, P3) = (2 P2, P2 + P3) if the secret mask is 0, and (2 P3, P2 + P3) if it is 0xff. x1 stays. */
void wattle_x25519_step(wattle_x25519 *s, uint8_t mask);

/* x2 = x2 / z2, or a multiple of p if z2 is one, in stages short enough for a heartbeat after each. Call it
 * with stage = 0, 1, ... until it returns 0. Every other member is scratch, kept from one stage to the next.
 */
uint8_t wattle_x25519_divide(wattle_x25519 *s, uint8_t stage);

#endif
