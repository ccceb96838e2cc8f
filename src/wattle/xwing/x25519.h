/* X25519 (RFC 7748), for the hybrid. It is not part of the public interface. */
#ifndef WATTLE_X25519_H
#define WATTLE_X25519_H

#include "../core/ct.h"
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

/* Its parts: x2 / z2 is that product; x2 = x2 / z2, below p; wipe what they have left on the stack. */
int wattle_x25519_climb(wattle_x25519 *s, const uint8_t scalar[WATTLE_X25519_BYTES],
                        const wattle_sink *heartbeat);
int wattle_x25519_finish(wattle_x25519 *s, const wattle_sink *heartbeat);
void wattle_x25519_wipe_frames(void);

/* As wattle_x25519_finish, for x2 = 1 / z2. Zero gives zero. */
int wattle_x25519_invert(wattle_x25519 *s, const wattle_sink *heartbeat);

/* Bring `a` below p, and return a mask: it is zero. */
uint8_t wattle_x25519_is_zero(wattle_fe *a);

/* Mask: bit i of the scalar is set. i is public. */
WATTLE_INLINE uint8_t wattle_x25519_bit(const uint8_t *scalar, uint8_t i)
{
    return wattle_ct_nonzero8(scalar[i >> 3] & (uint8_t)(1u << (i & 7)));
}

/* Kernels need not wipe their frames: wattle_x25519_wipe_frames allows this many bytes of stack for them.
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
