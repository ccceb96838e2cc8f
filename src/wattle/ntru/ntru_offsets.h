/* What the assembly kernels know of NTRU's C. ntru_sparse.c checks these. */
#ifndef WATTLE_NTRU_OFFSETS_H
#define WATTLE_NTRU_OFFSETS_H

/* 15 terms of either sign fit a 16-bit lane beside an 11-bit sum, and no product-form factor has more. */
#define NTRU_MOST_PAIRS 15
#define NTRU_GATHER_RUN 96

/* The members of a wattle_ntru_indices. */
#define NTRU_AT_LIST   0
#define NTRU_AT_SEEN   __SIZEOF_POINTER__
#define NTRU_AT_KEPT   (2 * __SIZEOF_POINTER__)
#define NTRU_AT_FULL   (NTRU_AT_KEPT + 2)
#define NTRU_AT_SECOND (NTRU_AT_KEPT + 4)
#define NTRU_AT_THIRD  (NTRU_AT_KEPT + 6)
#define NTRU_AT_N      (NTRU_AT_KEPT + 8)
#define NTRU_AT_LIMIT  (NTRU_AT_KEPT + 10)
#define NTRU_AT_STRIDE (NTRU_AT_KEPT + 12)
#define NTRU_AT_WIDTH  (NTRU_AT_KEPT + 14)

#endif
