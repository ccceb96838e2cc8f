/* The inner loops of sampling, products and inverses, which a back end may replace. */
#ifndef WATTLE_SNTRUP_KERNELS_H
#define WATTLE_SNTRUP_KERNELS_H

#include "sntrup_offsets.h"
#include "sntrup_ring.h"
#include "sntrup_trits.h"

/* One division step modulo q. The scalars are below q. */
typedef struct {
    uint16_t swap; /* a mask */
    uint16_t x_factor, y_factor;
    uint16_t q, minus_q_inverse;
} sntrup_divstep;

/* Shoup's product by a constant: `ratio` is floor(2^16 scalar / q), so for x < 3q the quotient
 * x ratio / 2^16 is less than 1 + 3q / 2^16 short, and two remainders add up to less than 3q. */
typedef struct {
    uint16_t scalar, ratio;
} sntrup_multiplier;

/* For the scalar factor / 2^16 modulo q, whose ratio is the multiple of a Montgomery reduction. */
WATTLE_INLINE sntrup_multiplier sntrup_multiplier_of(uint16_t factor, const sntrup_divstep *step)
{
    uint16_t ratio = wattle_ct_scale(factor, step->minus_q_inverse);

    return (sntrup_multiplier){(uint16_t)((factor + wattle_ct_widen(ratio, step->q)) >> 16), ratio};
}

/* For i < count: x_out[i] is y[i] if step->swap says so, else x[i], and y_out[i] is congruent to
 * x_factor * x[i] + y_factor * y[i] times a power of two that is the same in every call.
 * Coefficients are below 3q, in and out. One output is its input, and the other starts a word below its own.
 * count >= 1; a kernel may round it up to use the padding of WATTLE_SNTRUP_ROW_. */
void wattle_sntrup_eliminate(wattle_u16 *x_out, wattle_u16 *y_out, const wattle_u16 *x, const wattle_u16 *y,
                             uint16_t count, const sntrup_divstep *step);

/* Steps of the KEM, which sntrup_kem.c describes. */
void wattle_sntrup_round_values(wattle_u16 *values, uint16_t p);
void wattle_sntrup_triple_modulo_3(wattle_u16 *values, uint16_t p, uint16_t q);
void wattle_sntrup_force_short(uint8_t *r, uint16_t p, uint16_t w);

#if WATTLE_SECRET_INDEXING

/* The comb takes the large operand in blocks of 8 groups of 4 coefficients. A pattern is 4 small
 * coefficients in base 3, and selects a row of the table: its inner product with each group. */
#define SNTRUP_GROUPS       8
#define SNTRUP_BLOCK        (4 * SNTRUP_GROUPS)
#define SNTRUP_PATTERNS     81
#define SNTRUP_ZERO_PATTERN (SNTRUP_PATTERNS / 2)

typedef wattle_u16 sntrup_row[SNTRUP_GROUPS];

/* A sum of table entries. In 16 bits it is only congruent to that modulo q. */
#if WATTLE_8_BIT
typedef wattle_u16 sntrup_sum;
#else
typedef wattle_u32 sntrup_sum;
#endif

/* Fill four lanes of `steps` patterns. That of small[n], ..., small[n - 3], lowest digit first, is in lane n
 * % 4, at 7 + n / 4. The seven zero patterns below complete the lowest sums. */
void wattle_sntrup_make_patterns(uint8_t *patterns, uint16_t steps, const uint8_t *small, uint16_t p);

/* table[d0 + 3 d1 + 9 d2 + 27 d3][g] = the sum of (dk - 1) * block[4g + k] modulo q, from 0 to q inclusive.
 * The block's coefficients are below q. */
void wattle_sntrup_tabulate(sntrup_row *table, const wattle_u16 *block, uint16_t q);

/* sums[j + 8] = sums[j] + the sum over g of table[patterns[j + 7 - g]][g], for j from steps - 1 down to 0,
 * where patterns beyond `steps` count as zero rows, as the first seven must be. steps is a multiple of
 * WATTLE_SNTRUP_UNROLL_, and wrap is 2^16 modulo q. */
void wattle_sntrup_add_rows(sntrup_sum *sums, const uint8_t *patterns, uint16_t steps, const void *table,
                            uint16_t wrap);

typedef struct {
    uint16_t q;
    uint16_t reciprocal; /* floor(2^28 / q) */
    uint16_t wrap;       /* 2^16 modulo q */
} sntrup_modulus;

/* The sums lie in four lanes, `stride` apart: that of x^n is in lane n % 4, at 8 + n / 4. Reduce those of x^p
 * to x^(p + 31) modulo x^p - x - 1, by adding them to lower ones. */
void wattle_sntrup_fold(sntrup_sum *sums, uint16_t stride, uint16_t p, const sntrup_modulus *modulus);

/* values[4i] = sums[i] + (q - 1) / 2 modulo q, for i < count. count >= 1. */
void wattle_sntrup_reduce_lane(wattle_u16 *values, const sntrup_sum *sums, uint16_t count,
                               const sntrup_modulus *modulus);

/* The comb modulo 3 has rows of the same size. */
#define SNTRUP_ROW_WORDS (SNTRUP_ROW_BYTES / (int)sizeof(sntrup_trits))

typedef sntrup_trits sntrup_row3[SNTRUP_ROW_WORDS];

/* table[d0 + 3 d1 + 9 d2 + 27 d3][g] = the sum of (dk - 1) * block[4g + k]. */
void wattle_sntrup_tabulate3(sntrup_row3 *table, const sntrup_trits *block);

/* sums[j + g] += table[patterns[j]][g], for every g and for j < steps. 1 <= steps <= 248, and the row of the
 * zero pattern is zero. */
void wattle_sntrup_add_rows3(sntrup_trits *sums, const uint8_t *patterns, uint8_t steps, const void *table);

/* The radix sort keeps its words in a list. A link is the offset of a node from the first one in memory, or
 * on an 8-bit processor its address. */
#define SNTRUP_BUCKETS (1 << WATTLE_SNTRUP_RADIX_BITS_)

typedef struct WATTLE_MAY_ALIAS {
    uint16_t next;
    uint8_t word[4];
} sntrup_node;

/* Mark the p words at `nodes` with sntrup_mark, and spread them in place into a list. 0 < w < p. */
void wattle_sntrup_make_list(sntrup_node *nodes, uint16_t p, uint16_t w);

/* Distribute the list of `count` nodes at the link `first` into buckets, by their digit at `bit`. A bucket is
 * a list too, known by where its last link is: tails[digit] is a link to that. The links are secret. */
void wattle_sntrup_distribute(sntrup_node *nodes, wattle_u16 *tails, uint16_t first, uint16_t count,
                              uint8_t bit);

#else

/* Sort p words upwards, for an odd p between 512 and 2048. */
void wattle_sntrup_sort(wattle_u32 *words, uint16_t p);

/* This many times the modulus makes any sum of a dense product positive, and leaves it below 2^26. Row 0 is
 * the greatest, at about 3nq for n <= 1280. */
#define SNTRUP_SUM_BIAS 4096

/* The steps of a dense product, which sntrup_dense.c describes. */
void wattle_sntrup_make_vector(const sntrup_call *call, uint8_t scale, uint16_t modulus);
void wattle_sntrup_multiply_vector(const sntrup_call *call, const uint8_t *small, uint16_t modulus);

#endif

#endif
