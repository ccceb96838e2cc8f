/* The kernels of x86-64 under their own names. Each runs its vector code if the processor can, and leaves the
 * rest to its twin. */
#include "cpu.h"

#if WATTLE_AVX2

#include <string.h>

#include "../../core/ntt.h"
#include "../../mlkem/mlkem_poly.h"
#include "../../ntru/ntru_binary.h"
#include "../../ntru/ntru_codec.h"
#include "../../ntru/ntru_dense.h"
#include "../../ntru/ntru_secret.h"
#include "../../sym/md.h"
#include "keccak_avx2.h"
#include "mlkem_avx2.h"
#include "ntru_avx2.h"
#include "ntt_avx2.h"
#include "sntrup_avx2.h"
#include "sym_avx2.h"

#define HAS_AVX2 wattle_cpu_has(WATTLE_CPU_AVX2)
#define HAS_SHA  wattle_cpu_has(WATTLE_CPU_SHA)

/* A kernel that does all of the work or none. */
#define EITHER(type, name, usable, parameters, arguments)                                                    \
    KERNEL(type, name) parameters                                                                            \
    {                                                                                                        \
        RETURN_##type((usable) ? name##_avx2 arguments : name##_twin arguments);                             \
    }
#define RETURN_void
#define RETURN_int      return
#define RETURN_uint8_t  return
#define RETURN_uint16_t return
#define RETURN_uint32_t return

/* clang-format off */
EITHER(void, wattle_keccak_permute, HAS_AVX2, (wattle_keccak_state *state), (state))
EITHER(void, wattle_sha1_compress, HAS_SHA, (wattle_u32 *state, const uint8_t *block), (state, block))
EITHER(void, wattle_sha256_compress, HAS_SHA, (wattle_u32 *state, const uint8_t *block), (state, block))
EITHER(void, wattle_sha1_expand, HAS_SHA,
       (uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count), (out, z, first, count))
EITHER(void, wattle_sha256_expand, HAS_SHA,
       (uint8_t *out, const uint8_t *z, uint8_t first, uint8_t count), (out, z, first, count))
EITHER(void, wattle_sha512_compress, HAS_AVX2, (wattle_sha512_ctx *ctx), (ctx))

EITHER(void, wattle_ntt3329_forward, HAS_AVX2, (wattle_i16 a[256]), (a))
EITHER(void, wattle_ntt3329_inverse, HAS_AVX2, (wattle_i16 a[256]), (a))

EITHER(void, wattle_mlkem_noise2, HAS_AVX2, (wattle_i16 a[256], const uint8_t bytes[128]), (a, bytes))
EITHER(void, wattle_mlkem_noise3, HAS_AVX2, (wattle_i16 a[256], const uint8_t bytes[192]), (a, bytes))
EITHER(void, wattle_mlkem_add_noise, HAS_AVX2, (wattle_i16 a[256], const uint8_t bytes[128]), (a, bytes))
EITHER(void, wattle_mlkem_encode, HAS_AVX2, (uint8_t *out, const wattle_i16 *a), (out, a))
EITHER(void, wattle_mlkem_compress, HAS_AVX2,
       (uint8_t *out, const wattle_i16 a[256], uint8_t bits), (out, a, bits))
EITHER(void, wattle_mlkem_decompress, HAS_AVX2,
       (wattle_i16 a[256], const uint8_t *in, uint8_t bits), (a, in, bits))
EITHER(void, wattle_mlkem_add_scaled, HAS_AVX2, (wattle_i16 a[256], const wattle_i16 b[256]), (a, b))
EITHER(void, wattle_mlkem_subtract, HAS_AVX2, (wattle_i16 a[256], const wattle_i16 b[256]), (a, b))
EITHER(void, wattle_mlkem_add_message, HAS_AVX2, (wattle_i16 a[256], const uint8_t message[32]), (a, message))
EITHER(int, wattle_mlkem_is_reduced, HAS_AVX2, (const uint8_t *fields, size_t len), (fields, len))

EITHER(uint16_t, wattle_ntru_add_message, HAS_AVX2,
       (wattle_u16 *poly, const uint8_t *mask, const uint8_t *message, uint8_t groups),
       (poly, mask, message, groups))
EITHER(uint32_t, wattle_ntru_take_trits, HAS_AVX2,
       (wattle_u16 *product, const wattle_u16 *e, uint8_t *blind_mod4, uint8_t groups),
       (product, e, blind_mod4, groups))
EITHER(void, wattle_ntru_hankel, HAS_AVX2,
       (wattle_u16 *result, const wattle_u16 *row, const wattle_u16 *weights, size_t size),
       (result, row, weights, size))
EITHER(void, wattle_ntru_sum, HAS_AVX2,
       (wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count), (out, a, b, count))
EITHER(void, wattle_ntru_difference, HAS_AVX2,
       (wattle_u16 *out, const wattle_u16 *a, const wattle_u16 *b, size_t count), (out, a, b, count))
EITHER(void, wattle_ntru_add_at, HAS_AVX2,
       (wattle_u16 *poly, uint16_t n, const wattle_u16 *list, uint16_t count, uint16_t value),
       (poly, n, list, count, value))
EITHER(uint16_t, wattle_ntru_mark, HAS_AVX2,
       (wattle_u16 *bitmap, size_t words, uint16_t key, uint16_t wanted), (bitmap, words, key, wanted))
EITHER(void, wattle_ntru_close_up, HAS_AVX2,
       (wattle_u32 *items, size_t count, unsigned bit), (items, count, bit))
EITHER(void, wattle_ntru_spread, HAS_AVX2,
       (wattle_u16 *poly, const wattle_limb *bits, uint16_t n, uint16_t value), (poly, bits, n, value))
EITHER(uint16_t, wattle_ntru_divsteps, HAS_AVX2,
       (wattle_limb *f, wattle_limb *g, wattle_limb *v, wattle_limb *r, uint16_t n), (f, g, v, r, n))

EITHER(void, wattle_sntrup_small_pack, HAS_AVX2,
       (uint8_t *small, const wattle_u16 *digits, uint16_t p), (small, digits, p))
EITHER(void, wattle_sntrup_small_unpack, HAS_AVX2,
       (wattle_u16 *digits, const uint8_t *small, uint16_t p), (digits, small, p))
EITHER(void, wattle_sntrup_round_values, HAS_AVX2, (wattle_u16 *values, uint16_t p), (values, p))
EITHER(void, wattle_sntrup_triple_modulo_3, HAS_AVX2,
       (wattle_u16 *values, uint16_t p, uint16_t q), (values, p, q))
EITHER(int, wattle_sntrup_shuffle, HAS_AVX2, (const sntrup_call *call, uint8_t *small), (call, small))
EITHER(void, wattle_sntrup_make_vector, HAS_AVX2,
       (const sntrup_call *call, uint8_t scale, uint16_t modulus), (call, scale, modulus))
EITHER(void, wattle_sntrup_multiply_vector, HAS_AVX2,
       (const sntrup_call *call, const uint8_t *small, uint16_t modulus), (call, small, modulus))
EITHER(void, wattle_sntrup_eliminate, HAS_AVX2,
       (wattle_u16 *x_out, wattle_u16 *y_out, const wattle_u16 *x, const wattle_u16 *y, uint16_t count,
        const sntrup_divstep *step),
       (x_out, y_out, x, y, count, step))
EITHER(uint8_t, wattle_sntrup_invert3, HAS_AVX2,
       (const sntrup_call *call, uint8_t *inverse, const uint8_t *a), (call, inverse, a))

KERNEL(void, wattle_chacha20_xor)(wattle_chacha20 *cipher, wattle_chacha20_buffer *scratch, uint8_t *out,
                                  const uint8_t *in, size_t len)
{
    if (len >= WATTLE_CHACHA20_AVX2_MIN_BYTES && HAS_AVX2) {
        wattle_chacha20_xor_avx2(cipher, out, in, len);
    } else {
        wattle_chacha20_xor_twin(cipher, scratch, out, in, len);
    }
}

KERNEL(void, wattle_aead_seal)(uint8_t *ct, const uint8_t *msg, size_t len, const uint8_t *aad, size_t aad_len,
                               const uint8_t key[WATTLE_AEAD_KEY_BYTES], const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES])
{
    int in_one_pass = len >= WATTLE_AEAD_AVX2_MIN_BYTES && HAS_AVX2;

    (in_one_pass ? wattle_aead_seal_avx2 : wattle_aead_seal_twin)(ct, msg, len, aad, aad_len, key, nonce);
}

KERNEL(int, wattle_aead_open_or_wipe)(uint8_t *msg, const uint8_t *ct, size_t len, const uint8_t *aad, size_t aad_len,
                               const uint8_t key[WATTLE_AEAD_KEY_BYTES], const uint8_t nonce[WATTLE_AEAD_NONCE_BYTES])
{
    if (len >= WATTLE_AEAD_AVX2_MIN_BYTES && HAS_AVX2) {
        return wattle_aead_open_or_wipe_avx2(msg, ct, len, aad, aad_len, key, nonce);
    }
    return wattle_aead_open_or_wipe_twin(msg, ct, len, aad, aad_len, key, nonce);
}

KERNEL(void, wattle_poly1305_blocks)(wattle_poly1305 *mac, const uint8_t *data, size_t count)
{
    if (count >= WATTLE_POLY1305_AVX2_MIN_BLOCKS && HAS_AVX2) {
        wattle_poly1305_blocks_avx2(mac, data, count / 4);
        data += count / 4 * 4 * WATTLE_POLY1305_BLOCK_BYTES;
        count %= 4;
    }
    wattle_poly1305_blocks_twin(mac, data, count);
}

KERNEL(void, wattle_mlkem_multiply)(wattle_mlkem_product *product, const uint8_t *b,
                                    const uint8_t *stream, size_t len, uint16_t limit)
{
    if (product->count == 0 && len >= MLKEM_ENCODED_BYTES && HAS_AVX2 &&
        wattle_mlkem_multiply_avx2(product->sum, b, stream, len, limit)) {
        product->count = MLKEM_N;
    } else {
        wattle_mlkem_multiply_twin(product, b, stream, len, limit);
    }
}

KERNEL(void, wattle_ntru_slice)(wattle_limb *out, const wattle_u16 *poly, uint16_t n, uint16_t bit)
{
    if (HAS_AVX2) {
        wattle_wipe(out, NTRU_LIMBS(n) * sizeof *out);
        wattle_ntru_slice_avx2(out, poly, n, bit);
    } else {
        wattle_ntru_slice_twin(out, poly, n, bit);
    }
}

KERNEL(void, wattle_ntru_carryless)(wattle_limb *product, wattle_limb *a, const wattle_limb *b,
                                    wattle_limb *room, size_t limbs)
{
    if (HAS_AVX2) {
        wattle_ntru_carryless_avx2(product, a, b, limbs);
    } else {
        wattle_ntru_carryless_twin(product, a, b, room, limbs);
    }
}

KERNEL(void, wattle_ntru_unpack)(wattle_u16 *poly, const uint8_t *bytes, uint8_t groups)
{
    size_t done = HAS_AVX2 ? wattle_ntru_unpack_avx2(poly, bytes, groups) : 0;

    wattle_ntru_unpack_twin(poly + 8 * done, bytes + 11 * done, (uint8_t)(groups - done));
}

KERNEL(void, wattle_ntru_digits)(uint8_t *trits, const uint8_t *bytes, uint16_t count)
{
    size_t done = HAS_AVX2 ? wattle_ntru_digits_avx2(trits, bytes, count) : 0;

    wattle_ntru_digits_twin(trits + 5 * done, bytes + done, (uint16_t)(count - done));
}

/* These two change the width of an array in place, so the twin's part has to move. */
KERNEL(void, wattle_sntrup_join)(wattle_u16 *entries, uint8_t *out, uint16_t pairs, uint8_t bytes,
                                 uint16_t bound)
{
    size_t done = HAS_AVX2 ? wattle_sntrup_join_avx2(entries, out, pairs, bytes, bound) : 0;

    wattle_sntrup_join_twin(entries + 2 * done, out + done * bytes, (uint16_t)(pairs - done), bytes, bound);
    memmove(entries + done, entries + 2 * done, (pairs - done) * sizeof *entries);
}

KERNEL(void, wattle_sntrup_split)(wattle_u16 *entries, const uint8_t *in, uint16_t pairs,
                                  const sntrup_level *level)
{
    size_t whole = HAS_AVX2 ? pairs / 8u * 8 : 0;

    memmove(entries + 2 * whole, entries + whole, (pairs - whole) * sizeof *entries);
    wattle_sntrup_split_twin(entries + 2 * whole, in + whole * level->bytes, (uint16_t)(pairs - whole), level);
    if (whole != 0) {
        wattle_sntrup_split_avx2(entries, in, (uint16_t)whole, level);
    }
}
/* clang-format on */

#endif
