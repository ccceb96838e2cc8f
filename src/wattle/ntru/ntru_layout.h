/* How NTRUEncrypt divides a workspace. Internal, but the public _WORK macros expand to these.
 *
 *     encrypt   salt | poly | spare | list
 *     stream    salt | poly |         list
 *     decrypt   salt | poly | spare | list | message | blind
 *     keygen    salt | poly | spare | list | bits | h
 *
 * The mask lies over the end of poly and what follows it. It holds r * h modulo 4, and then a seed and its
 * hashes. Only product form, taken in stages, needs a separate h.
 *
 * The arguments are N, the number of indices in a secret, whether that has product form, and the bytes of
 * hash output that the mask takes. Every size is a multiple of 8.
 */
#ifndef WATTLE_NTRU_LAYOUT_H
#define WATTLE_NTRU_LAYOUT_H

#include "../core/base.h"

#define WATTLE_NTRU_UP_(x, step) (((x) + ((step)-1u)) & ~((step)-1u))
#define WATTLE_NTRU_MAX_(a, b)   ((a) > (b) ? (a) : (b))

/* Whether products are those of ntru_expanded.c, which takes product form in one piece. */
#define WATTLE_NTRU_EXPANDS_            (WATTLE_LITTLE_RAM && !WATTLE_SECRET_INDEXING)
#define WATTLE_NTRU_IN_STAGES_(product) (WATTLE_NTRU_EXPANDS_ ? 0u : (unsigned)(product))

/* A RESULT holds a polynomial. An OPERAND holds it with its start repeated, so that a product can read on
 * past the end instead of wrapping. */
#if WATTLE_SECRET_INDEXING
#define WATTLE_NTRU_GATHER_RUN_  96u /* coefficients that a kernel handles between two wraps */
#define WATTLE_NTRU_SCATTER_RUN_ 48u
#if WATTLE_8_BIT
#define WATTLE_NTRU_COPIES_ 1u
#else
#define WATTLE_NTRU_COPIES_ 2u /* N is odd, so each coefficient is word-aligned in one copy of the two */
#endif
#define WATTLE_NTRU_RESULT_(n)  WATTLE_NTRU_UP_(2 * ((n) + WATTLE_NTRU_SCATTER_RUN_), 8)
#define WATTLE_NTRU_OPERAND_(n) WATTLE_NTRU_UP_(2 * (WATTLE_NTRU_COPIES_ * (n) + WATTLE_NTRU_GATHER_RUN_), 8)
#define WATTLE_NTRU_SPARE_(n)   WATTLE_NTRU_OPERAND_(n)
#elif WATTLE_NTRU_EXPANDS_
#define WATTLE_NTRU_COPIES_ 2u
#define WATTLE_NTRU_PADDED_(n)                                                                               \
    (96u * (((n) + 95u) / 32 * 43 >> 7)) /* up to a multiple of 96, without dividing */
#define WATTLE_NTRU_RESULT_(n)  (2 * WATTLE_NTRU_PADDED_(n))
#define WATTLE_NTRU_OPERAND_(n) (4 * WATTLE_NTRU_PADDED_(n))
#define WATTLE_NTRU_SPARE_(n)   (6 * WATTLE_NTRU_PADDED_(n)) /* an operand, then the secret */
#else
#define WATTLE_NTRU_COPIES_     2u
#define WATTLE_NTRU_PADDED_(n)  WATTLE_NTRU_UP_(n, 128) /* halves at least three times to a multiple of 16 */
#define WATTLE_NTRU_RESULT_(n)  (2 * WATTLE_NTRU_PADDED_(n))
#define WATTLE_NTRU_OPERAND_(n) (4 * WATTLE_NTRU_PADDED_(n))
#define WATTLE_NTRU_SPARE_(n)   (12 * WATTLE_NTRU_PADDED_(n)) /* an operand, then scratch */
#endif

#define WATTLE_NTRU_SALT_ 40u /* the salt and the message's length */
#define WATTLE_NTRU_POLY_(n, product)                                                                        \
    (WATTLE_NTRU_IN_STAGES_(product) ? WATTLE_NTRU_OPERAND_(n) : WATTLE_NTRU_RESULT_(n))
#define WATTLE_NTRU_LIVE_(n)       (2 * WATTLE_NTRU_UP_(n, 8)) /* what counts of a finished product */
#define WATTLE_NTRU_LIST_(terms)   WATTLE_NTRU_UP_(2 * ((terms) + 2), 8)
#define WATTLE_NTRU_HASHED_(len)   WATTLE_NTRU_UP_((len) + 9u, 64)     /* bytes to hash, with their padding */
#define WATTLE_NTRU_BLIND_(n)      WATTLE_NTRU_HASHED_(((n) + 3u) / 4) /* r * h modulo 4 */
#define WATTLE_NTRU_MASK_(n, mask) WATTLE_NTRU_MAX_(WATTLE_NTRU_BLIND_(n), WATTLE_NTRU_UP_(32 + (mask), 8))
#define WATTLE_NTRU_MESSAGE_(n)    WATTLE_NTRU_UP_(3 * ((n) / 16 + 1), 8) /* 3 bytes for 16 trits */
#define WATTLE_NTRU_BITS_(n)       (WATTLE_NTRU_UP_((n) + 4, 64) / 8)     /* a polynomial modulo 2 */

#define WATTLE_NTRU_ENCRYPT_(n, terms, product, mask)                                                        \
    (WATTLE_NTRU_SALT_ + WATTLE_NTRU_POLY_(n, product) + WATTLE_NTRU_SPARE_(n) + WATTLE_NTRU_LIST_(terms))
#define WATTLE_NTRU_DECRYPT_(n, terms, product, mask)                                                        \
    (WATTLE_NTRU_ENCRYPT_(n, terms, product, mask) + WATTLE_NTRU_MESSAGE_(n) + WATTLE_NTRU_BLIND_(n))
#define WATTLE_NTRU_KEYGEN_(n, terms, product, mask)                                                         \
    (WATTLE_NTRU_ENCRYPT_(n, terms, product, mask) + 4 * WATTLE_NTRU_BITS_(n) +                              \
     WATTLE_NTRU_IN_STAGES_(product) * WATTLE_NTRU_RESULT_(n))
#if WATTLE_SECRET_INDEXING
#define WATTLE_NTRU_STREAM_(n, terms, product, mask)                                                         \
    (WATTLE_NTRU_SALT_ + WATTLE_NTRU_MAX_(WATTLE_NTRU_RESULT_(n) + WATTLE_NTRU_LIST_(terms),                 \
                                          WATTLE_NTRU_LIVE_(n) + WATTLE_NTRU_MASK_(n, mask)))
#else
#define WATTLE_NTRU_STREAM_ WATTLE_NTRU_ENCRYPT_
#endif

#endif
