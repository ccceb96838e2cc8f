/* Joining and renewal. This is the node's only file that names the KEM.
 *
 * A piece takes three steps, each with the whole workspace: read the coins, encapsulate while the pieces are
 * summed in the caller's buffer, and derive the root. The steps are out of line, so that none holds its
 * locals while the KEM has the stack. */
#include <string.h>

#include "../core/callback.h"
#include "../core/ct.h"
#include "../core/rom.h"
#include "../core/spills.h"
#include "../hpke/suite.h"
#include "node_record.h"

#define ENTROPY_BYTES   32
#define PIECE_LIMIT     4096 /* a number has 12 bits */
#define EAGER_PIECES    128
#define LONGEST_WAIT    63
#define MOST_AT_ONCE    64
#define RESERVED_PIECES 16
#define NAME_BYTES      11

typedef struct {
    uint8_t *frames;
    size_t frame_bytes;
    size_t column;  /* where in a piece's data the message's next byte goes */
    uint16_t drawn; /* bytes of randomness */
    uint8_t count;  /* of pieces */
    const wattle_sink *heartbeat;
    void *work;
    uint8_t coins[NODE_KEY_BYTES];
    wattle_hpke hpke;
} announcement;

/* The workspace before and after the KEM. */
typedef struct WATTLE_MAY_ALIAS {
    uint8_t kdf[WATTLE_HPKE_KDF_WORK];
    wattle_journal journal;
    wattle_hpke_exporter exporter;
    uint8_t psk[2 * NODE_KEY_BYTES];
    uint8_t info[NAME_BYTES + 1 + NODE_ADDRESS_BYTES];
    uint8_t root[NODE_KEY_BYTES];
    uint8_t greeting[NODE_KEY_BYTES];
} scratch;

WATTLE_STATIC_ASSERT(scratch_fits, sizeof(scratch) <= WATTLE_NODE_WORK(0));

/* Starting. */

/* Store new coins, in place of any others. */
static int start(wattle_node *node, wattle_journal *journal)
{
    node_record *record = wattle_node_record(journal);
    uint8_t *entropy = record->coins, *key = record->top, mixed[NODE_KEY_BYTES];

    if (wattle_node_exhausted(record)) {
        return WATTLE_ERR_LIMIT;
    }
    WATTLE_TRY(wattle_draw(&node->config->entropy, entropy, ENTROPY_BYTES)); /* over `coins` and `root` */
    if (record->flags & RECORD_CLAIMED) {
        wattle_node_take(record, NULL);
    }
    memcpy(record->address, record->id, NODE_ADDRESS_BYTES);
    mixed[0] = LABEL_MIX;
    memcpy(mixed + 1, record->address, NODE_ADDRESS_BYTES);
    wattle_node_derive(mixed, key, mixed, 1 + NODE_ADDRESS_BYTES);
    wattle_node_derive(mixed, mixed, entropy, NODE_KEY_BYTES);
    wattle_node_derive(record->coins, mixed, entropy + NODE_KEY_BYTES, NODE_KEY_BYTES);
    if (!wattle_node_has_id(record)) {
        wattle_node_step(mixed, record->coins, LABEL_HANDLE);
        memcpy(record->address, mixed, NODE_ADDRESS_BYTES);
        WATTLE_DECLASSIFY(record->address, NODE_ADDRESS_BYTES); /* it goes on the air */
    }
    wattle_wipe(mixed, sizeof mixed);
    wattle_wipe(record->root, sizeof record->root);
    record->piece[0] = record->piece[1] = record->wait = 0;
    record->flags = (record->flags & (uint8_t)~RECORD_ROOTED) | RECORD_ANNOUNCING | RECORD_CLAIMED;
    node->state &= (uint8_t)~STATE_ANNOUNCED;
    return wattle_node_save(journal);
}

static int start_unless_started(wattle_node *node, wattle_journal *journal, void *unused)
{
    (void)unused;
    return wattle_node_record(journal)->flags & RECORD_ANNOUNCING ? WATTLE_OK : start(node, journal);
}

static int check_gateway(const wattle_node *node)
{
    if (node->config == NULL) {
        return WATTLE_ERR_STORE;
    }
    const wattle_link_gateway *gateway = node->config->gateway;
    return gateway == NULL || gateway->kem == NULL || gateway->kdf == NULL ? WATTLE_ERR_KEY : WATTLE_OK;
}

int wattle_node_renew(wattle_node *node)
{
    if (node->config != NULL && node->config->entropy.fill == NULL) {
        return WATTLE_ERR_RNG;
    }
    WATTLE_TRY(check_gateway(node));
    return wattle_node_run(node, start_unless_started, NULL);
}

/* Before the KEM. */

static uint16_t stored_piece(const node_record *record)
{
    return (uint16_t)((unsigned)record->piece[0] << 8 | record->piece[1]);
}

/* Fetch the coins and write the pieces' headers, or set their count to 0. */
static int plan(wattle_node *node, wattle_journal *journal, void *context)
{
    node_record *record = wattle_node_record(journal);
    announcement *out = context;
    uint8_t first_call = !(node->state & STATE_ANNOUNCED);

    if (first_call) {
        node->piece = stored_piece(record);
        node->wait = record->wait;
    }
    if (!(record->flags & RECORD_ANNOUNCING) || node->piece >= PIECE_LIMIT) {
        WATTLE_TRY(start(node, journal));
        node->piece = node->wait = 0;
    }
    if (node->wait !=
        0) { /* only the first call of a boot is stored, or a busy loop would wear the storage */
        out->count = 0;
        record->wait = --node->wait;
        node->state |= STATE_ANNOUNCED;
        return first_call ? wattle_node_append(journal) : WATTLE_OK;
    }
    if (node->piece >= EAGER_PIECES) {
        out->count = 1;
    }
    memcpy(out->coins, record->coins, sizeof out->coins);
    uint8_t type = wattle_node_has_id(record) ? NODE_RENEWAL_PIECE : NODE_JOIN_PIECE, *frame = out->frames;
    for (uint16_t number = node->piece; number != node->piece + out->count; number++) {
        wattle_wipe(frame, out->frame_bytes);
        frame[0] = type | (uint8_t)(number >> 8);
        memcpy(frame + 1, record->address, NODE_ADDRESS_BYTES);
        frame[PIECE_NUMBER] = (uint8_t)number;
        frame += out->frame_bytes;
    }
    return WATTLE_OK;
}

/* During the KEM. */

/* The generator. Its bytes do not depend on how they are asked for, which may differ with the workspace. */
static int draw_coins(void *context, uint8_t *out, size_t len)
{
    announcement *from = context;
    uint8_t block[NODE_KEY_BYTES];

    for (size_t i = 0; i < len; i++, from->drawn++) {
        uint8_t at = from->drawn % NODE_KEY_BYTES;

        if (i == 0 || at == 0) {
            wattle_node_block(block, from->coins, LABEL_COINS, from->drawn / NODE_KEY_BYTES);
        }
        out[i] = block[at];
    }
    wattle_wipe(block, sizeof block);
    return WATTLE_OK;
}

/* The sink: one step of Horner's rule in each piece, for each byte of the message. */
static int encode(void *context, const uint8_t *data, size_t len)
{
    announcement *out = context;

    (void)wattle_heartbeat(out->heartbeat);
    for (; len != 0; len--, data++) {
        uint8_t *frame = out->frames;

        for (uint8_t left = out->count; left != 0; left--, frame += out->frame_bytes) {
            uint8_t *sum = frame + NODE_HEADER_BYTES + out->column;

            *sum = wattle_node_multiply(*sum, frame[PIECE_NUMBER]) ^ *data;
        }
        if (++out->column == out->frame_bytes - WATTLE_NODE_OVERHEAD_BYTES) {
            out->column = 0;
        }
    }
    return WATTLE_OK;
}

/* After the KEM. */

WATTLE_NOINLINE static int export_root(const wattle_hpke_kdf *kdf, announcement *out)
{
    static const uint8_t name[] WATTLE_FLASH(node_name) = "wattle-node";
    scratch *work = out->work;
    const node_record *record = wattle_node_record(&work->journal);
    wattle_hpke_inputs inputs = {work->info, sizeof work->info, work->psk, 0, record->id, 0};

    wattle_rom_copy(work->info, name, NAME_BYTES);
    memcpy(work->info + NAME_BYTES, out->frames, 1 + NODE_ADDRESS_BYTES);
    work->info[NAME_BYTES] &= 0xf0;
    if (wattle_node_has_id(record)) {
        wattle_node_block(work->psk, record->renewal_key, LABEL_PSK, 0x0000);
        wattle_node_block(work->psk + NODE_KEY_BYTES, record->renewal_key, LABEL_PSK, 0x0100);
        inputs.psk_len = sizeof work->psk;
        inputs.psk_id_len = NODE_ID_BYTES;
    }
    WATTLE_TRY(wattle_hpke_schedule(kdf, &out->hpke, &work->exporter, &inputs, work->kdf, sizeof work->kdf));
    (void)wattle_heartbeat(out->heartbeat);
    return wattle_hpke_export(kdf, &work->exporter, work->root, sizeof work->root, NULL, 0, work->kdf,
                              sizeof work->kdf);
}

/* Complete the pieces, and store the root and their numbers. If the coins have met another public key, the
 * pieces are dropped with them, and `count` is 0. */
static int complete(wattle_node *node, wattle_journal *journal, void *context)
{
    node_record *record = wattle_node_record(journal);
    announcement *out = context;
    scratch *work = out->work;
    uint8_t rooted = record->flags & RECORD_ROOTED;

    /* A torn record that was valid a moment ago may be gone. */
    if (!(record->flags & RECORD_ANNOUNCING) ||
        !wattle_node_same(record->coins, out->coins, NODE_KEY_BYTES)) {
        out->count = 0;
        return WATTLE_OK;
    }
    WATTLE_TRY(export_root(node->config->gateway->kdf, out));
    if (rooted && !wattle_node_same(record->root, work->root, NODE_KEY_BYTES)) {
        out->count = 0;
        return start(node, journal);
    }
    memcpy(record->root, work->root, NODE_KEY_BYTES);
    wattle_node_step(work->greeting, work->root, LABEL_GREETING);
    (void)encode(out, work->greeting, sizeof work->greeting);
    while (out->column != 0) {
        const uint8_t zero = 0;

        (void)encode(out, &zero, 1);
    }
    const uint8_t *key = wattle_node_has_id(record) ? record->renewal_key : record->root;
    uint8_t *frame = out->frames;
    for (uint8_t left = out->count; left != 0; left--, frame += out->frame_bytes) {
        (void)wattle_heartbeat(out->heartbeat);
        wattle_node_tag_piece(frame + out->frame_bytes - NODE_TAG_BYTES, key, frame, out->frame_bytes);
    }

    uint16_t next = node->piece += out->count;
    uint16_t late = next >= EAGER_PIECES ? next - (EAGER_PIECES - 1) : 0;
    record->wait = node->wait = late < LONGEST_WAIT ? (uint8_t)late : LONGEST_WAIT;
    if (!rooted || next > stored_piece(record)) {
        next += node->state & STATE_ANNOUNCED ? RESERVED_PIECES - 1 : 0;
        record->piece[0] = (uint8_t)(next >> 8);
        record->piece[1] = (uint8_t)next;
        record->flags |= RECORD_ROOTED;
        WATTLE_TRY(rooted ? wattle_node_append(journal) : wattle_node_save(journal));
    }
    node->state |= STATE_ANNOUNCED;
    return WATTLE_OK;
}

WATTLE_NOINLINE static int announce(wattle_node *node, uint8_t *frames, size_t frames_cap, size_t *frames_len,
                                    void *work, size_t work_len, uint8_t most)
{
    announcement out;
    const wattle_sink enc = {encode, &out};
    const wattle_rng rng = {draw_coins, &out};
    size_t len = 0;

    *frames_len = 0;
    if (!(wattle_node_due(node) & WATTLE_NODE_DUE_ANNOUNCE)) {
        return WATTLE_OK;
    }
    WATTLE_TRY(check_gateway(node));
    const wattle_link_gateway *gateway = node->config->gateway;
    out.frames = frames;
    out.frame_bytes = node->config->frame_bytes;
    out.heartbeat = &node->config->heartbeat;
    out.work = work;
    out.column = out.drawn = 0;
    for (out.count = 0; out.count != most && frames_cap - len >= out.frame_bytes; out.count++) {
        len += out.frame_bytes;
    }
    if (out.count == 0 || out.frame_bytes < WATTLE_NODE_MIN_FRAME_BYTES ||
        out.frame_bytes > WATTLE_NODE_MAX_FRAME_BYTES) {
        return WATTLE_ERR_SIZE;
    }
    WATTLE_TRY(wattle_hpke_check_sender_work(gateway->kem, WATTLE_NODE_WORK(0), work, work_len));

    wattle_journal *journal = &((scratch *)work)->journal;
    int result = wattle_node_run_in(node, plan, &out, journal);
    if (result == WATTLE_OK && out.count != 0) {
        result = wattle_hpke_encap(gateway->kem, &out.hpke, &enc, &gateway->public_key, &rng, work, work_len);
        if (result == WATTLE_OK) {
            result = wattle_node_run_in(node, complete, &out, journal);
        }
    }
    size_t made = result == WATTLE_OK ? out.count * out.frame_bytes : 0;
    wattle_wipe(frames + made, len - made);
    WATTLE_DECLASSIFY(frames, made); /* they go on the air */
    *frames_len = made;
    wattle_wipe(&out, sizeof out);
    wattle_wipe_work(work, sizeof(scratch));
    return result;
}

int wattle_node_announce(wattle_node *node, uint8_t *frame, size_t frame_cap, size_t *frame_len, void *work,
                         size_t work_len)
{
    return announce(node, frame, frame_cap, frame_len, work, work_len, 1);
}

int wattle_node_announce_several(wattle_node *node, uint8_t *frames, size_t frames_cap, size_t *frames_len,
                                 void *work, size_t work_len)
{
    return announce(node, frames, frames_cap, frames_len, work, work_len, MOST_AT_ONCE);
}

/* The code of a join. */

static int write_code(wattle_node *node, wattle_journal *journal, void *context)
{
    static const uint8_t digits[] WATTLE_FLASH(node_digits) = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    node_record *record = wattle_node_record(journal);
    const uint8_t *bits = record->root;
    char *code = context;

    (void)node;
    if (wattle_node_has_id(record) || !(record->flags & RECORD_ROOTED)) {
        return WATTLE_ERR_KEY;
    }
    wattle_node_step(record->root, record->root, LABEL_CODE);
    WATTLE_DECLASSIFY(record->root, NODE_KEY_BYTES); /* it is for showing */
    for (uint8_t at = 0; at < 40; at += 5) {
        unsigned pair = (unsigned)bits[at / 8] << 8 | bits[at / 8 + 1];

        if (at == 20) {
            *code++ = '-';
        }
        *code++ = (char)wattle_rom_u8(&digits[pair >> (11 - at % 8) & 31]);
    }
    *code = '\0';
    return WATTLE_OK;
}

int wattle_node_join_code(wattle_node *node, char code[WATTLE_NODE_CODE_BYTES])
{
    code[0] = '\0';
    return wattle_node_run(node, write_code, code);
}
