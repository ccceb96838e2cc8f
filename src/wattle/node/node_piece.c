#include "node_piece.h"

WATTLE_STATIC_ASSERT(coder_offsets,
                     sizeof(void *) != 2 || (offsetof(wattle_node_coder, frames) == CODER_AT_FRAMES &&
                                             offsetof(wattle_node_coder, width) == CODER_AT_WIDTH &&
                                             offsetof(wattle_node_coder, column) == CODER_AT_COLUMN &&
                                             offsetof(wattle_node_coder, count) == CODER_AT_COUNT &&
                                             offsetof(wattle_node_coder, x) == CODER_AT_X &&
                                             offsetof(wattle_node_coder, drawn) == CODER_AT_DRAWN &&
                                             offsetof(wattle_node_coder, nonce) == CODER_AT_NONCE &&
                                             offsetof(wattle_node_coder, coins) == CODER_AT_COINS &&
                                             offsetof(wattle_node_coder, block) == CODER_AT_BLOCK));

#if WATTLE_NEEDS_TWIN(wattle_node_draw)
int WATTLE_TWIN(wattle_node_draw)(void *coder, uint8_t *out, size_t len)
{
    wattle_node_coder *from = coder;

    /*@ loop invariant len <= \at(len, Pre) && out + len == \at(out + len, Pre);
        loop invariant from->drawn < NODE_KEY_BYTES;
        loop assigns len, out, \at(out, Pre)[0 .. \at(len, Pre) - 1];
        loop assigns from->drawn, from->nonce[..], from->block[..]; */
    for (; len != 0; len--) {
        if (from->drawn == 0) {
            wattle_node_derive(from->block, from->coins, from->nonce, sizeof from->nonce);
            if (++from->nonce[2] == 0) {
                from->nonce[1]++;
            }
        }
        *out++ = from->block[from->drawn];
        from->drawn = (uint8_t)(from->drawn + 1) % NODE_KEY_BYTES;
    }
    return WATTLE_OK;
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_node_encode)
WATTLE_INLINE size_t start_of_piece(const wattle_node_coder *coder, uint8_t i)
{
    //@ assert hint: 0 <= (coder->count - 1 - i) * PIECE_BYTES(coder);
    return i * PIECE_BYTES(coder);
}

void WATTLE_TWIN(wattle_node_encode)(wattle_node_coder *coder, const uint8_t *data, size_t len)
{
    /*@ loop invariant \valid_read(data + (0 .. len - 1)) && coder->column < coder->width;
        loop assigns len, data, coder->column, ALL_PIECES(coder); */
    for (; len != 0; len--, data++) {
        uint8_t *sum = coder->frames + NODE_HEADER_BYTES + coder->column;

        //@ loop assigns i, ALL_PIECES(coder);
        for (uint8_t i = 0; i < coder->count; i++) {
            size_t at = start_of_piece(coder, i);

            sum[at] = wattle_node_multiply(sum[at], (uint8_t)(coder->x + i)) ^ *data;
        }
        if (++coder->column == coder->width) {
            coder->column = 0;
        }
    }
}
#endif
