/* Models of ML-KEM's kernels. Each touches the bytes that mlkem_kernels.c gives the real one. */
#include "wattle/core/ntt.h"
#include "wattle/mlkem/mlkem_work.h"
#include "world.h"

#define POLY_BYTES (MLKEM_N * sizeof(int16_t))

static void turns(const void *in, size_t in_len, void *out, size_t out_len)
{
    reads(in, in_len);
    scrambles(out, out_len);
}

/* clang-format off */
void wattle_keccak_permute(wattle_keccak_state *state)         { scrambles(state, sizeof *state); }
void wattle_ntt3329_forward(wattle_i16 *a)                     { scrambles(a, POLY_BYTES); }
void wattle_ntt3329_inverse(wattle_i16 *a)                     { scrambles(a, POLY_BYTES); }
void wattle_mlkem_noise2(wattle_i16 *a, const uint8_t *in)      { turns(in, 128, a, POLY_BYTES); }
void wattle_mlkem_noise3(wattle_i16 *a, const uint8_t *in)      { turns(in, 192, a, POLY_BYTES); }
void wattle_mlkem_add_noise(wattle_i16 *a, const uint8_t *in)   { turns(in, 128, a, POLY_BYTES); }
void wattle_mlkem_add_message(wattle_i16 *a, const uint8_t *in) { turns(in, 32, a, POLY_BYTES); }
void wattle_mlkem_add_scaled(wattle_i16 *a, const wattle_i16 *b) { turns(b, POLY_BYTES, a, POLY_BYTES); }
void wattle_mlkem_subtract(wattle_i16 *a, const wattle_i16 *b)  { turns(b, POLY_BYTES, a, POLY_BYTES); }
void wattle_mlkem_encode(uint8_t *out, const wattle_i16 *a)     { turns(a, POLY_BYTES, out, MLKEM_ENCODED_BYTES); }
/* clang-format on */

void wattle_mlkem_compress(uint8_t *out, const wattle_i16 *a, uint8_t bits)
{
    //@ assert bits \in {1, 4, 5, 10, 11};
    turns(a, POLY_BYTES, out, 32u * bits);
}

void wattle_mlkem_decompress(wattle_i16 *a, const uint8_t *in, uint8_t bits)
{
    //@ assert bits \in {4, 5, 10, 11};
    turns(in, 32u * bits, a, POLY_BYTES);
}

void wattle_mlkem_transform_part(wattle_i16 *part, const uint8_t *nibbles, uint8_t index)
{
    //@ assert index < MLKEM_N / MLKEM_PART_N;
    turns(nibbles, MLKEM_NIBBLES_BYTES, part, MLKEM_PART_N * sizeof *part);
}

int wattle_mlkem_is_reduced(const uint8_t *fields, size_t len)
{
    //@ assert len == 192;
    reads(fields, len);
    return any_int();
}

static void accumulate(wattle_mlkem_product *product, const uint8_t *stream, size_t len)
{
    turns(stream, len, product, sizeof *product);
    product->count = (uint16_t)any(0, MLKEM_N);
}

void wattle_mlkem_multiply(wattle_mlkem_product *product, const uint8_t *b, const uint8_t *stream, size_t len,
                           uint16_t limit)
{
    const size_t count = product->count, rest = MLKEM_ENCODED_BYTES - count / 2 * 3;

    //@ assert count < MLKEM_N && len > 0 && len % 3 == 0 && limit <= MLKEM_ANY_FIELD;
    reads(b, len < rest ? len : rest);
    product->count = 0; /* so that Eva follows the next call once, and not for each count */
    accumulate(product, stream, len);
    if (limit == MLKEM_ANY_FIELD) {
        //@ assert len \in {48, 96, 192, 384} && count % (len / 3 * 2) == 0;
        product->count = (uint16_t)(count + len / 3 * 2);
    }
}
