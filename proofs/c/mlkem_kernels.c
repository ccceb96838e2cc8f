/* ML-KEM's kernels, its transforms and Keccak's permutation, in exact buffers and with the ranges of their
 * comments. */
#include "wattle/core/ntt.h"
#include "wattle/mlkem/mlkem_poly.c"
#include "wattle/sym/keccak.h"
#include "world.h"

#define Q MLKEM_Q

/* With a 32-bit int no sum of two coefficients overflows, so any will do. */
#define ANY    ((int16_t *)buffer(2 * MLKEM_N))
#define ADDEND (INT_BITS == 32 ? ANY : coefficients(MLKEM_N, 8 * Q))

static void all_within(const int16_t *a, int32_t least, int32_t most)
{
    for (size_t i = 0; i < MLKEM_N; i++) {
        within(a[i], least, most);
    }
}

static void decompress(uint8_t bits)
{
    int16_t *a = ANY;

    wattle_mlkem_decompress(a, buffer(32u * bits), bits);
    all_within(a, 0, Q - 1);
}

/* ByteDecode takes every field, and a whole product moves a coefficient by less than 2^12. */
static void multiply(size_t len)
{
    wattle_mlkem_product *product = buffer(sizeof *product);

    product->count = 0;
    wattle_wipe(product->sum, sizeof product->sum);
    for (size_t done = len; done <= MLKEM_ENCODED_BYTES; done += len) {
        wattle_mlkem_multiply_encoded(product, buffer(len), buffer(len), len);
        within(product->count, done / 3 * 2, done / 3 * 2);
    }
    all_within(product->sum, -4095, 4095);
}

static void transforms(void)
{
    int16_t *a = coefficients(MLKEM_N, Q / 4);

    wattle_ntt3329_forward(a);
    all_within(a, -8 * Q, 8 * Q);
    wattle_ntt3329_forward(INT_BITS == 32 ? ANY : coefficients(MLKEM_N, Q));
    a = coefficients(MLKEM_N, 16383);
    wattle_ntt3329_inverse(a);
    all_within(a, -3 * Q, 3 * Q);
    if (INT_BITS == 32) {
        wattle_ntt3329_inverse(ANY);
    }
}

static void others(void)
{
    int16_t *a = ANY;

    wattle_mlkem_noise2(a, buffer(128));
    wattle_mlkem_noise3(a, buffer(192));
    wattle_mlkem_encode(buffer(MLKEM_ENCODED_BYTES), ANY);
    wattle_mlkem_compress(buffer(32 * 1), ANY, 1);
    wattle_mlkem_compress(buffer(32 * 4), ANY, 4);
    wattle_mlkem_compress(buffer(32 * 5), ANY, 5);
    wattle_mlkem_compress(buffer(32 * 10), ANY, 10);
    wattle_mlkem_compress(buffer(32 * 11), ANY, 11);
    wattle_mlkem_add_scaled(ADDEND, ANY);
    wattle_mlkem_add_noise(ADDEND, buffer(128));
    wattle_mlkem_add_message(ADDEND, buffer(32));
    wattle_mlkem_subtract(INT_BITS == 32 ? ANY : coefficients(MLKEM_N, Q), ADDEND);
    multiply_pair(ADDEND, buffer(3), any(0, MLKEM_N / 2 - 1), any(0, UINT16_MAX),
                  any(0, MLKEM_ANY_FIELD - 1));
    wattle_keccak_permute(buffer(sizeof(wattle_keccak_state)));
}

int main(void)
{
#if WATTLE_SMALL /* its other kernels are the ordinary build's */
    wattle_mlkem_transform_part(buffer(2 * MLKEM_PART_N), buffer(MLKEM_NIBBLES_BYTES), (uint8_t)any(0, 7));
#else
    decompress(10);
    multiply(96);
    (void)wattle_mlkem_is_reduced(buffer(192), 192);
#ifdef LARGE
    decompress(4);
    decompress(5);
    decompress(11);
    multiply(48);
    multiply(192);
    multiply(384);
    transforms();
    others();
#endif
#endif
}
