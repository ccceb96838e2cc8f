/* Both products where no address may depend on a secret.
 *
 * Multiplying by a polynomial modulo x^p - x - 1 is, but for row 0, multiplying the reversed other operand
 * by a Hankel matrix: one whose entry (i, j) is h[i + j]. Such a product splits into three of half the size.
 *
 * Scratch memory, for p padded to n: the n entries of the vector, which the result replaces; the 2n of the
 * matrix; n sums; and 10n bytes for the recursion.
 */
#include <string.h>

#include "sntrup_kernels.h"

#if !WATTLE_SECRET_INDEXING

#define LEVELS 4
#define RUN    16 /* every length is a multiple of this; saying so lets compilers use vectors */

typedef int32_t WATTLE_MAY_ALIAS wide;

static void schoolbook(wide *restrict sums, const wattle_i16 *matrix, const wattle_i16 *vector, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        int32_t sum = 0;
        for (size_t j = 0; j < n / RUN * RUN; j++) {
            sum += matrix[i + j] * vector[j];
        }
        sums[i] = sum;
    }
}

static void subtract(wattle_i16 *restrict out, const wattle_i16 *a, const wattle_i16 *b, size_t n)
{
    for (size_t i = 0; i < n / RUN * RUN; i++) {
        out[i] = (int16_t)(a[i] - b[i]);
    }
}

/* sums = matrix * vector modulo q, where |matrix| <= 2 and |vector| <= q / 2. Centring the first sum of
 * halves keeps the three below it within 16 bits, and the results within 3nq / 2. */
static void hankel(wide *sums, const wattle_i16 *matrix, const wattle_i16 *vector, size_t n, uint16_t q,
                   int levels, void *scratch)
{
    if (levels == 0) {
        schoolbook(sums, matrix, vector, n);
        return;
    }
    const size_t half = n / 2;
    wide *shared = scratch;
    wattle_i16 *difference = (wattle_i16 *)(shared + half), *both = difference + n;

    for (size_t i = 0; i < half; i++) {
        both[i] = (int16_t)(vector[i] + vector[half + i]);
    }
    for (size_t i = 0; levels == LEVELS && i < half; i++) {
        both[i] =
            (int16_t)(sntrup_reduce_once(sntrup_reduce_once((uint16_t)(both[i] + q + q / 2), 2 * q), q) -
                      q / 2);
    }
    hankel(shared, matrix + half, both, half, q, levels - 1, both + half);
    for (size_t at = 0; at < n; at += half) {
        subtract(difference, matrix + 2 * at, matrix + half, n);
        hankel(sums + at, difference, vector + at, half, q, levels - 1, both + half);
        for (size_t i = 0; i < half; i++) {
            sums[at + i] += shared[i];
        }
    }
}

/* Multiply the reversed vector at the start of the scratch memory by `small`. Returns the sums. */
static wide *multiply_vector(const sntrup_call *call, const uint8_t *small)
{
    const size_t p = call->set.p, n = WATTLE_SNTRUP_PADDED_(p);
    wattle_i16 *vector = call->scratch, *matrix = vector + n, *factor = matrix + p - 1;
    wide *sums = (wide *)(matrix + 2 * n);

    memset(vector + p, 0, (n - p) * sizeof *vector);
    memset(factor + p, 0, (2 * (n - p) + 1) * sizeof *matrix);
    for (uint16_t i = 0; i < p; i++) {
        factor[i] = (int16_t)(sntrup_small_digit(small, i) - 1);
    }
    for (size_t i = 0; i < p - 1; i++) {
        matrix[i] = (int16_t)(factor[i] + factor[i + 1]);
    }
    factor[0] = (int16_t)(factor[0] + factor[p - 1]);
    hankel(sums, matrix, vector, n, call->set.q, LEVELS, sums + n);

    /* Row 0 also took the term of degree p - 1, which is row p - 1 less the term of degree 2p - 2. */
    sums[0] -= sums[p - 1] - factor[p - 1] * vector[0];
    return sums;
}

int wattle_sntrup_multiply(const sntrup_call *call, const sntrup_code *code, const wattle_source *a,
                           const uint8_t *small)
{
    const size_t p = call->set.p, n = WATTLE_SNTRUP_PADDED_(p);
    const uint16_t q = call->set.q;
    wattle_i16 *vector = call->scratch;
    wattle_u16 *values = call->scratch, *entries = values + n;

    entries[0] = 0;
    WATTLE_TRY(wattle_sntrup_decode(code, a, entries, code->depth, 0, 0, (uint8_t *)(entries + 2 * n)));
    for (size_t i = 0; i < p; i++) {
        vector[i] = (int16_t)(code->scale * entries[p - 1 - i] - q / 2);
    }
    const wide *sums = multiply_vector(call, small);
    for (size_t i = 0; i < p; i++) {
        values[i] = sntrup_reduce((uint32_t)(sums[i] + 4096 * q + q / 2), q, call->set.reciprocal);
    }
    return wattle_sntrup_heartbeat(call);
}

void wattle_sntrup_multiply3(const sntrup_call *call, uint8_t *a, const uint8_t *b)
{
    const uint16_t p = call->set.p;
    wattle_i16 *vector = call->scratch;
    wattle_u16 *digits = call->scratch;

    for (uint16_t i = 0; i < p; i++) {
        vector[p - 1 - i] = (int16_t)(sntrup_small_digit(a, i) - 1);
    }
    const wide *sums = multiply_vector(call, b);
    for (uint16_t i = 0; i < p; i++) {
        uint16_t x = (uint16_t)(sums[i] + 3 * p + 1);
        digits[i] = (uint16_t)(x - 3 * sntrup_third(x));
    }
    wattle_sntrup_small_pack(a, digits, p);
}

#endif
