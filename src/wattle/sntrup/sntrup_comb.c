/* The product modulo q where a secret may index RAM: a comb with windows of four coefficients.
 *
 * The large operand is read a block of 32 coefficients at a time, highest first, and Horner's rule makes
 * sums = sums * x^32 + block * small. For each block, a table holds the inner products of its eight groups
 * of four with all 81 patterns of four small coefficients. One addition then does the work of four terms,
 * where a list of the non-zero terms would average 1.8; signs and weight need no care; and the large
 * operand is never in RAM as a whole.
 *
 * The pattern at n is small[n], ..., small[n - 3], and adds to the sums at n, n + 4, ..., n + 28. So
 * patterns and sums are stored in four lanes, by their position modulo 4, and rows are added along one lane.
 *
 * Scratch memory: the table and four lanes of patterns, which the result replaces; four lanes of sums, each
 * with eight zeros below it; a `decoder`.
 */
#include "sntrup_kernels.h"
#include "sntrup_prepared.h"

#if SNTRUP_USES_COMB

#define BLOCK_LEVEL 5  /* an entry of this level of a code expands into one block */
#define MAX_BLOCKS  40 /* for p = 1277 */

typedef struct WATTLE_MAY_ALIAS {
    wattle_u16 block[SNTRUP_BLOCK];
    wattle_u16 roots[MAX_BLOCKS];
    uint8_t buffer[SNTRUP_BLOCK];
} decoder;

WATTLE_STATIC_ASSERT(decoder_fits, sizeof(decoder) <= WATTLE_SNTRUP_DECODER_);
WATTLE_STATIC_ASSERT(comb_is_laid_out_for_assembly,
                     sizeof(sntrup_row) == SNTRUP_ROW_BYTES &&
                         offsetof(sntrup_modulus, q) == SNTRUP_AT_MODULUS_Q &&
                         offsetof(sntrup_modulus, reciprocal) == SNTRUP_AT_MODULUS_RECIPROCAL &&
                         offsetof(sntrup_modulus, wrap) == SNTRUP_AT_MODULUS_WRAP);

/* sum + x, for x <= 8q. On AVR a carry is worth `wrap`; that cannot carry again, as wrap <= 2^16 - 8q. */
WATTLE_INLINE sntrup_sum accumulate(sntrup_sum sum, sntrup_sum x, uint16_t wrap)
{
#if WATTLE_8_BIT
    return wattle_ct_add_wrapping(sum, x, wrap);
#else
    (void)wrap;
    return sum + x;
#endif
}

/* The sum modulo q, below 9q / 8 in 16 bits; elsewhere sums have room, and stay below 2^24. */
WATTLE_INLINE sntrup_sum shrink(sntrup_sum sum, sntrup_modulus m)
{
#if WATTLE_8_BIT
    /* The quotient loses less than 2^8 / q + 2^16 / 2^20 < 1/8. */
    uint8_t quotient = (uint8_t)(wattle_ct_scale(sum >> 8, m.reciprocal >> 8) >> 8) >> 4;
    return sum - wattle_ct_scale(quotient, m.q);
#else
    (void)m;
    return sum;
#endif
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_tabulate)
/* Two columns at a time, in the halves of a word. Patterns are counted from the zero row. */
void WATTLE_TWIN(wattle_sntrup_tabulate)(sntrup_row *table, const wattle_u16 *block, uint16_t q)
{
    const uint32_t ones = 0x00010001, both_q = q * ones;
    const int row = SNTRUP_GROUPS / 2;

    for (int column = 0; column < row; column++) {
        wattle_u32 *zero = (wattle_u32 *)(void *)table[SNTRUP_ZERO_PATTERN] + column;
        *zero = 0;
        for (int k = 0, reach = 0; k < 4; k++, reach = 3 * reach + row) {
            union {
                uint16_t half[2];
                uint32_t word;
            } term = {{block[8 * column + k], block[8 * column + 4 + k]}};
            const uint32_t term_less_q = term.word + (0x8000 * ones - both_q);
            wattle_u32 *up = zero + reach, *down = zero - reach;

            for (const wattle_u32 *from = down, *end = up; from <= end; from += row) {
                uint32_t over = (*from + term_less_q) & 0x8000 * ones;
                uint32_t sum = *from + term.word - ((over - (over >> 15)) & both_q);
                *(up += row) = sum;
                *(down -= row) = both_q - sum;
            }
        }
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_add_rows)
void WATTLE_TWIN(wattle_sntrup_add_rows)(sntrup_sum *sums, const uint8_t *patterns, uint16_t steps,
                                         const void *table, uint16_t wrap)
{
    const wattle_u16 *entries = table;

    for (uint16_t j = steps; j-- != 0;) {
        uint16_t column = 0;
        for (uint16_t g = SNTRUP_GROUPS, at = j; g-- != 0 && at < steps; at++) {
            column = (uint16_t)(column + entries[patterns[at] * SNTRUP_GROUPS + g]);
        }
        sums[j + SNTRUP_GROUPS] = accumulate(sums[j], column, wrap);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_make_patterns)
/* Each pattern is the one before, with a digit entering and another leaving. */
WATTLE_NOINLINE void WATTLE_TWIN(wattle_sntrup_make_patterns)(uint8_t *patterns, uint16_t steps,
                                                              const uint8_t *small, uint16_t p)
{
    uint8_t pattern = SNTRUP_ZERO_PATTERN, previous = SNTRUP_FOUR_ZEROS;

    for (uint16_t j = 0; j < steps; j++) {
        uint8_t entering = sntrup_padded_byte(small, (uint16_t)(j - (SNTRUP_GROUPS - 1)), p / 4),
                leaving = previous;
        uint8_t *out = patterns + j;

        previous = entering;
        for (uint8_t lane = 0; lane < 4; lane++, out += steps, entering >>= 2, leaving >>= 2) {
            pattern = (uint8_t)(wattle_ct_scale(pattern, 3) + (entering & 3) -
                                wattle_ct_scale(leaving & 3, SNTRUP_PATTERNS));
            *out = pattern;
        }
    }
}
#endif

/* The coefficients in a block. */
static uint8_t count_of(const sntrup_call *call, uint8_t piece)
{
    const uint16_t left = (uint16_t)(call->set.p - piece * SNTRUP_BLOCK);

    return left < SNTRUP_BLOCK ? (uint8_t)left : SNTRUP_BLOCK;
}

/* Here a reader gives one block, as coefficients from 0 to q - 1, at the start of a `decoder`. The highest
 * comes first, while the table is free, and is the only one that is not full. */
int wattle_sntrup_read_coded(const sntrup_call *call, const sntrup_code *code, const wattle_source *a,
                             wattle_u16 *out, uint8_t piece)
{
    const uint8_t count = count_of(call, piece);
    decoder *in = (decoder *)(void *)out;

    if (count < SNTRUP_BLOCK) {
        in->roots[0] = 0;
        WATTLE_TRY(wattle_sntrup_decode(code, a, in->roots, code->depth, BLOCK_LEVEL, 0, call->scratch));
    }
    out[0] = in->roots[piece];
    WATTLE_TRY(wattle_sntrup_decode(code, a, out, BLOCK_LEVEL, 0, piece, in->buffer));

    const uint16_t q = call->set.q;
    const uint8_t scale = code->scale;
    for (const wattle_u16 *end = out + count; out != end; out++) {
        *out = sntrup_coefficient_of(wattle_ct_scale(*out, scale), q);
    }
    return WATTLE_OK;
}

int wattle_sntrup_read_prepared(const sntrup_call *call, const sntrup_code *code, const wattle_source *a,
                                wattle_u16 *out, uint8_t piece)
{
    (void)code;
    return wattle_sntrup_read_coefficients(a, out, (uint16_t)(piece * SNTRUP_BLOCK), count_of(call, piece));
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_fold)
/* The sum at p - 1 + k goes to k and to k - 1, for k from 32 down to 1. As p is 1 modulo 4, it lies in the
 * lane of k. */
WATTLE_NOINLINE void WATTLE_TWIN(wattle_sntrup_fold)(sntrup_sum *sums, uint16_t stride, uint16_t p,
                                                     const sntrup_modulus *modulus)
{
    const sntrup_modulus m = *modulus; /* a store to the sums could otherwise be a store to it */
    sntrup_sum *at = sums + SNTRUP_GROUPS + SNTRUP_BLOCK / 4, above = 0;

    for (uint8_t k = SNTRUP_BLOCK; k != 0; k--) {
        sntrup_sum top = shrink(at[p / 4], m);

        *at = accumulate(*at, top + above, m.wrap);
        above = top;
        at = k % 4 == 0 ? at + 3 * stride - 1 : at - stride;
    }
    *at = accumulate(*at, above, m.wrap);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_reduce_lane)
WATTLE_NOINLINE void WATTLE_TWIN(wattle_sntrup_reduce_lane)(wattle_u16 *values, const sntrup_sum *sums,
                                                            uint16_t count, const sntrup_modulus *modulus)
{
    const sntrup_modulus m = *modulus;

    for (const sntrup_sum *end = sums + count; sums != end; values += 4) {
        sntrup_sum sum = shrink(*sums++, m) + m.q / 2;

        *values =
            WATTLE_8_BIT ? sntrup_reduce_once((uint16_t)sum, m.q) : sntrup_reduce(sum, m.q, m.reciprocal);
    }
}
#endif

int wattle_sntrup_multiply(const sntrup_call *call, sntrup_reader *read, const sntrup_code *code,
                           const wattle_source *a, const uint8_t *small)
{
    const wattle_sntrup_set *set = &call->set;
    /* The reciprocal's top four bits are floor(2^16 / q). */
    const sntrup_modulus m = {set->q, set->reciprocal, (uint16_t)(0 - (set->reciprocal >> 12) * set->q)};
    uint16_t steps = 0;

    while (steps < sntrup_small_bytes(set) + SNTRUP_GROUPS) {
        steps += WATTLE_SNTRUP_UNROLL_;
    }
    const uint16_t stride = steps + SNTRUP_GROUPS;
    sntrup_row *table = call->scratch;
    uint8_t *patterns = (uint8_t *)(table + SNTRUP_PATTERNS);
    sntrup_sum *sums = (sntrup_sum *)(void *)(patterns + 4 * steps);
    decoder *in = (decoder *)(sums + 4 * stride);

    wattle_sntrup_make_patterns(patterns, steps, small, set->p);
    wattle_wipe(sums, 4 * (size_t)stride * sizeof *sums + sizeof in->block);

    for (uint8_t index = (uint8_t)(set->p / SNTRUP_BLOCK + 1); index-- != 0;) {
        WATTLE_TRY(wattle_sntrup_heartbeat(call));
        WATTLE_TRY(read(call, code, a, in->block, index));
        wattle_sntrup_tabulate(table, in->block, set->q);
        for (uint8_t lane = 0; lane < 4; lane++) {
            wattle_sntrup_add_rows(sums + lane * stride, patterns + lane * steps, steps, table, m.wrap);
        }
        wattle_sntrup_fold(sums, stride, set->p, &m);
    }
    for (uint8_t lane = 0; lane < 4; lane++) {
        wattle_sntrup_reduce_lane((wattle_u16 *)call->scratch + lane, sums + lane * stride + SNTRUP_GROUPS,
                                  (uint16_t)(set->p + 3 - lane) / 4, &m);
    }
    return wattle_sntrup_heartbeat(call);
}

#endif
