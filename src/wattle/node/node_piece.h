/* What a KEM talks to while it makes pieces: a generator that expands the coins, and a sink that sums `enc`.
 * Assembly includes this too. */
#ifndef WATTLE_NODE_PIECE_H
#define WATTLE_NODE_PIECE_H

/* Where the members of wattle_node_coder lie, if a pointer has two bytes. */
#define CODER_AT_FRAMES 0
#define CODER_AT_WIDTH  2
#define CODER_AT_COLUMN 4
#define CODER_AT_COUNT  6
#define CODER_AT_X      7
#define CODER_AT_DRAWN  8
#define CODER_AT_NONCE  9
#define CODER_AT_COINS  12
#define CODER_AT_BLOCK  28

#ifndef __ASSEMBLER__
#include "node_frames.h"

typedef struct {
    uint8_t *frames; /* the pieces, one after another; their data starts as zeros */
    size_t width;    /* of a piece's data */
    size_t column;   /* where in it the message's next byte goes */
    uint8_t count;   /* of pieces, from 1 */
    uint8_t x;       /* of the first */
    uint8_t drawn;   /* bytes of `block` that have been used */
    uint8_t nonce[3];
    uint8_t coins[NODE_KEY_BYTES];
    uint8_t block[NODE_KEY_BYTES];
} wattle_node_coder;

#define PIECE_BYTES(coder) ((coder)->width + WATTLE_NODE_OVERHEAD_BYTES)
#define ALL_PIECES(coder)  (coder)->frames[0..(coder)->count * PIECE_BYTES(coder) - 1] /* for the proofs */

/* Kernel: a wattle_rng's `fill`. Its bytes do not depend on how they are asked for, which may differ with the
 * workspace. `nonce` starts as LABEL_COINS and zeros, and no KEM draws the megabyte that would exhaust it. */
int wattle_node_draw(void *coder, uint8_t *out, size_t len);

/* Kernel: for each byte, one step of Horner's rule in each piece. The time depends on no byte. */
/*@ requires \valid(coder) && \valid(&ALL_PIECES(coder)) && \base_addr(coder->frames) != \base_addr(coder);
    requires 1 <= coder->count && coder->count * PIECE_BYTES(coder) <= SIZE_MAX;
    requires coder->column < coder->width && \valid_read(data + (0 .. len - 1));
    assigns coder->column, ALL_PIECES(coder) \from coder->column, ALL_PIECES(coder), data[0 .. len - 1];
    ensures coder->column < coder->width; */
void wattle_node_encode(wattle_node_coder *coder, const uint8_t *data, size_t len);

#endif
#endif
