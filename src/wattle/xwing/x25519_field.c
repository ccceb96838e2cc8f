#include "x25519_field.h"

#include <string.h>

#include "../core/bytes.h"
#include "../core/ct.h"

#if defined(__SIZEOF_INT128__) && !WATTLE_LITTLE_RAM
typedef uint64_t limb;
__extension__ typedef unsigned __int128 wide;
#define UNROLLED _Pragma("GCC unroll 8")

#define product_of(a, b) ((wide)(a) * (b))
#define get(a, i)        wattle_load64_le((a)->bytes + 8 * (i))
#define put(r, i, value) wattle_store64_le((r)->bytes + 8 * (i), (limb)(value))

#else
/* Wider products are not constant time everywhere: a Cortex-M3 ends them early, and smaller chips call
 * routines that branch on a carry. */
typedef uint16_t limb;
typedef uint32_t wide;
#define UNROLLED

#define product_of(a, b) wattle_ct_widen(a, b)

WATTLE_INLINE limb get(const wattle_fe *a, size_t i)
{
    return (limb)(a->bytes[2 * i] | (limb)a->bytes[2 * i + 1] << 8);
}

WATTLE_INLINE void put(wattle_fe *r, size_t i, wide value)
{
    r->bytes[2 * i] = (uint8_t)value;
    r->bytes[2 * i + 1] = (uint8_t)(value >> 8);
}
#endif

#define LIMB_BITS (8 * sizeof(limb))
#define LIMBS     (WATTLE_X25519_BYTES / sizeof(limb))
#define LIMB_MAX  ((limb) ~(limb)0)

/* r += carry modulo 2^256, for a carry below half of the wide type's range. */
WATTLE_INLINE void add_carry(wattle_fe *r, wide carry)
{
    UNROLLED
    for (size_t i = 0; i < LIMBS; i++) {
        carry += get(r, i);
        put(r, i, carry);
        carry >>= LIMB_BITS;
    }
}

/* r = (r + top 2^256) with its bits from 255 up folded down, since 2^255 = 19. Then r < 2^255 + 38 top + 20.
 */
WATTLE_INLINE void fold(wattle_fe *r, limb top)
{
    const limb last = get(r, LIMBS - 1);

    put(r, LIMBS - 1, last & LIMB_MAX >> 1);
    add_carry(r, product_of(top, 38) + product_of(last >> (LIMB_BITS - 1), 19));
}

#if WATTLE_NEEDS_TWIN(wattle_x25519_add)
void WATTLE_TWIN(wattle_x25519_add)(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
{
    wide sum = 0;

    UNROLLED
    for (size_t i = 0; i < LIMBS; i++) {
        sum = (sum >> LIMB_BITS) + get(a, i) + get(b, i);
        put(r, i, sum);
    }
    fold(r, (limb)(sum >> LIMB_BITS));
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_x25519_subtract)
/* a - b + 4p = a + ~b + (2^256 - 75), which is never negative. */
void WATTLE_TWIN(wattle_x25519_subtract)(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
{
    wide sum = 0;

    UNROLLED
    for (size_t i = 0; i < LIMBS; i++) {
        sum = (sum >> LIMB_BITS) + get(a, i) + (limb)~get(b, i) + (i == 0 ? LIMB_MAX - 74 : LIMB_MAX);
        put(r, i, sum);
    }
    fold(r, (limb)(sum >> LIMB_BITS));
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_x25519_multiply)
void WATTLE_TWIN(wattle_x25519_multiply)(wattle_fe *r, const wattle_fe *a, const wattle_fe *b)
{
    limb product[2 * LIMBS] = {0};
    wide sum = 0;

    UNROLLED
    for (size_t i = 0; i < LIMBS; i++) {
        const limb factor = get(a, i);
        wide row = 0;

        UNROLLED
        for (size_t j = 0; j < LIMBS; j++) {
            row = product_of(factor, get(b, j)) + product[i + j] + (limb)(row >> LIMB_BITS);
            product[i + j] = (limb)row;
        }
        product[i + LIMBS] = (limb)(row >> LIMB_BITS);
    }
    UNROLLED
    for (size_t i = 0; i < LIMBS; i++) { /* 2^256 = 38 */
        sum = product_of(product[LIMBS + i], 38) + product[i] + (limb)(sum >> LIMB_BITS);
        put(r, i, sum);
    }
    fold(r, (limb)(sum >> LIMB_BITS));
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_x25519_square)
void WATTLE_TWIN(wattle_x25519_square)(wattle_fe *r, const wattle_fe *a)
{
    wattle_x25519_multiply(r, a, a);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_x25519_add_scaled)
void WATTLE_TWIN(wattle_x25519_add_scaled)(wattle_fe *r, const wattle_fe *a)
{
    const uint8_t parts = LIMB_BITS > 16 ? 1 : 2; /* the factor must fit a limb */

    for (uint8_t part = 0; part < parts; part++) {
        wide sum = 0;

        UNROLLED
        for (size_t i = 0; i < LIMBS; i++) {
            sum = product_of(get(a, i), (limb)(121666 / parts)) + get(r, i) + (limb)(sum >> LIMB_BITS);
            put(r, i, sum);
        }
        fold(r, (limb)(sum >> LIMB_BITS));
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_x25519_copy_if)
void WATTLE_TWIN(wattle_x25519_copy_if)(wattle_fe *r, const wattle_fe *a, uint8_t mask)
{
    limb chosen = (limb)(0u - (limb)(mask & 1));

    WATTLE_OPAQUE(chosen);
    UNROLLED
    for (size_t i = 0; i < LIMBS; i++) {
        put(r, i, get(r, i) ^ (chosen & (get(r, i) ^ get(a, i))));
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_x25519_reduce)
void WATTLE_TWIN(wattle_x25519_reduce)(wattle_fe *r)
{
    wide sum = 19;

    /* Now r < 2p, and r >= p just if r + 19 reaches 2^255. Modulo 2^255, to subtract p is to add 19. */
    fold(r, 0);
    for (size_t i = 0; i < LIMBS - 1; i++) {
        sum = (sum + get(r, i)) >> LIMB_BITS;
    }
    add_carry(r, product_of((limb)(sum + get(r, LIMBS - 1)) >> (LIMB_BITS - 1), 19));
    r->bytes[WATTLE_X25519_BYTES - 1] &= 0x7f;
}
#endif
