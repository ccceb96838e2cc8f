/* The steps in which a secret chooses a position. ntru_sparse.c takes them directly, where a secret may
 * index RAM; ntru_dense.c and ntru_expanded.c touch every position instead.
 *
 * A secret polynomial is a list of indices below N: for each factor, those of +1 and then those of -1.
 */
#ifndef WATTLE_NTRU_SECRET_H
#define WATTLE_NTRU_SECRET_H

#include "../core/ct.h"
#include "ntru_call.h"

#define NTRU_NO_FACTOR 0x7fffu

/* Keeps the first distinct indices among candidates. ntru_offsets.h has this layout. */
typedef struct {
    wattle_u16 *list;
    uint8_t *seen;   /* room for N bytes, word-aligned */
    uint16_t kept;   /* secret; stops at full + 1 */
    uint16_t full;   /* the list has room for two more */
    uint16_t second; /* the values of `kept` at which a new factor starts, or NTRU_NO_FACTOR */
    uint16_t third;
    uint16_t n;
    uint16_t limit;  /* candidates from here on are dropped; a multiple of N */
    uint16_t stride; /* the greatest N * 2^k below limit, or 0 */
    uint8_t width;   /* of a candidate, in bits */
#if !WATTLE_SECRET_INDEXING
    wattle_u32 *offers;
    uint16_t offered;
#endif
} wattle_ntru_indices;

/* Start with nothing seen or kept; the caller has set the public fields. */
void wattle_ntru_indices_start(wattle_ntru_call *call, wattle_ntru_indices *indices);

/* Offer `count` >= 1 candidates, packed in `bits`. */
void wattle_ntru_indices_offer(wattle_ntru_indices *indices, const uint8_t *bits, uint16_t count);

/* Keep the positions at which N trits equal `value`. */
void wattle_ntru_indices_of_trits(wattle_ntru_indices *indices, const uint8_t *trits, uint8_t value);

/* Complete the list. Its first `full` entries are below N even if too few were kept. */
void wattle_ntru_indices_finish(wattle_ntru_indices *indices);

/* The index that a candidate below the limit stands for. */
WATTLE_INLINE uint16_t wattle_ntru_candidate_index(const wattle_ntru_indices *indices, uint16_t candidate)
{
    for (uint16_t multiple = indices->stride; multiple >= indices->n; multiple >>= 1) {
        candidate = (uint16_t)(candidate - (multiple & ~wattle_ct_less(candidate, multiple)));
    }
    return candidate;
}

/* Move the bytes below 243 to the front, in order, and return how many there are. */
uint16_t wattle_ntru_reject_octets(wattle_ntru_call *call, uint8_t *bytes, uint16_t len);

/* OR `len` bytes into `to` at a secret offset of at most `most`. */
void wattle_ntru_place(wattle_ntru_call *call, uint8_t *to, uint8_t offset, uint8_t most, const uint8_t *from,
                       uint8_t len);

/* poly[i] += value for each i in a list of distinct indices below n. It may touch up to a multiple of 16. */
void wattle_ntru_add_at(wattle_u16 *poly, uint16_t n, const wattle_u16 *list, uint16_t count, uint16_t value);

#if WATTLE_NTRU_EXPANDS_
/* result += the secret in call->list times call->spare, which keeps its first N coefficients. */
void wattle_ntru_add_secret_product(wattle_ntru_call *call, wattle_u16 *result);
#else
enum { NTRU_ADD = 1, NTRU_SAME_OPERAND = 2 };

/* result = factor * operand, for a factor of d and d indices. Coefficients that go in come from this function
 * or are as wattle_ntru_unpack gives them. The operand keeps its first N, and is extended to the size of an
 * OPERAND. `how` may ask to add the old result, and may say that the operand is as the last call left it. */
void wattle_ntru_factor_product(wattle_ntru_call *call, wattle_u16 *result, wattle_u16 *operand,
                                const wattle_u16 *factor, uint8_t d, uint8_t how);
#endif

#endif
