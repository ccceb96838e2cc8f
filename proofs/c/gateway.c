/* The gateway's side of the node link, Ascon's steps, and writing to a serial line. */
#include "wattle/node/node_gateway.h"
#include "wattle/sym/ascon.h"
#include "world.h"

static uint8_t key[16], nonce[16], memo[WATTLE_NODE_MEMO_BYTES];

static void decode(size_t count, size_t piece_len)
{
    size_t width = piece_len > WATTLE_NODE_OVERHEAD_BYTES ? piece_len - WATTLE_NODE_OVERHEAD_BYTES : 0;
    uint8_t *pieces = buffer(count * piece_len), *message = buffer(count * width);

    (void)wattle_node_gateway_decode(message, pieces, count, piece_len);
    free(pieces);
    free(message);
}

static void handle(size_t len)
{
    size_t text_len = len > WATTLE_NODE_OVERHEAD_BYTES ? len - WATTLE_NODE_OVERHEAD_BYTES : 0;
    uint8_t *frame = buffer(len), *text = text_len ? buffer(text_len) : NULL;

    (void)wattle_node_gateway_open(text, key, any_int() ? memo : NULL, frame, len);
    (void)wattle_node_gateway_check_piece(key, frame, len);
    decode(2, len);
    (void)wattle_node_gateway_reply(frame, len, key);
    (void)wattle_node_gateway_unwrap(text, key, nonce, frame, len);
    if (len >= WATTLE_ASCON_TAG_BYTES) {
        wattle_node_gateway_wrap(frame, key, nonce, text, text_len);
    }
    free(frame);
    free(text);
}

static void write_slip(size_t len)
{
    wattle_sink line = {any_write, NULL};
    uint8_t *frame = buffer(len);

    (void)wattle_slip_write(&line, frame, len);
    free(frame);
}

int main(void)
{
    scrambles(key, sizeof key);
    scrambles(nonce, sizeof nonce);
    scrambles(memo, sizeof memo);
    for (size_t i = 0; i < EDGE_COUNT; i++) {
        handle(edges[i]);
    }
    (void)wattle_node_gateway_open(NULL, key, memo, NULL, any(4097, SIZE_MAX));
    (void)wattle_node_gateway_check_piece(key, NULL, any(4097, SIZE_MAX));
    (void)wattle_node_gateway_reply(NULL, any(4097, SIZE_MAX), key);
    (void)wattle_node_gateway_decode(NULL, NULL, any(257, SIZE_MAX), any(0, SIZE_MAX));
    wattle_node_gateway_derive(key, key, (unsigned)any_int(), (unsigned)any_int());
    decode(0, 51);
    decode(1, 51);
    decode(33, 51);
    decode(256, 255);
    write_slip(0);
    write_slip(1);
    write_slip(51);
}
