/* Both products where RAM is plentiful. No address depends on a secret.
 *
 * Multiplying by a polynomial modulo x^p - x - 1 is, but for row 0, multiplying the reversed other operand
 * by a Hankel matrix: one whose entry (i, j) is h[i + j]. Such a product splits into three of half the size.
 *
 * Scratch memory, for p padded to n: the n entries of the vector, which the result replaces; the 2n of the
 * matrix; n sums; and 14n bytes for the recursion.
 */
#include <string.h>

#include "sntrup_kernels.h"
#include "sntrup_prepared.h"

#if !WATTLE_LITTLE_RAM

#define LEVELS 4
#define RUN    16

typedef int32_t WATTLE_MAY_ALIAS wide;

/* These three count in runs, and the first takes plain int16_t, so that GCC uses vectors at -O2. */
static WATTLE_NOINLINE void schoolbook(wide *sums, const int16_t *matrix, const int16_t *vector,
                                       unsigned runs)
{
    for (const wide *end = sums + RUN * runs; sums != end; sums += 4, matrix += 4) {
        int32_t a = 0, b = 0, c = 0, d = 0;
        for (unsigned j = 0; j < RUN * runs; j++) {
            const int16_t *column = matrix + j;
            a += column[0] * vector[j];
            b += column[1] * vector[j];
            c += column[2] * vector[j];
            d += column[3] * vector[j];
        }
        sums[0] = a, sums[1] = b, sums[2] = c, sums[3] = d;
    }
}

static WATTLE_NOINLINE void combine(wattle_i16 *restrict out, const wattle_i16 *a, int16_t sign,
                                    const wattle_i16 *b, unsigned runs)
{
    for (unsigned i = 0; i < RUN * runs; i++) {
        out[i] = (int16_t)(a[i] + sign * b[i]);
    }
}

static WATTLE_NOINLINE void accumulate(wide *restrict sums, const wide *more, unsigned runs)
{
    for (unsigned i = 0; i < RUN * runs; i++) {
        sums[i] += more[i];
    }
}

/* sums = matrix * vector modulo q, where |matrix| <= 2 and |vector| <= q / 2. Centring the first sum of
 * halves keeps the three below it within 16 bits, and the results within 3nq / 2. */
static void hankel(wide *sums, const wattle_i16 *matrix, const wattle_i16 *vector, size_t n, uint16_t q,
                   int levels, void *scratch)
{
    const unsigned runs = (unsigned)(n / RUN);

    if (levels == 0) {
        schoolbook(sums, matrix, vector, runs);
        return;
    }
    const size_t half = n / 2;
    wide *shared = scratch;
    wattle_i16 *difference = (wattle_i16 *)(shared + half), *both = difference + n;

    combine(both, vector, 1, vector + half, runs / 2);
    for (size_t i = 0; levels == LEVELS && i < half; i++) {
        both[i] =
            (int16_t)(sntrup_reduce_once(sntrup_reduce_once((uint16_t)(both[i] + q + q / 2), 2 * q), q) -
                      q / 2);
    }
    hankel(shared, matrix + half, both, half, q, levels - 1, both + half);
    for (size_t at = 0; at < n; at += half) {
        combine(difference, matrix + 2 * at, -1, matrix + half, runs);
        hankel(sums + at, difference, vector + at, half, q, levels - 1, both + half);
        accumulate(sums + at, shared, runs / 2);
    }
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_make_vector)
/* The vector is the entries that lie in the matrix's place, scaled, centred and reversed. */
void WATTLE_TWIN(wattle_sntrup_make_vector)(const sntrup_call *call, uint8_t scale, uint16_t modulus)
{
    const size_t p = call->set.p;
    wattle_i16 *vector = call->scratch;
    const wattle_i16 *entries = vector + WATTLE_SNTRUP_PADDED_(p);

    for (size_t i = 0; i < p; i++) {
        vector[i] = (int16_t)(scale * entries[p - 1 - i] - modulus / 2);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_multiply_vector)
/* Replace the vector by its product with `small`: by values if the modulus is q, and by digits if it is 3. */
void WATTLE_TWIN(wattle_sntrup_multiply_vector)(const sntrup_call *call, const uint8_t *small,
                                                uint16_t modulus)
{
    const size_t p = call->set.p, n = WATTLE_SNTRUP_PADDED_(p);
    wattle_i16 *vector = call->scratch, *matrix = vector + n, *factor = matrix + p - 1;
    wide *sums = (wide *)(matrix + 2 * n);
    wattle_u16 *digits = (wattle_u16 *)sums;

    wattle_sntrup_small_unpack(digits, small, call->set.p);
    for (size_t i = 0; i < p - 1; i++) {
        matrix[i] = (int16_t)(digits[i] + digits[i + 1] - 2);
        factor[i + 1] = (int16_t)(digits[i + 1] - 1);
    }
    factor[0] = (int16_t)(digits[0] + digits[p - 1] - 2);
    memset(vector + p, 0, (n - p) * sizeof *vector);
    memset(factor + p, 0, (2 * (n - p) + 1) * sizeof *matrix);

    hankel(sums, matrix, vector, n, call->set.q, LEVELS, sums + n);
    /* Row 0 also took the term of degree p - 1, which is row p - 1 less the term of degree 2p - 2. */
    sums[0] -= sums[p - 1] - factor[p - 1] * vector[0];

    for (size_t i = 0; i < p; i++) {
        uint32_t sum = (uint32_t)(sums[i] + SNTRUP_SUM_BIAS * modulus + modulus / 2);
        vector[i] = (int16_t)(modulus == 3 ? sum - 3 * sntrup_third((uint16_t)sum)
                                           : sntrup_reduce(sum, modulus, call->set.reciprocal));
    }
}
#endif

/* Here a reader gives all p entries in one piece, in the matrix's place. */
int wattle_sntrup_read_coded(const sntrup_call *call, const sntrup_code *code, const wattle_source *a,
                             wattle_u16 *out, uint8_t piece)
{
    uint8_t *buffer = (uint8_t *)(out + 2 * WATTLE_SNTRUP_PADDED_((size_t)call->set.p));

    out[0] = 0;
    return wattle_sntrup_decode(code, a, out, code->depth, 0, piece, buffer);
}

int wattle_sntrup_read_prepared(const sntrup_call *call, const sntrup_code *code, const wattle_source *a,
                                wattle_u16 *out, uint8_t piece)
{
    const uint16_t p = call->set.p, q = call->set.q;

    (void)code;
    WATTLE_TRY(wattle_sntrup_read_coefficients(a, out, piece, p));
    /* Without sntrup_reduce_once, so that compilers can use vectors: h is public. */
    for (unsigned i = 0; i < RUN * ((p + RUN - 1u) / RUN); i++) {
        uint16_t over = (uint16_t)(out[i] - (q + 1) / 2);
        out[i] = (uint16_t)(over + (q & (0u - (over >> 15))));
    }
    return WATTLE_OK;
}

int wattle_sntrup_multiply(const sntrup_call *call, sntrup_reader *read, const sntrup_code *code,
                           const wattle_source *a, const uint8_t *small)
{
    WATTLE_TRY(read(call, code, a, (wattle_u16 *)call->scratch + WATTLE_SNTRUP_PADDED_(call->set.p), 0));
    wattle_sntrup_make_vector(call, code->scale, call->set.q);
    wattle_sntrup_multiply_vector(call, small, call->set.q);
    return wattle_sntrup_heartbeat(call);
}

void wattle_sntrup_multiply3(const sntrup_call *call, uint8_t *a, const uint8_t *b)
{
    const uint16_t p = call->set.p;

    wattle_sntrup_small_unpack((wattle_u16 *)call->scratch + WATTLE_SNTRUP_PADDED_(p), a, p);
    wattle_sntrup_make_vector(call, 1, 3);
    wattle_sntrup_multiply_vector(call, b, 3);
    wattle_sntrup_small_pack(a, call->scratch, p);
}

#endif
