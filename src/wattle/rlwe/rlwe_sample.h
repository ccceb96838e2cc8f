/* Ring-LWE's samplers: one for the uniform polynomial and one for the noise, each in two forms. */
#ifndef WATTLE_RLWE_SAMPLE_H
#define WATTLE_RLWE_SAMPLE_H

#include "rlwe_coins.h"
#include "rlwe_offsets.h"

/* A chunk of uniform residues modulo q, within 2^15 of zero. They become public. */
typedef void wattle_rlwe_uniform_sampler(wattle_i16 *out, wattle_rlwe_coins *coins, uint16_t q);

/* By rejection, exactly. */
wattle_rlwe_uniform_sampler wattle_rlwe_uniform_by_rejection;

/* The same from 48 draws, however many it needs, so that every seed takes the same time. They fall short
 * for one chunk in 2^28, and its last entries are then zero. */
wattle_rlwe_uniform_sampler wattle_rlwe_uniform_by_quota;

/* Both Gaussian samplers write RLWE_SAMPLES values a call. Their tables are in flash. */
typedef void wattle_rlwe_noise_sampler(wattle_i16 *out, wattle_rlwe_coins *coins, const void *table);

/* ---- Inversion of the cumulative distribution, in constant time ----
 *
 * A sample is a 32-bit word: a sign, and 31 bits whose magnitude is the number of table entries that they
 * reach. The low half matters only if the high half ties with an entry's, about once in 1,500 samples. So a
 * chunk draws 32 high halves but only four low ones, and moves on to the next of those after each tie. That
 * nearly halves the calls of ChaCha20, which take most of the time.
 */

typedef struct {
    /* Entry i is 2^31 times the probability of a magnitude of at most i. */
    uint32_t entries[RLWE_CDT_ENTRIES];
#if WATTLE_8_BIT
    /* How many entries lie below a range of values. Range r < 127 has the top byte r, and range 127 + r the
     * high half 0x7f00 + r. None but the last holds two entries. */
    uint8_t guide[RLWE_CDT_RANGES];
#endif
} wattle_rlwe_cdt;

extern const wattle_rlwe_cdt wattle_rlwe256_cdt;
extern const wattle_rlwe_cdt wattle_rlwe512_cdt;

/* `out` is aligned for a ChaCha20 block, and coins->left is a multiple of 8. */
wattle_rlwe_noise_sampler wattle_rlwe_noise_by_cdt;

/* Kernel: replace a chunk of high halves by their samples. All halves are little-endian, and aligned. */
void wattle_rlwe_cdt_search(wattle_i16 *chunk, const uint8_t *low_halves, const wattle_rlwe_cdt *cdt);

/* ---- Knuth and Yao's random walk, whose time and addresses reveal its output ---- */

#define RLWE_WALK_COLUMNS 109
#define RLWE_WALK_FIRST   8 /* columns that the first table covers */
#define RLWE_WALK_SECOND  5 /* and the second */
/* An entry of those tables is a magnitude, or this flag with the distance at which the walk goes on. */
#define RLWE_WALK_GOES_ON 0x80

typedef struct {
    uint8_t first[1 << RLWE_WALK_FIRST];
    uint8_t second[9][1 << RLWE_WALK_SECOND]; /* by distance */
    /* The other columns. Bit m is that binary digit of the probability of magnitude m. */
    uint8_t columns[RLWE_WALK_COLUMNS - RLWE_WALK_FIRST - RLWE_WALK_SECOND][8];
} wattle_rlwe_walk;

extern const wattle_rlwe_walk wattle_rlwe256_walk;
extern const wattle_rlwe_walk wattle_rlwe512_walk;

wattle_rlwe_noise_sampler wattle_rlwe_noise_by_knuth_yao;

/* The magnitude of a walk for which the first table gave `state`, with RLWE_WALK_GOES_ON. */
typedef uint8_t wattle_rlwe_walk_finisher(wattle_rlwe_coins *coins, const wattle_rlwe_walk *walk,
                                          uint8_t state);

/* Kernel: that sampler, but for the walks that outlast the first table. `finish` is an argument because
 * the Arduino IDE links into every sketch any C function that assembly names. */
void wattle_rlwe_start_walks(wattle_i16 *out, wattle_rlwe_coins *coins, const wattle_rlwe_walk *walk,
                             wattle_rlwe_walk_finisher *finish);

#endif
