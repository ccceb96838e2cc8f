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
void WATTLE_TWIN(wattle_node_encode)(wattle_node_coder *coder, const uint8_t *data, size_t len)
{
    for (; len != 0; len--, data++) {
        uint8_t *sum = coder->frames + NODE_HEADER_BYTES + coder->column;

        for (uint8_t i = 0; i < coder->count; i++) {
            size_t at = i * (coder->width + WATTLE_NODE_OVERHEAD_BYTES);

            sum[at] = wattle_node_multiply(sum[at], (uint8_t)(coder->x + i)) ^ *data;
        }
        if (++coder->column == coder->width) {
            coder->column = 0;
        }
    }
}
#endif
