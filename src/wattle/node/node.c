/* Waking, readings, polls and replies. */
#include <string.h>

#include "../core/bytes.h"
#include "../core/callback.h"
#include "../core/spills.h"
#include "node_record.h"

#define SEQUENCE          NODE_STAGE_BYTES /* its place in a counter */
#define ANSWERABLE_FRAMES 4
#define ASK_EVERY         4

/* Forget the stage's key, and stand before the record's stage. */
static void stand_before(wattle_node *node, const node_record *record)
{
    wattle_wipe(node->key, sizeof node->key);
    memcpy(node->counter, record->stage, NODE_STAGE_BYTES);
    node->counter[SEQUENCE] = 0;
    node->silence = record->silence;
    node->state = record->flags & RECORD_ACKNOWLEDGE;
}

static int wake(wattle_node *node, wattle_journal *journal, void *unused)
{
    uint32_t checksum = wattle_node_checksum(node);

    (void)unused;
    if (!wattle_node_same(&checksum, &node->checksum, sizeof checksum) ||
        !wattle_node_same(node->record_check, journal->slot.check, sizeof node->record_check)) {
        wattle_wipe(node, offsetof(wattle_node, config));
        stand_before(node, wattle_node_record(journal));
    }
    return WATTLE_OK;
}

int wattle_node_begin(wattle_node *node, const wattle_node_config *config)
{
    node->config = config;
    int result = wattle_node_run(node, wake, NULL);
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
    unsigned due = node->state & STATE_ACKNOWLEDGE ? WATTLE_NODE_DUE_POLL : 0;
    uint8_t unheard = (node->state & STATE_RENEWED) && node->silence >= SILENCE_TO_RENEW &&
                      node->config->entropy.fill != NULL;

    if (((node->state & STATE_ANNOUNCING) || unheard) && node->config->gateway != NULL) {
        due |= WATTLE_NODE_DUE_ANNOUNCE;
    }
    return due;
}

/* Sending. */

/* Take a stage for the next frames or, once awake, all up to a multiple of 256. */
static int reserve(wattle_node *node, wattle_journal *journal, void *unused)
{
    node_record *record = wattle_node_record(journal);

    (void)unused;
    if (!wattle_node_has_id(record)) {
        return WATTLE_ERR_STORE;
    }
    if (wattle_node_exhausted(record)) {
        return WATTLE_ERR_LIMIT;
    }
    memcpy(node->counter, record->stage, NODE_STAGE_BYTES);
    wattle_node_take(record, node->key);
    record->flags &= (uint8_t) ~(RECORD_CLAIMED | RECORD_ACKNOWLEDGE);
    record->silence = node->state & STATE_RENEWED ? node->silence + 1 : 0;
    if (node->state & STATE_AWAKE) {
        record->silence = 0; /* so that no reply has to be stored */
        if (record->stage[2] != 0) {
            wattle_node_leap(record);
            record->flags &= (uint8_t)~RECORD_AHEAD;
        }
    }
    WATTLE_TRY(wattle_node_save_taken(journal));
    node->state |= STATE_KEYED;
    return WATTLE_OK;
}

/* The frame just sealed was its stage's last. */
static void end_stage(wattle_node *node)
{
    uint8_t *stage = node->counter;

    wattle_node_step(node->key, node->key, LABEL_NEXT);
    if (++stage[2] == 0 && ++stage[1] == 0) {
        stage[0]++;
    }
    if (stage[2] == 0 || !(node->state & STATE_AWAKE)) {
        node->state &= (uint8_t)~STATE_KEYED;
    }
    node->state |= STATE_AWAKE;
}

WATTLE_NOINLINE static int send(wattle_node *node, uint8_t *frame, size_t frame_cap, size_t *frame_len,
                                const uint8_t *text, size_t len, uint8_t type)
{
    *frame_len = 0;
    if (len > WATTLE_NODE_MAX_FRAME_BYTES - WATTLE_NODE_OVERHEAD_BYTES ||
        len + WATTLE_NODE_OVERHEAD_BYTES > frame_cap) {
        return WATTLE_ERR_SIZE;
    }
    if (!(node->state & STATE_KEYED)) {
        WATTLE_TRY(wattle_node_run(node, reserve, NULL));
    }
    if (type & FRAME_POLL) {
        node->state &= (uint8_t)~STATE_ACKNOWLEDGE;
    }
    if ((node->state & STATE_RENEWED) && ++node->silence >= SILENCE_TO_ASK &&
        node->silence % ASK_EVERY == 0) {
        type |= FRAME_ASK;
    }
    frame[0] = type | (node->state & STATE_AWAKE);
    memcpy(frame + 1, (const uint8_t *)node + offsetof(wattle_node, id), NODE_HEADER_BYTES - 1);

    /* Count first: if a reset now keeps the RAM, the checksum is wrong. */
    uint8_t sequence = ++node->counter[SEQUENCE];
    wattle_node_encrypt(frame, NODE_HEADER_BYTES, node->key, text, len);
    if (sequence == 0) {
        end_stage(node);
    }
    node->checksum = wattle_node_checksum(node);
    wattle_wipe_spills(WATTLE_SCALAR_SPILLS);
    *frame_len = len + WATTLE_NODE_OVERHEAD_BYTES;
    return WATTLE_OK;
}

int wattle_node_seal(wattle_node *node, uint8_t *frame, size_t frame_cap, size_t *frame_len,
                     const uint8_t *reading, size_t len)
{
    return send(node, frame, frame_cap, frame_len, reading, len, NODE_READING);
}

int wattle_node_poll(wattle_node *node, uint8_t *frame, size_t frame_cap, size_t *frame_len)
{
    return send(node, frame, frame_cap, frame_len, node->command, sizeof node->command,
                NODE_READING | FRAME_POLL);
}

/* Receiving. */

typedef struct {
    const uint8_t *frame;
    uint8_t *command;
    size_t command_cap;
    size_t len; /* of the ciphertext; afterwards, of the command that is handed over */
} reply;

WATTLE_NOINLINE static uint32_t number_at(const uint8_t *bytes)
{
    return wattle_load32_be(bytes);
}

static uint8_t answers_recent_frame(const wattle_node *node, const uint8_t *frame)
{
    uint8_t sent = node->counter[SEQUENCE];
    uint16_t reach = ANSWERABLE_FRAMES;

    if (sent < ANSWERABLE_FRAMES && !(node->state & STATE_AWAKE)) {
        reach = (uint16_t)((ANSWERABLE_FRAMES - sent) << 8 | sent); /* whole stages, from before the boot */
    }
    return number_at(node->counter) - number_at(frame + REPLY_COUNTER) <= reach;
}

static int confirm(wattle_node *node, wattle_journal *journal, const uint8_t *frame)
{
    node_record *record = wattle_node_record(journal);

    /* The record in RAM is dropped after a refusal, so its old key can make room. */
    wattle_node_reply_key(record->top, record->root, frame[REPLY_COUNTER]);
    if (!wattle_node_decrypt(NULL, record->top, frame, REPLY_HEADER_BYTES, 0)) {
        return WATTLE_ERR_DECRYPT;
    }
    wattle_node_adopt(journal, frame + CONFIRMATION_ID);
    uint8_t acknowledge = node->state & STATE_ACKNOWLEDGE;
    stand_before(node, record);
    node->state = acknowledge;
    return wattle_node_save(journal);
}

static int receive(wattle_node *node, wattle_journal *journal, void *context)
{
    node_record *record = wattle_node_record(journal);
    reply *in = context;
    const uint8_t *frame = in->frame;
    size_t len = in->len;

    in->len = 0;
    if (!wattle_node_has_id(record) ||
        !wattle_node_decrypt(NULL, record->top, frame, REPLY_HEADER_BYTES, len)) {
        if (frame[0] != NODE_CONFIRMATION || len != 0 || !(record->flags & RECORD_ROOTED)) {
            return WATTLE_ERR_DECRYPT;
        }
        return confirm(node, journal, frame);
    }
    if (frame[0] != NODE_REPLY || !answers_recent_frame(node, frame)) {
        return WATTLE_OK;
    }
    uint8_t changed = record->silence >= SILENCE_TO_ASK;
    if (len != 0) {
        if (number_at(frame + REPLY_NUMBER) > number_at(record->command)) {
            if (len > in->command_cap) {
                return WATTLE_ERR_SIZE;
            }
            memcpy(record->command, frame + REPLY_NUMBER, NODE_NUMBER_BYTES);
            (void)wattle_node_decrypt(in->command, record->top, frame, REPLY_HEADER_BYTES, len);
            in->len = len;
            changed = 1;
        }
        changed |= ~record->flags & RECORD_ACKNOWLEDGE;
        record->flags |= RECORD_ACKNOWLEDGE;
    }
    record->silence = 0;
    if (changed && wattle_node_save(journal) != WATTLE_OK) {
        wattle_wipe(in->command, in->len);
        return WATTLE_ERR_STORE;
    }
    node->silence = 0;
    if (len != 0) {
        node->state |= STATE_ACKNOWLEDGE;
    }
    return WATTLE_OK;
}

int wattle_node_open(wattle_node *node, uint8_t *command, size_t command_cap, size_t *command_len,
                     const uint8_t *frame, size_t frame_len)
{
    reply in = {frame, command, command_cap, frame_len - WATTLE_NODE_REPLY_OVERHEAD_BYTES};

    *command_len = 0;
    if (in.len > WATTLE_NODE_MAX_FRAME_BYTES - WATTLE_NODE_REPLY_OVERHEAD_BYTES ||
        (frame[0] != NODE_REPLY && frame[0] != NODE_CONFIRMATION)) {
        return WATTLE_ERR_DECRYPT;
    }
    WATTLE_TRY(wattle_node_run(node, receive, &in));
    *command_len = in.len;
    return WATTLE_OK;
}
