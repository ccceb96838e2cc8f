/* The ring products of Guillen et al., in C as theirs are. Only model C tries to hide its secret. */
#include <string.h>

#include "wattle/ntru/ntru_secret.h"

enum { LIBRARY, STRAIGHT, TIME_INDEPENDENT, UNMIXED, MIXED, OVERLAPPING };
enum { MOST_N = 1499, MOST_PAIRS = 157, WIDEST_GAP = 32 };

uint8_t study_method;

/* The term sign * x^at * (1 + relation * x^gap). */
typedef struct {
    uint16_t at;
    int8_t sign, relation;
    uint8_t gap;
} pair;

static int8_t trits[MOST_N]; /* the terms that are in no pair */
static pair pairs[MOST_PAIRS];
static uint8_t uses[WIDEST_GAP + 1][2]; /* by gap, and by whether the signs differ */
static unsigned pair_count;
static wattle_u16 pattern[MOST_N];

/* Models A and B: result += sign * x^at * operand, in two runs whose lengths give `at` away. */
static void add_rotation(wattle_u16 *result, const wattle_u16 *operand, unsigned n, unsigned at, int sign)
{
    const wattle_u16 *ends[2] = {operand + n - at, operand + n};
    wattle_u16 *out = result + at;

    for (unsigned run = 0; run < 2; run++, out = result) {
        if (sign > 0) {
            for (; operand != ends[run]; operand++, out++) {
                *out = (uint16_t)(*out + *operand);
            }
        } else {
            for (; operand != ends[run]; operand++, out++) {
                *out = (uint16_t)(*out - *operand);
            }
        }
    }
}

/* Model C: one run, with the position wrapped by a mask at every step. */
WATTLE_INLINE void add_rotation_masked(wattle_u16 *result, const wattle_u16 *operand, unsigned n, unsigned at,
                                       int sign)
{
    for (const wattle_u16 *end = operand + n; operand != end; operand++) {
        result[at] = (uint16_t)(result[at] + sign * *operand);
        at++;
        at &= 0u - ((at - n) >> (8 * sizeof at - 1));
    }
}

static void add_pair(unsigned at, unsigned gap)
{
    pair found = {(uint16_t)at, trits[at], (int8_t)(trits[at] * trits[at + gap]), (uint8_t)gap};

    pairs[pair_count++] = found;
    uses[gap][found.relation < 0]++;
    trits[at] = trits[at + gap] = 0;
}

/* Pair each term with the next one: of any sign, or only of the sign `only`. */
static void pair_neighbours(unsigned n, int only)
{
    unsigned waiting = n;

    for (unsigned at = 0; at < n; at++) {
        if (trits[at] == 0 || trits[at] == -only) {
            continue;
        }
        if (waiting != n && at - waiting <= WIDEST_GAP) {
            add_pair(waiting, at - waiting);
            waiting = n;
        } else {
            waiting = at;
        }
    }
}

/* Take all pairs of one shape, whatever lies between their terms, before any of the next shape. */
static void pair_overlapping(unsigned n, const wattle_u16 *factor, unsigned terms)
{
    for (unsigned gap = 1; gap <= WIDEST_GAP; gap++) {
        for (int relation = 1; relation >= -1; relation -= 2) {
            for (unsigned i = 0; i < terms; i++) {
                unsigned at = factor[i];

                if (at + gap < n && trits[at] * trits[at + gap] == relation) {
                    add_pair(at, gap);
                }
            }
            if (uses[gap][relation < 0] == 1) { /* a pattern used once saves nothing */
                pair lone = pairs[--pair_count];

                uses[gap][relation < 0] = 0;
                trits[lone.at] = lone.sign;
                trits[lone.at + gap] = (int8_t)(lone.sign * relation);
            }
        }
    }
}

static WATTLE_NOINLINE void find_patterns(unsigned n, const wattle_u16 *factor, unsigned d)
{
    memset(trits, 0, n);
    memset(uses, 0, sizeof uses);
    pair_count = 0;
    for (unsigned i = 0; i < 2 * d; i++) {
        trits[factor[i]] = i < d ? 1 : -1;
    }
    if (study_method == OVERLAPPING) {
        pair_overlapping(n, factor, 2 * d);
    } else if (study_method == MIXED) {
        pair_neighbours(n, 0);
    } else {
        pair_neighbours(n, 1);
        pair_neighbours(n, -1);
    }
}

/* Add every pair of one shape: through its pattern if that is used twice or more. */
static void add_shape(wattle_u16 *result, const wattle_u16 *operand, unsigned n, unsigned gap, int relation)
{
    int shared = uses[gap][relation < 0] > 1;

    if (shared) {
        for (unsigned k = 0, from = n - gap; k < n; k++, from = from + 1 == n ? 0 : from + 1) {
            pattern[k] = (uint16_t)(operand[k] + relation * operand[from]);
        }
    }
    for (const pair *each = pairs; each != pairs + pair_count; each++) {
        if (each->gap == gap && each->relation == relation) {
            add_rotation(result, shared ? pattern : operand, n, each->at, each->sign);
            if (!shared) {
                add_rotation(result, operand, n, each->at + gap, each->sign * relation);
            }
        }
    }
}

/* Model D. */
static void add_by_patterns(wattle_u16 *result, const wattle_u16 *operand, unsigned n,
                            const wattle_u16 *factor, unsigned d)
{
    find_patterns(n, factor, d);
    for (unsigned gap = 1; gap <= WIDEST_GAP; gap++) {
        for (unsigned differ = 0; differ < 2; differ++) {
            if (uses[gap][differ] != 0) {
                add_shape(result, operand, n, gap, differ ? -1 : 1);
            }
        }
    }
    for (unsigned i = 0; i < 2 * d; i++) {
        if (trits[factor[i]] != 0) {
            add_rotation(result, operand, n, factor[i], trits[factor[i]]);
        }
    }
}

/* The linker's names for the library's function and for what takes its place. */
typedef void product(wattle_ntru_call *, wattle_u16 *, wattle_u16 *, const wattle_u16 *, uint8_t, uint8_t);
product library_product __asm__("__real_wattle_ntru_factor_product");
product study_product __asm__("__wrap_wattle_ntru_factor_product");

void study_product(wattle_ntru_call *call, wattle_u16 *result, wattle_u16 *operand, const wattle_u16 *factor,
                   uint8_t d, uint8_t how)
{
    const unsigned n = call->set.n;

    if (study_method == LIBRARY) {
        library_product(call, result, operand, factor, d, how);
        return;
    }
    if (!(how & NTRU_ADD)) {
        memset(result, 0, n * sizeof *result);
    }
    if (study_method >= UNMIXED) {
        add_by_patterns(result, operand, n, factor, d);
        return;
    }
    for (unsigned i = 0; i < d; i++) {
        if (study_method == STRAIGHT) {
            add_rotation(result, operand, n, factor[i], 1);
            add_rotation(result, operand, n, factor[d + i], -1);
        } else {
            add_rotation_masked(result, operand, n, factor[i], 1);
            add_rotation_masked(result, operand, n, factor[d + i], -1);
        }
    }
}
