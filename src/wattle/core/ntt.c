/* The portable transforms: Cooley-Tukey butterflies forward, Gentleman-Sande butterflies back. */
#include "ntt.h"

#include "rom.h"

typedef struct {
    uint16_t q;
    uint16_t n;
    uint16_t factors; /* 2^layers: how many pieces x^n + 1 splits into */
    const uint32_t *twiddles;
} ring;

#define RING_3329  ((ring){3329, 256, 128, wattle_ntt3329_twiddles})
#define RING_7681  ((ring){7681, 256, 256, wattle_ntt7681_twiddles})
#define RING_12289 ((ring){12289, 512, 512, wattle_ntt12289_twiddles})

/* The greatest magnitude that wattle_ntt_multiply returns. */
#define PRODUCT_BOUND(q) ((q) / 2u + 1u)

WATTLE_INLINE void reduce(wattle_i16 *a, ring r)
{
    for (unsigned i = 0; i < r.n; i++) {
        a[i] = wattle_ntt_multiply(a[i], WATTLE_NTT_FRACTION(1, r.q), r.q);
    }
}

WATTLE_INLINE void forward(wattle_i16 *a, ring r)
{
    const uint32_t *twiddle = r.twiddles + 1;
    uint16_t bound = r.q;

    for (unsigned blocks = 1, half = r.n / 2; blocks < r.factors; blocks *= 2, half /= 2) {
        if (bound + PRODUCT_BOUND(r.q) > INT16_MAX) {
            reduce(a, r);
            bound = PRODUCT_BOUND(r.q);
        }
        for (wattle_i16 *block = a; block < a + r.n; block += 2 * half) {
            uint32_t w = wattle_rom_u32(twiddle++);
            for (unsigned i = 0; i < half; i++) {
                int16_t t = wattle_ntt_multiply(block[half + i], w, r.q);
                block[half + i] = (int16_t)(block[i] - t);
                block[i] = (int16_t)(block[i] + t);
            }
        }
        bound += PRODUCT_BOUND(r.q);
    }
}

/* A twiddle's inverse is the negative of its mirror image in the layer, so this reads the table backwards. */
WATTLE_INLINE void inverse(wattle_i16 *a, ring r)
{
    const uint32_t *twiddle = r.twiddles + r.factors;
    uint16_t bound = (1u << 14) - 1;

    for (unsigned half = r.n / r.factors; half < r.n / 2u; half *= 2) {
        if (2u * bound > INT16_MAX) {
            reduce(a, r);
            bound = PRODUCT_BOUND(r.q);
        }
        for (wattle_i16 *block = a; block < a + r.n; block += 2 * half) {
            uint32_t w = wattle_rom_u32(--twiddle);
            for (unsigned i = 0; i < half; i++) {
                int16_t difference = (int16_t)(block[half + i] - block[i]);
                block[i] = (int16_t)(block[i] + block[half + i]);
                block[half + i] = wattle_ntt_multiply(difference, w, r.q);
            }
        }
        bound *= 2;
    }

    uint32_t scale = wattle_rom_u32(r.twiddles), scaled_w = wattle_rom_u32(r.twiddles + r.factors);
    for (unsigned i = 0; i < r.n / 2u; i++) {
        int32_t low = a[i], high = a[r.n / 2 + i];
        a[i] = wattle_ntt_multiply(high + low, scale, r.q);
        a[r.n / 2 + i] = wattle_ntt_multiply(high - low, scaled_w, r.q);
    }
}

#if WATTLE_NEEDS_TWIN(wattle_ntt3329_forward)
void WATTLE_TWIN(wattle_ntt3329_forward)(wattle_i16 a[256])
{
    forward(a, RING_3329);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntt3329_inverse)
void WATTLE_TWIN(wattle_ntt3329_inverse)(wattle_i16 a[256])
{
    inverse(a, RING_3329);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntt7681_forward)
void WATTLE_TWIN(wattle_ntt7681_forward)(wattle_i16 a[256])
{
    forward(a, RING_7681);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntt7681_inverse)
void WATTLE_TWIN(wattle_ntt7681_inverse)(wattle_i16 a[256])
{
    inverse(a, RING_7681);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntt12289_forward)
void WATTLE_TWIN(wattle_ntt12289_forward)(wattle_i16 a[512])
{
    forward(a, RING_12289);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntt12289_inverse)
void WATTLE_TWIN(wattle_ntt12289_inverse)(wattle_i16 a[512])
{
    inverse(a, RING_12289);
}
#endif
