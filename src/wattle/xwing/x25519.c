#include "x25519.h"

#include "../core/callback.h"
#include "../core/rom.h"
#include "x25519_offsets.h"

#define AT(member) offsetof(wattle_x25519, member)
WATTLE_STATIC_ASSERT(ladder_is_laid_out_for_assembly, AT(x2) == X25519_AT_X2 && AT(z2) == X25519_AT_Z2 &&
                                                          AT(x3) == X25519_AT_X3 && AT(z3) == X25519_AT_Z3 &&
                                                          AT(x1) == X25519_AT_X1 && AT(t0) == X25519_AT_T0 &&
                                                          AT(t1) == X25519_AT_T1);

#define STEPS_PER_HEARTBEAT 4

/* The frames between a caller of wattle_x25519_wipe_frames and the kernels. */
#define CALLERS_STACK (32 * sizeof(void *))

static void set_one(wattle_fe *r)
{
    wattle_wipe(r, sizeof *r);
    r->bytes[0] = 1;
}

/* P2 = 2 (x : z), from t0 = x + z and z2 = x - z. */
static void finish_doubling(wattle_x25519 *s)
{
    wattle_x25519_square(&s->t0, &s->t0);           /* AA */
    wattle_x25519_square(&s->z2, &s->z2);           /* BB */
    wattle_x25519_multiply(&s->x2, &s->t0, &s->z2); /* AA BB */
    wattle_x25519_subtract(&s->t0, &s->t0, &s->z2); /* E */
    wattle_x25519_add_scaled(&s->z2, &s->t0);
    wattle_x25519_multiply(&s->z2, &s->z2, &s->t0); /* E (BB + 121666 E) */
}

static void double_p2(wattle_x25519 *s)
{
    wattle_x25519_add(&s->t0, &s->x2, &s->z2);
    wattle_x25519_subtract(&s->z2, &s->x2, &s->z2);
    finish_doubling(s);
}

#if WATTLE_NEEDS_TWIN(wattle_x25519_step)
/* The sum is the same whichever point comes first, so only the doubling has to choose. */
void WATTLE_TWIN(wattle_x25519_step)(wattle_x25519 *s, uint8_t mask)
{
    wattle_x25519_add(&s->t0, &s->x2, &s->z2);      /* A */
    wattle_x25519_subtract(&s->z2, &s->x2, &s->z2); /* B */
    wattle_x25519_add(&s->x2, &s->x3, &s->z3);      /* C */
    wattle_x25519_subtract(&s->z3, &s->x3, &s->z3); /* D */
    wattle_x25519_multiply(&s->x3, &s->z3, &s->t0); /* DA */
    wattle_x25519_multiply(&s->t1, &s->x2, &s->z2); /* CB */
    wattle_x25519_copy_if(&s->t0, &s->x2, mask);
    wattle_x25519_copy_if(&s->z2, &s->z3, mask);
    wattle_x25519_subtract(&s->z3, &s->x3, &s->t1);
    wattle_x25519_add(&s->x3, &s->x3, &s->t1);
    wattle_x25519_square(&s->x3, &s->x3);
    wattle_x25519_square(&s->z3, &s->z3);
    wattle_x25519_multiply(&s->z3, &s->z3, &s->x1);
    finish_doubling(s);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_x25519_divide)
/* 1 / z = z^(p - 2), and p - 2 is 250 ones followed by 01011. The stages take those ones five at a time. */
uint8_t WATTLE_TWIN(wattle_x25519_divide)(wattle_x25519 *s, uint8_t stage)
{
    wattle_fe *power = &s->t0, *z11 = &s->x3, *z31 = &s->z3;

    if (stage == 0) {
        wattle_x25519_square(z11, &s->z2);
        wattle_x25519_square(z31, z11);
        wattle_x25519_square(z31, z31);
        wattle_x25519_multiply(z31, z31, &s->z2); /* z^9 */
        wattle_x25519_multiply(z11, z11, z31);
        wattle_x25519_square(power, z11);
        wattle_x25519_multiply(z31, z31, power);
        *power = *z31;
        return 1;
    }
    for (uint8_t i = 0; i < 5; i++) {
        wattle_x25519_square(power, power);
    }
    if (stage < 50) {
        wattle_x25519_multiply(power, power, z31);
        return 1;
    }
    wattle_x25519_multiply(power, power, z11);
    wattle_x25519_multiply(&s->x2, &s->x2, power);
    return 0;
}
#endif

int wattle_x25519_climb(wattle_x25519 *s, const uint8_t scalar[WATTLE_X25519_BYTES],
                        const wattle_sink *heartbeat)
{
    uint8_t previous = 0xff;

    /* Clamping sets bit 254, so the ladder starts one step up, at (2 P, P). */
    s->x1.bytes[WATTLE_X25519_BYTES - 1] &= 0x7f;
    set_one(&s->z3);
    s->z2 = s->z3;
    s->x2 = s->x3 = s->x1;
    double_p2(s);
    for (uint8_t i = 253; i >= 3; i--) {
        const uint8_t bit = wattle_x25519_bit(scalar, i);

        if (i % STEPS_PER_HEARTBEAT == 1) {
            WATTLE_TRY(wattle_optional_heartbeat(heartbeat));
        }
        wattle_x25519_step(s, bit ^ previous);
        previous = bit;
    }
    WATTLE_TRY(wattle_optional_heartbeat(heartbeat));

    /* It also clears the last three bits, for which doubling is enough. */
    wattle_x25519_copy_if(&s->x2, &s->x3, previous);
    wattle_x25519_copy_if(&s->z2, &s->z3, previous);
    for (uint8_t i = 0; i < 3; i++) {
        double_p2(s);
    }
    return WATTLE_OK;
}

int wattle_x25519_finish(wattle_x25519 *s, const wattle_sink *heartbeat)
{
    for (uint8_t stage = 0; wattle_x25519_divide(s, stage); stage++) {
        WATTLE_TRY(wattle_optional_heartbeat(heartbeat));
    }
    wattle_x25519_reduce(&s->x2);
    return WATTLE_OK;
}

int wattle_x25519_invert(wattle_x25519 *s, const wattle_sink *heartbeat)
{
    set_one(&s->x2);
    return wattle_x25519_finish(s, heartbeat);
}

uint8_t wattle_x25519_is_zero(wattle_fe *a)
{
    uint8_t any = 0;

    wattle_x25519_reduce(a);
    for (uint8_t i = 0; i < WATTLE_X25519_BYTES; i++) {
        any |= a->bytes[i];
    }
    return (uint8_t)~wattle_ct_nonzero8(any);
}

WATTLE_NOINLINE void wattle_x25519_wipe_frames(void)
{
    uint8_t frames[CALLERS_STACK + WATTLE_X25519_STACK];

    wattle_wipe(frames, sizeof frames);
}

int wattle_x25519_ladder(wattle_x25519 *s, const uint8_t scalar[WATTLE_X25519_BYTES],
                         const wattle_sink *heartbeat)
{
    int result = wattle_x25519_climb(s, scalar, heartbeat);

    if (result == WATTLE_OK) {
        result = wattle_x25519_finish(s, heartbeat);
    }
    wattle_x25519_wipe_frames();
    return result;
}
