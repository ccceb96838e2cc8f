/* What a KEM calls while it makes an announcement, with frames of any size and number. */
#include "cipher.h"
#include "wattle/node/node_piece.c"

#define CODER(context) ((wattle_node_coder *)(context))

/* The claims. */

/*@ requires \valid(CODER(coder)) && CODER(coder)->drawn < NODE_KEY_BYTES;
    requires writable(out, len) && \base_addr(out) != \base_addr(coder);
    ensures CODER(coder)->drawn < NODE_KEY_BYTES; */
int wattle_node_draw(void *coder, uint8_t *out, size_t len);

/*@ requires \valid_read(coder) && i < coder->count && coder->count * PIECE_BYTES(coder) <= SIZE_MAX;
    assigns \nothing;
    ensures \result + PIECE_BYTES(coder) <= coder->count * PIECE_BYTES(coder); */
WATTLE_INLINE size_t start_of_piece(const wattle_node_coder *coder, uint8_t i);

/* Its contract is in node_piece.h, where Eva uses it. */
void wattle_node_encode(wattle_node_coder *coder, const uint8_t *data, size_t len);
