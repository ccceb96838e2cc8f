/* Every call of the node. Before each, all of the node but `config` is arbitrary, and `config` must survive
 * it. So what holds for one call holds for any sequence of them. */
#include "suite.h"
#include "wattle/node/node_piece.h"
#include "world.h"

static wattle_node_config config;
static wattle_node node;
static size_t len_out;

static wattle_node *any_node(void)
{
    //@ assert config_survives: node.config == &config;
    scrambles(&node, offsetof(wattle_node, config));
    return &node;
}

void keep_invariant(void *sink_context)
{
    wattle_node_coder *coder = sink_context;

    //@ assert coder->column < coder->width && coder->drawn < sizeof(coder->block);
    coder->column = any(0, coder->width - 1);
    coder->drawn = (uint8_t)any(0, sizeof coder->block - 1);
    scrambles(coder->nonce, sizeof coder->nonce);
    scrambles(coder->block, sizeof coder->block);
    scrambles(coder->frames, coder->count * config.frame_bytes);
}

static void seal(size_t len)
{
    uint8_t *frame = buffer(len + WATTLE_NODE_OVERHEAD_BYTES), *reading = len ? buffer(len) : NULL;
    size_t room = len + WATTLE_NODE_OVERHEAD_BYTES;

    (void)wattle_node_seal(any_node(), NULL, any(0, room - 1), &len_out, reading, len);
    (void)wattle_node_seal(any_node(), frame, any(room, SIZE_MAX), &len_out, reading, len);
    (void)wattle_node_seal(any_node(), frame, room, &len_out, frame + WATTLE_NODE_READING_OFFSET, len);
    free(frame);
    free(reading);
}

static void open_frame(size_t len)
{
    size_t room = len > WATTLE_NODE_REPLY_OVERHEAD_BYTES ? len - WATTLE_NODE_REPLY_OVERHEAD_BYTES : 0;
    uint8_t *frame = buffer(len), *command = buffer(room);

    if (room != 0) {
        (void)wattle_node_open(any_node(), frame + len, any(0, room - 1), &len_out, frame, len);
        (void)wattle_node_open(any_node(), frame + WATTLE_NODE_COMMAND_OFFSET, room, &len_out, frame, len);
    }
    (void)wattle_node_open(any_node(), command, any(room, SIZE_MAX), &len_out, frame, len);
    //@ assert command_fits: len_out <= room;
    free(frame);
    free(command);
}

/* The frame has any length from `least` to `most`. */
static void provision(wattle_node *blank, size_t least, size_t most)
{
    uint8_t *identity = buffer(least), status[WATTLE_NODE_STATUS_BYTES];

    (void)wattle_node_cable(blank, status, least != 0 && any_int() ? identity : NULL, any(least, most));
    free(identity);
}

static void give_pieces(size_t frame_bytes, size_t count)
{
    size_t room = count * frame_bytes;
    uint8_t *frames = buffer(room), *work = malloc(WATTLE_NODE_WORK(0));

    config.frame_bytes = frame_bytes;
    if (count == 1) {
        (void)wattle_node_announce(any_node(), frames, any(0, room), &len_out, work, WATTLE_NODE_WORK(0));
    } else {
        size_t cap = room + any(0, frame_bytes - 1); /* the rest must stay untouched, so it is not there */

        (void)wattle_node_announce_several(any_node(), frames, cap, &len_out, work, WATTLE_NODE_WORK(0));
    }
    //@ assert pieces_fit: len_out <= room;
    (void)wattle_node_announce(any_node(), frames, room, &len_out, work + WATTLE_NODE_WORK(0),
                               any(0, WATTLE_NODE_WORK(0) - 1));
    free(frames);
    free(work);
}

static void calls_without_frames(wattle_node *(*next)(void))
{
    uint8_t poll[WATTLE_NODE_POLL_BYTES];
    char code[WATTLE_NODE_CODE_BYTES];

    (void)wattle_node_id(next());
    (void)wattle_node_due(next());
    (void)wattle_node_poll(next(), poll, sizeof poll, &len_out);
    (void)wattle_node_renew(next());
    (void)wattle_node_join_code(next(), code);
    (void)wattle_node_forget(next());
    provision(next(), 0, 0);
    provision(next(), 1, WATTLE_NODE_IDENTITY_BYTES - 1);
    provision(next(), WATTLE_NODE_IDENTITY_BYTES, WATTLE_NODE_IDENTITY_BYTES);
    provision(next(), WATTLE_NODE_IDENTITY_BYTES + 1, SIZE_MAX);
}

/* A static node on which nobody has called wattle_node_begin. */
static wattle_node *zeroed_node(void)
{
    wattle_wipe(&node, sizeof node);
    node.config = NULL;
    return &node;
}

static void other_calls(void)
{
    calls_without_frames(zeroed_node);
    scrambles(&node, sizeof node);
    (void)wattle_node_begin(&node, &config);
    calls_without_frames(any_node);

    (void)wattle_node_seal(any_node(), NULL, any(0, SIZE_MAX), &len_out, NULL, any(4097, SIZE_MAX));
    (void)wattle_node_open(any_node(), NULL, any(0, SIZE_MAX), &len_out, NULL, any(4097, SIZE_MAX));
    give_pieces(31, 1);
    give_pieces(32, 1);
    give_pieces(51, 3);
    give_pieces(4097, 1);
#ifdef LARGE
    give_pieces(32, 65);
    give_pieces(51, 1);
    give_pieces(255, 1);
    give_pieces(255, 8);
    give_pieces(4096, 1);
#endif
    config.gateway = &gateway_without_kem;
    give_pieces(32, 1);
    config.gateway = &gateway_without_kdf;
    give_pieces(32, 1);
    config.gateway = NULL;
    give_pieces(32, 2);
    (void)wattle_node_renew(any_node());
}

static void configure(void)
{
    config.storage.erase = any_int() ? storage_erase : NULL; /* only the journal looks at the rest */
    config.entropy.fill = any_int() ? any_fill : NULL;
    config.heartbeat.write = any_int() ? any_write : NULL;
    config.gateway = &any_gateway;
    node.config = &config;
}

int main(void)
{
    configure();
    for (size_t i = 0; i < EDGE_COUNT; i++) {
        open_frame(edges[i]);
        seal(edges[i]);
    }
    other_calls();
    (void)any_node();
}
