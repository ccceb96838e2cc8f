/* The sizes and offsets that the assembly kernels share with C. rlwe_coins.c checks the offsets. */
#ifndef WATTLE_RLWE_OFFSETS_H
#define WATTLE_RLWE_OFFSETS_H

#define RLWE_CHUNK          32  /* coefficients that are packed or unpacked at a time */
#define RLWE_SAMPLES        128 /* from one call of a Gaussian sampler */
#define RLWE_CDT_ENTRIES    31
#define RLWE_CDT_LOW_HALVES 4
#define RLWE_CDT_RANGES     (127 + 256)

/* In a wattle_rlwe_coins, which starts with its block. The cipher's offset is that of an 8-bit processor. */
#define RLWE_AT_LEFT   64
#define RLWE_AT_CIPHER 97

/* In a wattle_rlwe_cdt, which starts with its entries. A wattle_rlwe_walk starts with its first table. */
#define RLWE_AT_GUIDE (4 * RLWE_CDT_ENTRIES)

#endif
