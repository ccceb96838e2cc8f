/* Most functions here stay out of line: with one pointer each, they are small on an 8-bit chip. */
#include "node_record.h"

#include <string.h>

#include "../core/spills.h"

#define SHORT_RECORD_BYTES offsetof(node_record, coins)

WATTLE_STATIC_ASSERT(record_fits, sizeof(node_record) <= JOURNAL_RECORD_BYTES);
WATTLE_STATIC_ASSERT(keys_that_move_are_retired, offsetof(node_record, id) == JOURNAL_RETIRED_BYTES);

/* The ratchet. */

WATTLE_NOINLINE void wattle_node_blank(node_record *record)
{
    wattle_wipe(record, sizeof *record);
    record->stage[2] = 1;
}

WATTLE_NOINLINE void wattle_node_count(uint8_t stage[NODE_STAGE_BYTES])
{
    if (++stage[2] == 0 && ++stage[1] == 0) {
        stage[0]++;
    }
}

/* Seed a chain from the one above, and move that on. */
WATTLE_NOINLINE static void descend(uint8_t *lower, uint8_t *upper)
{
    wattle_node_step(lower, upper, LABEL_DOWN);
    wattle_node_advance(upper);
}

WATTLE_NOINLINE void wattle_node_take(node_record *record, uint8_t *key)
{
    wattle_journal_heartbeat(wattle_node_journal(record));
    if (record->stage[2] == 0) {
        if (record->stage[1] == 0) {
            descend(record->middle, record->top);
            record->flags |= RECORD_PURGE;
        }
        descend(record->low, record->middle);
    }
    if (key != NULL) {
        memcpy(key, record->low, NODE_KEY_BYTES);
    }
    wattle_node_advance(record->low);
    wattle_node_count(record->stage);
}

WATTLE_NOINLINE void wattle_node_leap(node_record *record)
{
    wattle_node_take(record, NULL); /* which carries */
    if (record->stage[2] != 0) {
        record->stage[2] = UINT8_MAX;
        wattle_node_count(record->stage);
    }
    wattle_wipe(record->low, NODE_KEY_BYTES);
}

WATTLE_NOINLINE void wattle_node_adopt(node_record *record, const uint8_t *id)
{
    record->flags = (record->flags & RECORD_ACKNOWLEDGE) | RECORD_PURGE | RECORD_CLAIMED | RECORD_RENEWED;
    record->silence = 0;
    if (!wattle_node_has_id(record)) {
        memcpy(record->id, id, NODE_ID_BYTES);
        record->flags = RECORD_PURGE;
        wattle_node_step(record->renewal_key, record->root, LABEL_RENEWAL);
    }
    wattle_wipe(record, offsetof(node_record, id));
    memcpy(record->top, record->root, NODE_KEY_BYTES);
    for (uint8_t left = record->stage[0]; left != 0; left--) {
        wattle_node_advance(record->top);
        wattle_journal_heartbeat(wattle_node_journal(record));
    }
    uint8_t leaps = record->stage[1], takes = record->stage[2];
    record->stage[1] = record->stage[2] = 0;
    while (record->stage[1] != leaps) {
        wattle_node_leap(record);
    }
    while (record->stage[2] != takes) {
        wattle_node_take(record, NULL);
    }
}

/* Loading and saving. */

/* Replace the newest record with the older of its pair. Returns 0 if that is gone, and then neither is there.
 */
static uint8_t load_older(node_record *record)
{
    uint8_t flags = record->flags, silence = record->silence;
    uint8_t found = wattle_journal_step_back(wattle_node_journal(record));

    record->flags = flags;
    record->silence = silence;
    return found;
}

static void pass_spoilt(node_record *record, uint8_t spoilt)
{
    record->flags &= (uint8_t)~RECORD_AHEAD;
    for (; spoilt > 1 && !wattle_node_exhausted(record); spoilt--) {
        wattle_node_leap(record);
    }
}

WATTLE_INLINE uint8_t length_of(const node_record *record)
{
    return record->flags & RECORD_ANNOUNCING ? sizeof *record : SHORT_RECORD_BYTES;
}

WATTLE_NOINLINE wattle_outcome wattle_node_load(node_record *record)
{
    wattle_journal *journal = wattle_node_journal(record);

    for (uint8_t ahead = RECORD_AHEAD;; ahead = 0) {
        wattle_outcome outcome = wattle_journal_open(journal);

        if (outcome != WATTLE_OK) {
            return outcome;
        }
        if (journal->empty) {
            wattle_node_blank(record);
        } else if (journal->slot.length != length_of(record)) {
            return WATTLE_ERR_STORE;
        } else if (!(record->flags & ahead)) {
            pass_spoilt(record, journal->spoilt);
        } else if (!load_older(record)) {
            continue;
        }
        return WATTLE_OK;
    }
}

/* Give the record its length, and RECORD_AHEAD or not. */
WATTLE_NOINLINE static wattle_journal *prepare(node_record *record, uint8_t ahead)
{
    wattle_journal *journal = wattle_node_journal(record);

    record->flags = (record->flags & (uint8_t)~RECORD_AHEAD) | ahead;
    journal->slot.length = length_of(record);
    return journal;
}

wattle_outcome wattle_node_append(node_record *record)
{
    return wattle_journal_append(prepare(record, 0));
}

WATTLE_NOINLINE static wattle_outcome append_ahead(node_record *record)
{
    wattle_node_take(record, NULL);
    return wattle_journal_append(prepare(record, RECORD_AHEAD));
}

WATTLE_NOINLINE wattle_outcome wattle_node_save(node_record *record)
{
    return wattle_node_append(record) != WATTLE_OK ? WATTLE_ERR_STORE : append_ahead(record);
}

wattle_outcome wattle_node_save_taken(node_record *record)
{
    if (record->flags & RECORD_PURGE) {
        if (wattle_journal_purge(prepare(record, 0)) != WATTLE_OK) {
            return WATTLE_ERR_STORE;
        }
        record->flags &= (uint8_t)~RECORD_PURGE;
    } else if (!(record->flags & RECORD_AHEAD)) {
        return wattle_node_save(record);
    }
    return append_ahead(record);
}

/* The node in RAM. */

WATTLE_NOINLINE uint16_t wattle_node_stamp(wattle_node *node)
{
    const uint8_t *byte = (const uint8_t *)node;
    uint16_t a = 1, b = 0;

    /* Each step can be undone, so a change in one byte always shows. */
    for (uint8_t left = offsetof(wattle_node, checksum); left != 0; left--) {
        a += *byte++;
        b = (uint16_t)((unsigned)b << 8 | b >> 8) + a;
        a ^= b;
    }
    uint16_t change = (node->checksum[0] ^ a) | (node->checksum[1] ^ b);
    node->checksum[0] = a;
    node->checksum[1] = b;
    return change;
}

WATTLE_NOINLINE void wattle_node_follow(wattle_node *node, node_record *record)
{
    const uint8_t stored = STATE_RENEWED | STATE_ANNOUNCING;

    node->state = (node->state & (uint8_t)~stored) | (record->flags & stored);
    memcpy(node->id, record->id, sizeof node->id);
    wattle_journal_copy(node->command, record->command);
    wattle_journal_copy(node->record_check, wattle_node_journal(record)->check);
}

wattle_outcome wattle_node_run_in(wattle_node *node, wattle_node_operation *operation, void *context,
                                  node_record *record)
{
    wattle_journal *journal = wattle_node_journal(record);

    if (node->config == NULL) {
        return WATTLE_ERR_STORE;
    }
    journal->storage = &node->config->storage;
    journal->heartbeat = &node->config->heartbeat;
    wattle_outcome outcome = wattle_node_load(record);
    if (outcome == WATTLE_OK) {
        outcome = operation(node, record, context);
    }
    if (outcome == WATTLE_OK) {
        wattle_node_follow(node, record);
    }
    (void)wattle_node_stamp(node);
    wattle_wipe_work(journal, sizeof *journal);
    return outcome;
}

/* Out of line, or with LTO a program's main() would keep the journal for ever. */
WATTLE_NOINLINE wattle_outcome wattle_node_run(wattle_node *node, wattle_node_operation *operation,
                                               void *context)
{
    wattle_journal journal;

    return wattle_node_run_in(node, operation, context, wattle_node_record(&journal));
}
