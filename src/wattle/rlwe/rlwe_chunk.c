#include "rlwe_chunk.h"

#include "../core/ntt.h"

/* Eight fields fill whole bytes, and once a loop over them is unrolled every shift is a constant. */
WATTLE_INLINE uint8_t unpack(wattle_i16 *out, const uint8_t *in, uint16_t q, unsigned bits)
{
    uint_fast32_t refused = 0;

    for (const wattle_i16 *end = out + RLWE_CHUNK; out != end; out += 8) {
        uint32_t held = 0;
        unsigned count = 0;
        RLWE_UNROLLED
        for (unsigned i = 0; i < 8; i++) {
            if (count + 8 < bits) {
                held |= (uint32_t)*in++ << count;
                count += 8;
            }
            held |= (uint32_t)*in++ << count;
            uint32_t field = held & ((1u << bits) - 1);
            held >>= bits;
            count = count + 8 - bits;
            out[i] = (int16_t)field;
            refused += (q - 1u - field) >> 31;
        }
    }
    return (uint8_t)refused;
}

/* In: any a.   Out: 0 <= result < q. */
WATTLE_INLINE uint16_t reduce(int16_t a, uint16_t q)
{
    uint32_t fraction = WATTLE_NTT_FRACTION(1, q);

#if WATTLE_SPELLS_OUT_PRODUCTS
    WATTLE_OPAQUE(fraction); /* or gcc spells the product out in shifts */
#endif
    uint16_t centred = (uint16_t)wattle_ntt_multiply(a, fraction, q);
    return (uint16_t)(centred + (q & wattle_ct_sign_mask(centred)));
}

WATTLE_INLINE void pack(uint8_t *out, const wattle_i16 *a, uint16_t q, unsigned bits)
{
    for (const wattle_i16 *end = a + RLWE_CHUNK; a != end; a += 8) {
        uint32_t held = 0;
        unsigned count = 0;
        RLWE_UNROLLED
        for (unsigned i = 0; i < 8; i++) {
            held |= (uint32_t)reduce(a[i], q) << count;
            count += bits - 8;
            *out++ = (uint8_t)held;
            held >>= 8;
            if (count >= 8) {
                *out++ = (uint8_t)held;
                held >>= 8;
                count -= 8;
            }
        }
    }
}

#define PACKING_KERNELS(q, bits)                                                                             \
    uint8_t wattle_rlwe##q##_unpack(wattle_i16 *out, const uint8_t *in)                                      \
    {                                                                                                        \
        return unpack(out, in, q, bits);                                                                     \
    }                                                                                                        \
    void wattle_rlwe##q##_pack(uint8_t *out, const wattle_i16 *a)                                            \
    {                                                                                                        \
        pack(out, a, q, bits);                                                                               \
    }

#if WATTLE_NEEDS_TWIN(wattle_rlwe_packing)
PACKING_KERNELS(7681, 13)
PACKING_KERNELS(12289, 14)
#endif

#if WATTLE_NEEDS_TWIN(wattle_rlwe_products)
/* (a b + c) / 2^16 modulo q, by Montgomery's method.   Out: |result| <= |a b + c| / 2^16 + q/2. */
WATTLE_INLINE int16_t montgomery(int16_t a, int16_t b, int16_t c, uint16_t q)
{
    /* The square of q - 1 is a multiple of 2^16, so the inverse of q is 2 - q. */
    int32_t sum = wattle_ntt_times(b, (uint32_t)a) + c;
    int16_t multiple = (int16_t)wattle_ct_scale((uint16_t)sum, (uint16_t)(2u - q));
    return wattle_ntt_high(sum - wattle_ntt_times(multiple, q));
}

WATTLE_INLINE void multiply_add(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b, uint16_t q)
{
    for (unsigned i = 0; i < RLWE_CHUNK; i++) {
        c[i] = wattle_ntt_multiply(montgomery(a[i], b[i], c[i], q), WATTLE_NTT_FRACTION(65536 % q, q), q);
    }
}

WATTLE_INLINE void multiply_add_scaled(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b, uint16_t q)
{
    for (unsigned i = 0; i < RLWE_CHUNK; i++) {
        c[i] = montgomery(a[i], b[i], c[i], q);
    }
}

#define PRODUCT_KERNELS(q)                                                                                   \
    void wattle_rlwe##q##_multiply_add(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b)              \
    {                                                                                                        \
        multiply_add(c, a, b, q);                                                                            \
    }                                                                                                        \
    void wattle_rlwe##q##_multiply_add_scaled(wattle_i16 *c, const wattle_i16 *a, const wattle_i16 *b)       \
    {                                                                                                        \
        multiply_add_scaled(c, a, b, q);                                                                     \
    }

PRODUCT_KERNELS(7681)
PRODUCT_KERNELS(12289)
#endif

#if WATTLE_NEEDS_TWIN(wattle_rlwe_encryption)
WATTLE_INLINE void encode(wattle_i16 *a, const uint8_t *msg, size_t n, uint16_t q)
{
    for (const wattle_i16 *end = a + n; a != end; a += 8) {
        unsigned byte = *msg++;
        RLWE_UNROLLED
        for (unsigned i = 0; i < 8; i++) {
            a[i] = (int16_t)(a[i] + (q / 2 & wattle_ct_sign_mask((uint16_t)(byte << (15 - i)))));
        }
    }
}

#define ENCRYPTION_KERNELS(q, n)                                                                             \
    void wattle_rlwe##q##_transform_noise(wattle_i16 *noise, const uint8_t *msg)                             \
    {                                                                                                        \
        if (msg != NULL) {                                                                                   \
            encode(noise, msg, n, q);                                                                        \
        }                                                                                                    \
        wattle_ntt##q##_forward(noise);                                                                      \
    }                                                                                                        \
    uint8_t wattle_rlwe##q##_encrypt_chunk(uint8_t *out, const uint8_t *key, const wattle_i16 *e1,           \
                                           wattle_i16 *addend)                                               \
    {                                                                                                        \
        wattle_i16 factors[RLWE_CHUNK];                                                                      \
        uint8_t refused = wattle_rlwe##q##_unpack(factors, key);                                             \
        wattle_rlwe##q##_multiply_add(addend, factors, e1);                                                  \
        wattle_rlwe##q##_pack(out, addend);                                                                  \
        return refused;                                                                                      \
    }

ENCRYPTION_KERNELS(7681, 256)
ENCRYPTION_KERNELS(12289, 512)
#endif

#if WATTLE_NEEDS_TWIN(wattle_rlwe_decryption)
#define DECRYPTION_KERNEL(q)                                                                                 \
    uint16_t wattle_rlwe##q##_decrypt_chunk(wattle_i16 *out, const uint8_t *c1, const uint8_t *c2,           \
                                            const uint8_t *r2)                                               \
    {                                                                                                        \
        wattle_i16 *a = out + RLWE_CHUNK, *b = a + RLWE_CHUNK;                                               \
        unsigned refused = wattle_rlwe##q##_unpack(a, c1);                                                   \
        refused += wattle_rlwe##q##_unpack(out, c2);                                                         \
        refused += (unsigned)wattle_rlwe##q##_unpack(b, r2) << 8;                                            \
        wattle_rlwe##q##_multiply_add_scaled(out, a, b);                                                     \
        return (uint16_t)refused;                                                                            \
    }

DECRYPTION_KERNEL(7681)
DECRYPTION_KERNEL(12289)
#endif

#if WATTLE_NEEDS_TWIN(wattle_rlwe_decode)
/* With q = 4k + 1, the bit is set for k < |a| <= 3k, and 3k < |a| <= 5k + 1 is near 0 again. So it is the
 * parity of how many of the four bounds -3k - 1, -k - 1, k and 3k lie below a. */
void WATTLE_TWIN(wattle_rlwe_decode)(uint8_t *msg, const wattle_i16 *a, size_t n, uint16_t q)
{
    const uint16_t k = q / 4;

    for (const wattle_i16 *end = a + n; a != end; a += 8) {
        unsigned byte = 0;
        RLWE_UNROLLED
        for (unsigned i = 0; i < 8; i++) {
            uint16_t x = (uint16_t)a[i];
            uint16_t signs = (uint16_t)((x + 3 * k) ^ (x + k) ^ (x - k - 1) ^ (x - 3 * k - 1));
            byte |= (unsigned)(signs >> 15) << i;
        }
        *msg++ = (uint8_t)byte;
    }
}
#endif
