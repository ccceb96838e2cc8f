/* Waking, readings, polls and replies. */
#include <string.h>

#include "../core/bytes.h"
#include "../core/ct.h"
#include "../core/spills.h"
#include "node_record.h"

#define SEQUENCE          NODE_STAGE_BYTES /* its place in a counter */
#define ANSWERABLE_FRAMES 4
#define ASK_EVERY         4

/* Forget all that is in RAM, and stand before the record's stage. */
WATTLE_NOINLINE static void start_afresh(wattle_node *node, const node_record *record)
{
    wattle_wipe(node, offsetof(wattle_node, config));
    node->silence = record->silence;
    node->state = record->flags & RECORD_ACKNOWLEDGE;
    memcpy(node->counter, record->stage, NODE_STAGE_BYTES);
}

/* The checksum covers the newest record's check, so it stays only if RAM and storage are both as they were.
 */
static wattle_outcome wake(wattle_node *node, node_record *record, void *unused)
{
    (void)unused;
    wattle_node_follow(node, record);
    uint16_t change = wattle_node_stamp(node);
    WATTLE_DECLASSIFY(&change, sizeof change); /* 0, or a sum of what is lost anyway */
    if (change != 0) {
        start_afresh(node, record);
    }
    return WATTLE_OK;
}

WATTLE_NOINLINE int wattle_node_begin(wattle_node *node, const wattle_node_config *config)
{
    node->config = config;
    wattle_outcome result = wattle_node_run(node, wake, NULL);
    if (result != WATTLE_OK) {
        wattle_wipe(node, offsetof(wattle_node, config));
    }
    return result;
}

uint32_t wattle_node_id(const wattle_node *node)
{
    return (uint32_t)node->id[0] << 16 | (uint32_t)node->id[1] << 8 | node->id[2];
}

unsigned wattle_node_due(const wattle_node *node)
{
    uint8_t due = node->state & STATE_ACKNOWLEDGE ? WATTLE_NODE_DUE_POLL : 0;

    if (wattle_node_wants_to_announce(node)) {
        due |= WATTLE_NODE_DUE_ANNOUNCE;
    }
    return due;
}

/* Sending. */

/* Store whether an acknowledgement is due. Without a stage, take one or, once awake, all up to a multiple of
 * 256. */
static wattle_outcome reserve(wattle_node *node, node_record *record, void *unused)
{
    (void)unused;
    if (!wattle_node_has_id(record)) {
        return WATTLE_ERR_STORE;
    }
    if (wattle_node_exhausted(record)) {
        return WATTLE_ERR_LIMIT;
    }
    record->flags &= node->state | (uint8_t)~RECORD_ACKNOWLEDGE;
    if (node->state & STATE_KEYED) {
        return wattle_node_save(record);
    }
    memcpy(node->counter, record->stage, NODE_STAGE_BYTES);
    wattle_node_take(record, node->key);
    record->flags &= (uint8_t)~RECORD_CLAIMED;
    record->silence = node->silence + ((node->state & STATE_RENEWED) != 0);
    if (node->state & STATE_AWAKE) {
        record->silence = 0; /* so that no reply has to be stored */
        if (record->stage[2] != 0) {
            wattle_node_leap(record);
            record->flags &= (uint8_t)~RECORD_AHEAD;
        }
    }
    return wattle_node_save_taken(record);
}

/* The frame just sealed was its stage's last. */
static void end_stage(wattle_node *node)
{
    wattle_node_advance(node->key);
    wattle_node_count(node->counter);
    if (node->counter[2] == 0 || !(node->state & STATE_AWAKE)) {
        node->state &= (uint8_t)~STATE_KEYED;
    }
    node->state |= STATE_AWAKE;
}

/* Use up a counter, and write the header that has it. */
static wattle_outcome begin_frame(wattle_node *node, uint8_t *frame, uint8_t type)
{
    uint8_t state = node->state;

    if (type & FRAME_POLL) {
        node->state &= (uint8_t)~STATE_ACKNOWLEDGE;
    }
    if (!(state & STATE_KEYED) || node->state != state) {
        wattle_outcome outcome = wattle_node_run(node, reserve, NULL);

        if (outcome != WATTLE_OK) {
            return outcome;
        }
        node->state |= STATE_KEYED;
    }
    type |= node->state & STATE_AWAKE;
    if ((node->state & STATE_RENEWED) && ++node->silence >= SILENCE_TO_ASK &&
        node->silence % ASK_EVERY == 0) {
        type |= FRAME_ASK;
    }
    frame[0] = type;
    memcpy(frame + 1, (const uint8_t *)node + offsetof(wattle_node, id), NODE_HEADER_BYTES - 1);
    node->counter[SEQUENCE]++; /* if a reset now keeps the RAM, the checksum is wrong */
    return WATTLE_OK;
}

/* A poll is told by its text, which is the node's own command number. */
WATTLE_NOINLINE int wattle_node_seal(wattle_node *node, uint8_t *frame, size_t frame_cap, size_t *frame_len,
                                     const uint8_t *reading, size_t len)
{
    *frame_len = 0;
    if (len > WATTLE_NODE_MAX_FRAME_BYTES - WATTLE_NODE_OVERHEAD_BYTES ||
        len + WATTLE_NODE_OVERHEAD_BYTES > frame_cap) {
        return WATTLE_ERR_SIZE;
    }
    wattle_outcome outcome =
        begin_frame(node, frame, reading == node->command ? NODE_READING | FRAME_POLL : NODE_READING);
    if (outcome != WATTLE_OK) {
        return outcome;
    }
    *frame_len = len + WATTLE_NODE_OVERHEAD_BYTES;
    (void)wattle_node_cipher(frame, node->key, reading, len, NODE_HEADER_BYTES);
    if (node->counter[SEQUENCE] == 0) {
        end_stage(node);
    }
    (void)wattle_node_stamp(node);
    wattle_wipe_spills(WATTLE_SCALAR_SPILLS);
    return WATTLE_OK;
}

int wattle_node_poll(wattle_node *node, uint8_t *frame, size_t frame_cap, size_t *frame_len)
{
    return wattle_node_seal(node, frame, frame_cap, frame_len, node->command, sizeof node->command);
}

/* Receiving. */

typedef struct {
    const uint8_t *frame;
    size_t len; /* of its ciphertext */
    uint8_t *command;
    size_t command_cap;
    size_t command_len;
} reply;

WATTLE_NOINLINE static uint8_t opens(const node_record *record, const reply *in, uint8_t *text)
{
    return wattle_node_cipher(in->frame, record->top, text, in->len, REPLY_HEADER_BYTES | CIPHER_CHECK);
}

static uint8_t answers_recent_frame(const wattle_node *node, const uint8_t *frame)
{
    uint8_t sent = node->counter[SEQUENCE];
    uint16_t reach = ANSWERABLE_FRAMES;

    if (sent < ANSWERABLE_FRAMES && !(node->state & STATE_AWAKE)) { /* whole stages, from before the boot */
        reach = (uint16_t)((unsigned)(uint8_t)(ANSWERABLE_FRAMES - sent) << 8 | sent);
    }
    return wattle_load32_be(node->counter) - wattle_load32_be(frame + REPLY_COUNTER) <= reach;
}

/* The frame does not open in the current session. */
static wattle_outcome confirm(wattle_node *node, node_record *record, const reply *in)
{
    /* A stage beyond the node's would only let a forger choose a long walk. */
    if (in->frame[0] != NODE_CONFIRMATION || !(record->flags & RECORD_ROOTED) ||
        in->frame[REPLY_COUNTER] > record->stage[0]) {
        return WATTLE_ERR_DECRYPT;
    }
    /* The record in RAM is dropped after a refusal, so its old key can make room. */
    wattle_node_reply_key(record->top, record->root, in->frame[REPLY_COUNTER]);
    if (!opens(record, in, NULL)) {
        return WATTLE_ERR_DECRYPT;
    }
    wattle_node_adopt(record, in->frame + CONFIRMATION_ID);
    start_afresh(node, record);
    return wattle_node_save(record);
}

/* Note a reply's command, new or repeated. It is stored only if that changes something, so that neither a
 * talkative gateway nor a replay wears the storage. */
static wattle_outcome take_command(node_record *record, reply *in)
{
    uint8_t changed = record->silence >= SILENCE_TO_ASK;

    record->silence = 0;
    if (in->len != 0) {
        changed |= ~record->flags & RECORD_ACKNOWLEDGE;
        record->flags |= RECORD_ACKNOWLEDGE;
        if (wattle_journal_above(in->frame + REPLY_NUMBER, record->command)) {
            if (in->len > in->command_cap) {
                return WATTLE_ERR_SIZE;
            }
            in->command_len = in->len;
            wattle_journal_copy(record->command, in->frame + REPLY_NUMBER);
            changed = opens(record, in, in->command);
        }
    }
    return changed ? wattle_node_save(record) : WATTLE_OK;
}

static wattle_outcome receive(wattle_node *node, node_record *record, void *context)
{
    reply *in = context;

    if (!wattle_node_has_id(record) || !opens(record, in, NULL)) {
        return confirm(node, record, in);
    }
    if (in->frame[0] != NODE_REPLY || !answers_recent_frame(node, in->frame)) {
        return WATTLE_OK;
    }
    wattle_outcome outcome = take_command(record, in);
    if (outcome == WATTLE_OK) {
        node->silence = 0;
        node->state |= in->len != 0 ? STATE_ACKNOWLEDGE : 0;
    }
    return outcome;
}

int wattle_node_open(wattle_node *node, uint8_t *command, size_t command_cap, size_t *command_len,
                     const uint8_t *frame, size_t frame_len)
{
    reply in = {frame, frame_len - WATTLE_NODE_REPLY_OVERHEAD_BYTES, command, command_cap, 0};
    wattle_outcome outcome = WATTLE_ERR_DECRYPT;

    if (in.len <= WATTLE_NODE_MAX_FRAME_BYTES - WATTLE_NODE_REPLY_OVERHEAD_BYTES &&
        (frame[0] == NODE_REPLY || frame[0] == NODE_CONFIRMATION)) {
        outcome = wattle_node_run(node, receive, &in);
    }
    if (outcome != WATTLE_OK && in.command_len != 0) {
        wattle_wipe(in.command, in.command_len);
        in.command_len = 0;
    }
    *command_len = in.command_len;
    return outcome;
}
