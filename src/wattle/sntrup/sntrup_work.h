/* How the workspace sizes of Streamlined NTRU Prime come about. Nothing here is public.
 *
 * A workspace is a head, which holds two digests and one small polynomial throughout a call, and then
 * scratch memory that each step uses in its own way. The file of each step describes its layout.
 */
#ifndef WATTLE_SNTRUP_WORK_H
#define WATTLE_SNTRUP_WORK_H

#include "../core/base.h"

#define WATTLE_SNTRUP_ROUND_UP_(n, unit) (((n) + (unit)-1) / (unit) * (unit))
#define WATTLE_SNTRUP_MAX_(a, b)         ((a) > (b) ? (a) : (b))
#define WATTLE_SNTRUP_SMALL_(p)          (((p) + 3) / 4)

/* The width of the comb's sums, the steps in a turn of its loop, and the radix sort's digit. */
#if WATTLE_8_BIT
#define WATTLE_SNTRUP_SUM_BYTES_  2
#define WATTLE_SNTRUP_UNROLL_     4
#define WATTLE_SNTRUP_RADIX_BITS_ 4
#else
#define WATTLE_SNTRUP_SUM_BYTES_  4
#define WATTLE_SNTRUP_UNROLL_     6
#define WATTLE_SNTRUP_RADIX_BITS_ 8
#endif

/* The alignment of the scratch memory; its bytes for a product and for the sort; and the coefficients in
 * each of the four rows of an inversion, with the padding that the kernels may run into. */
#define WATTLE_SNTRUP_BLOCKED_(p) WATTLE_SNTRUP_ROUND_UP_(p, 96) /* sixteen blocks of sntrup_toom.c */
#if WATTLE_SECRET_INDEXING
#define WATTLE_SNTRUP_DECODER_  176
#define WATTLE_SNTRUP_ALIGN_    WATTLE_WORK_ALIGN
#define WATTLE_SNTRUP_STEPS_(p) WATTLE_SNTRUP_ROUND_UP_(WATTLE_SNTRUP_SMALL_(p) + 8, WATTLE_SNTRUP_UNROLL_)
#define WATTLE_SNTRUP_PRODUCT_(p)                                                                            \
    (81 * 16 + 4 * WATTLE_SNTRUP_STEPS_(p) + 4 * (WATTLE_SNTRUP_STEPS_(p) + 8) * WATTLE_SNTRUP_SUM_BYTES_ +  \
     WATTLE_SNTRUP_DECODER_)
#define WATTLE_SNTRUP_SORT_(p) (6 * (p) + (4 << WATTLE_SNTRUP_RADIX_BITS_))
#define WATTLE_SNTRUP_ROW_(p)  ((p) + 3)
#elif WATTLE_LITTLE_RAM
#define WATTLE_SNTRUP_ALIGN_      WATTLE_WORK_ALIGN
#define WATTLE_SNTRUP_PRODUCT_(p) (6 * WATTLE_SNTRUP_BLOCKED_(p))
#define WATTLE_SNTRUP_SORT_(p)    (4 * (p))
#define WATTLE_SNTRUP_ROW_(p)     WATTLE_SNTRUP_ROUND_UP_((p) + 19, 32)
#else
#define WATTLE_SNTRUP_ALIGN_      64
#define WATTLE_SNTRUP_PADDED_(p)  WATTLE_SNTRUP_ROUND_UP_(p, 256)
#define WATTLE_SNTRUP_PRODUCT_(p) (24 * WATTLE_SNTRUP_PADDED_(p))
#define WATTLE_SNTRUP_SORT_(p)    (8 * WATTLE_SNTRUP_PADDED_(p))
#define WATTLE_SNTRUP_ROW_(p)     WATTLE_SNTRUP_ROUND_UP_((p) + 19, 32)
#endif

#define WATTLE_SNTRUP_HEAD_(p) (64 + WATTLE_SNTRUP_SMALL_(p))
#define WATTLE_SNTRUP_WORK_(p, scratch)                                                                      \
    (WATTLE_SNTRUP_ROUND_UP_(WATTLE_SNTRUP_HEAD_(p), WATTLE_WORK_ALIGN) + WATTLE_SNTRUP_ALIGN_ -             \
     WATTLE_WORK_ALIGN + WATTLE_SNTRUP_MAX_(WATTLE_SNTRUP_PRODUCT_(p), scratch))

#define WATTLE_SNTRUP_DECAPS_WORK_(p) WATTLE_SNTRUP_WORK_(p, 0)
#define WATTLE_SNTRUP_ENCAPS_WORK_(p) WATTLE_SNTRUP_WORK_(p, WATTLE_SNTRUP_SORT_(p))
#define WATTLE_SNTRUP_KEYGEN_WORK_(p)                                                                        \
    WATTLE_SNTRUP_WORK_(p, 8 * WATTLE_SNTRUP_ROW_(p) + 2) /* more than the sort */

#endif
