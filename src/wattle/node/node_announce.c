/* Joining and renewal. This is the node's only file that names the KEM.
 *
 * A piece takes three steps, each with the whole workspace: read the coins, encapsulate while the pieces are
 * summed in the caller's buffer, and derive the root. The steps are out of line, so that none holds its
 * locals while the KEM has the stack. */
#include <string.h>

#include "../core/callback.h"
#include "../core/ct.h"
#include "../core/set.h"
#include "../core/spills.h"
#include "../hpke/export_only.h"
#include "node_piece.h"
#include "node_record.h"

#define ENTROPY_BYTES   32
#define PIECE_LIMIT     4096 /* a number has 12 bits */
#define EAGER_PIECES    128
#define LONGEST_WAIT    63
#define MOST_AT_ONCE    64
#define RESERVED_PIECES 15 /* odd, so that a node that uses one in each lot still meets every x */
#define NAME_BYTES      11

typedef struct {
    wattle_node_coder coder; /* first, for the generator */
    wattle_node *node;
    wattle_sink enc;
    wattle_rng rng;
    wattle_hpke_sender_kem kem;
    uint8_t secret[HPKE_SECRET_BYTES];
} announcement;

/* The workspace before and after the KEM. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_hpke_inputs inputs;
    uint8_t info[NAME_BYTES + 1 + NODE_ADDRESS_BYTES];
    uint8_t psk[2 * NODE_KEY_BYTES];
    wattle_journal journal;
    wattle_hpke_export_scratch hpke;
} scratch;

WATTLE_STATIC_ASSERT(scratch_fits, sizeof(scratch) <= WATTLE_NODE_WORK(0));

/* Starting. */

/* Store new coins, in place of any others. */
WATTLE_NOINLINE static wattle_outcome start(wattle_node *node, node_record *record)
{
    uint8_t *entropy = record->coins;                    /* over `coins` and `root` */
    uint8_t *mixed = wattle_node_journal(record)->chunk; /* idle until the record is saved */

    if (wattle_node_exhausted(record)) {
        return WATTLE_ERR_LIMIT;
    }
    if (wattle_draw(&node->config->entropy, entropy, ENTROPY_BYTES) != WATTLE_OK) {
        return WATTLE_ERR_RNG;
    }
    node->state &= (uint8_t)~STATE_ANNOUNCED;
    if (record->flags & RECORD_CLAIMED) {
        wattle_node_take(record, NULL);
    }
    record->flags = (record->flags & (uint8_t)~RECORD_ROOTED) | RECORD_ANNOUNCING | RECORD_CLAIMED;
    mixed[0] = LABEL_MIX;
    memcpy(mixed + 1, (uint8_t *)record + offsetof(node_record, id), NODE_ADDRESS_BYTES);
    wattle_node_derive(mixed, record->top, mixed, 1 + NODE_ADDRESS_BYTES);
    wattle_node_derive(mixed, mixed, entropy, NODE_KEY_BYTES);
    wattle_node_derive(record->coins, mixed, entropy + NODE_KEY_BYTES, NODE_KEY_BYTES);
    wattle_wipe(record->root, sizeof *record - offsetof(node_record, root));
    const uint8_t *address = (uint8_t *)record + offsetof(node_record, id);
    if (!wattle_node_has_id(record)) {
        wattle_node_step(mixed, record->coins, LABEL_HANDLE);
        WATTLE_DECLASSIFY(mixed, NODE_ADDRESS_BYTES); /* it goes on the air */
        address = mixed;
    }
    memcpy(record->address, address, NODE_ADDRESS_BYTES);
    return wattle_node_save(record);
}

static wattle_outcome start_unless_started(wattle_node *node, node_record *record, void *unused)
{
    (void)unused;
    return record->flags & RECORD_ANNOUNCING ? WATTLE_OK : start(node, record);
}

int wattle_node_renew(wattle_node *node)
{
    const wattle_node_config *config = node->config;

    if (config != NULL && config->entropy.fill == NULL) {
        return WATTLE_ERR_RNG;
    }
    if (config != NULL && config->gateway == NULL) {
        return WATTLE_ERR_KEY;
    }
    return wattle_node_run(node, start_unless_started, NULL);
}

/* Before the KEM. */

WATTLE_INLINE uint16_t stored_piece(const node_record *record)
{
    return (uint16_t)((unsigned)record->piece[0] << 8 | record->piece[1]);
}

/* Fetch the coins, and lower the count of pieces to what is due. */
static wattle_outcome plan(wattle_node *node, node_record *record, void *context)
{
    announcement *out = context;

    if (!(record->flags & RECORD_ANNOUNCING) || stored_piece(record) >= PIECE_LIMIT) {
        wattle_outcome outcome = start(node, record);

        if (outcome != WATTLE_OK) {
            return outcome;
        }
    }
    memcpy(out->coder.coins, record->coins, sizeof out->coder.coins);
    uint8_t state = node->state;
    if (!(state & STATE_ANNOUNCED)) {
        node->piece = stored_piece(record);
        node->wait = record->wait;
    }
    if (node->wait == 0) {
        out->coder.x = (uint8_t)node->piece;
        if (node->piece >= EAGER_PIECES) {
            out->coder.count = 1;
        }
        return WATTLE_OK;
    }
    out->coder.count = 0;
    record->wait = --node->wait;
    node->state = state | STATE_ANNOUNCED;
    /* Only the first call of a boot is stored, or a busy loop would wear the storage. */
    return state & STATE_ANNOUNCED ? WATTLE_OK : wattle_node_append(record);
}

/* During the KEM. */

/* The sink. */
WATTLE_NOINLINE static int encode(void *context, const uint8_t *data, size_t len)
{
    announcement *out = context;

    wattle_node_encode(&out->coder, data, len);
    (void)wattle_heartbeat(&out->node->config->heartbeat);
    return WATTLE_OK;
}

/* After the KEM. */

WATTLE_NOINLINE static uint8_t piece_type(const node_record *record)
{
    return wattle_node_has_id(record) ? NODE_RENEWAL_PIECE : NODE_JOIN_PIECE;
}

WATTLE_NOINLINE static void describe_session(scratch *work, uint8_t type)
{
    static const uint8_t name[] WATTLE_FLASH(node_name) = "wattle-node";
    const node_record *record = wattle_node_record(&work->journal);
    uint8_t renewing = type == NODE_RENEWAL_PIECE ? UINT8_MAX : 0;

    work->inputs.info = work->info;
    work->inputs.info_len = sizeof work->info;
    work->inputs.psk = work->psk;
    work->inputs.psk_len = renewing & sizeof work->psk;
    work->inputs.psk_id = work->info + NAME_BYTES + 1;
    work->inputs.psk_id_len = renewing & NODE_ID_BYTES;
    work->info[NAME_BYTES] = type;
    work->info[0] = LABEL_PSK; /* a nonce, until the name takes its place */
    work->info[1] = 1;
    wattle_node_derive(work->psk, record->renewal_key, work->info, 1);
    wattle_node_derive(work->psk + NODE_KEY_BYTES, record->renewal_key, work->info, 2);
    wattle_rom_copy(work->info, name, NAME_BYTES);
    memcpy(work->info + NAME_BYTES + 1, record->address, NODE_ADDRESS_BYTES);
}

/* Put the new session's root in out->coder.coins. */
WATTLE_NOINLINE static void export_root(scratch *work, announcement *out, const wattle_link_gateway *gateway)
{
    wattle_hpke_export_only(&work->hpke, gateway, out->secret, &work->inputs, work->journal.heartbeat,
                            out->coder.coins, NODE_KEY_BYTES);
}

/* End the message, and give each piece its header and its tag. */
WATTLE_NOINLINE static void seal_pieces(announcement *out, node_record *record)
{
    uint8_t *frame = out->coder.frames, type = piece_type(record);

    wattle_node_step(out->coder.block, record->root, LABEL_GREETING);
    wattle_node_encode(&out->coder, out->coder.block, sizeof out->coder.block);
    for (out->coder.block[0] = 0; out->coder.column != 0;) {
        wattle_node_encode(&out->coder, out->coder.block, 1);
    }
    for (uint8_t left = out->coder.count; left != 0; left--, frame += PIECE_BYTES(&out->coder)) {
        uint16_t number = out->node->piece++;

        frame[0] = type | (uint8_t)(number >> 8);
        frame[PIECE_NUMBER] = (uint8_t)number;
        memcpy(frame + 1, record->address, NODE_ADDRESS_BYTES);
        (void)encode(out, NULL, 0); /* a heartbeat */
        (void)wattle_node_cipher(frame, type == NODE_JOIN_PIECE ? record->root : record->renewal_key, NULL,
                                 out->coder.width, NODE_HEADER_BYTES | CIPHER_IN_CLEAR);
    }
}

/* Store the root if it is new, and the next piece's number. A node that stays awake and unanswered reserves
 * numbers, to spare its storage; the first pieces must not, since a reboot would use their numbers up. */
WATTLE_NOINLINE static wattle_outcome count_pieces(wattle_node *node, node_record *record)
{
    uint16_t next = node->piece;
    uint8_t flags = record->flags, state = node->state;

    node->state = state | STATE_ANNOUNCED;
    if (next >= EAGER_PIECES) {
        node->wait = next < EAGER_PIECES + LONGEST_WAIT ? (uint8_t)(next - (EAGER_PIECES - 1)) : LONGEST_WAIT;
        if (next <= stored_piece(record)) {
            return WATTLE_OK;
        }
        next += state & STATE_ANNOUNCED ? RESERVED_PIECES - 1 : 0;
    }
    record->piece[0] = (uint8_t)(next >> 8);
    record->piece[1] = (uint8_t)next;
    record->wait = node->wait;
    record->flags |= RECORD_ROOTED;
    return flags & RECORD_ROOTED ? wattle_node_append(record) : wattle_node_save(record);
}

/* If the coins have met another public key, the pieces are dropped with them. So they are if the coins came
 * from a torn record that is no longer valid. */
static wattle_outcome complete(wattle_node *node, node_record *record, void *context)
{
    scratch *work = (scratch *)(void *)((uint8_t *)wattle_node_journal(record) - offsetof(scratch, journal));
    announcement *out = context;

    if (record->flags & RECORD_ANNOUNCING) {
        describe_session(work, piece_type(record));
        export_root(work, out, node->config->gateway);
        if (!(record->flags & RECORD_ROOTED) ||
            wattle_node_same(record->root, out->coder.coins, NODE_KEY_BYTES)) {
            memcpy(record->root, out->coder.coins, NODE_KEY_BYTES);
            seal_pieces(out, record);
            return count_pieces(node, record);
        }
    }
    out->coder.count = 0;
    return start(node, record);
}

/* The three steps. An error leaves no pieces. */
WATTLE_INLINE wattle_outcome make_pieces(announcement *out, scratch *work, size_t work_len)
{
    node_record *record = wattle_node_record(&work->journal);
    wattle_outcome outcome = wattle_node_run_in(out->node, plan, out, record);

    if (outcome == WATTLE_OK && out->coder.count != 0) {
        outcome = wattle_hpke_encap_only(&out->kem, out->node->config->gateway, &out->enc, out->secret,
                                         &out->rng, work, work_len);
        if (outcome == WATTLE_OK) {
            outcome = wattle_node_run_in(out->node, complete, out, record);
        }
    }
    if (outcome != WATTLE_OK) {
        out->coder.count = 0;
    }
    return outcome;
}

/* Make up to `most` pieces. If that is above 1, `frames` has room for them. */
WATTLE_NOINLINE static wattle_outcome announce(wattle_node *node, uint8_t *frames, size_t frames_cap,
                                               size_t *frames_len, uint8_t most, void *work, size_t work_len)
{
    *frames_len = 0;
    if (!wattle_node_wants_to_announce(node)) {
        return WATTLE_OK;
    }
    const wattle_link_gateway *gateway = node->config->gateway;
    size_t frame_bytes = node->config->frame_bytes;
    if (gateway->kem == NULL || gateway->kdf == NULL) {
        return WATTLE_ERR_KEY;
    }
    if (frame_bytes < WATTLE_NODE_MIN_FRAME_BYTES || frame_bytes > WATTLE_NODE_MAX_FRAME_BYTES ||
        frame_bytes > frames_cap) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(wattle_check_work(WATTLE_NODE_WORK(0), work, work_len));

    announcement out = {0};
    out.enc = (wattle_sink){encode, &out};
    out.rng = (wattle_rng){wattle_node_draw, &out};
    out.node = node;
    out.coder.frames = frames;
    out.coder.width = frame_bytes - WATTLE_NODE_OVERHEAD_BYTES;
    out.coder.count = most;
    out.coder.nonce[0] = LABEL_COINS;
    wattle_wipe(frames, most * frame_bytes);
    wattle_outcome outcome = make_pieces(&out, work, work_len);
    frame_bytes = PIECE_BYTES(&out.coder);
    if (out.coder.count != 0) {
        *frames_len = (most == 1 ? 1 : out.coder.count) * frame_bytes;
        WATTLE_DECLASSIFY(out.coder.frames, *frames_len); /* they go on the air */
    } else {
        wattle_wipe(out.coder.frames, most * frame_bytes);
    }
    wattle_wipe(&out, sizeof out);
    wattle_wipe_work(work, sizeof(scratch));
    return outcome;
}

int wattle_node_announce(wattle_node *node, uint8_t *frame, size_t frame_cap, size_t *frame_len, void *work,
                         size_t work_len)
{
    return announce(node, frame, frame_cap, frame_len, 1, work, work_len);
}

int wattle_node_announce_several(wattle_node *node, uint8_t *frames, size_t frames_cap, size_t *frames_len,
                                 void *work, size_t work_len)
{
    uint8_t most = 0;

    //@ loop unroll MOST_AT_ONCE;
    for (size_t room = frames_cap;
         wattle_node_wants_to_announce(node) && most != MOST_AT_ONCE && room >= node->config->frame_bytes;
         most++) {
        room -= node->config->frame_bytes;
    }
    return announce(node, frames, frames_cap, frames_len, most, work, work_len);
}
