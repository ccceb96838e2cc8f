#include "node_record.h"

#include <string.h>

#include "../core/callback.h"
#include "../core/spills.h"

#define SHORT_RECORD_BYTES offsetof(node_record, coins)

WATTLE_STATIC_ASSERT(record_fits, sizeof(node_record) <= JOURNAL_RECORD_BYTES);
WATTLE_STATIC_ASSERT(keys_that_move_are_retired, offsetof(node_record, id) == JOURNAL_RETIRED_BYTES);
WATTLE_STATIC_ASSERT(node_has_no_padding, offsetof(wattle_node, checksum) == 36);

uint8_t wattle_node_has_id(const node_record *record)
{
    return record->id[0] | record->id[1] | record->id[2];
}

void wattle_node_blank(node_record *record)
{
    wattle_wipe(record, sizeof *record);
    record->stage[2] = 1;
}

/* Seed a chain from the one above, and move that on. */
static void descend(uint8_t *lower, uint8_t *upper)
{
    wattle_node_step(lower, upper, LABEL_DOWN);
    wattle_node_step(upper, upper, LABEL_NEXT);
}

void wattle_node_take(node_record *record, uint8_t *key)
{
    uint8_t *stage = record->stage;

    if (stage[2] == 0) {
        if (stage[1] == 0) {
            descend(record->middle, record->top);
            record->flags |= RECORD_PURGE;
        }
        descend(record->low, record->middle);
    }
    if (key != NULL) {
        memcpy(key, record->low, NODE_KEY_BYTES);
    }
    wattle_node_step(record->low, record->low, LABEL_NEXT);
    if (++stage[2] == 0 && ++stage[1] == 0) {
        stage[0]++;
    }
}

void wattle_node_leap(node_record *record)
{
    if (record->stage[2] == 0) {
        wattle_node_take(record, NULL); /* which carries */
    }
    record->stage[2] = UINT8_MAX;
    wattle_node_take(record, NULL);
    wattle_wipe(record->low, NODE_KEY_BYTES);
}

void wattle_node_adopt(wattle_journal *journal, const uint8_t *id)
{
    node_record *record = wattle_node_record(journal);
    uint8_t *stage = record->stage;
    uint8_t a = stage[0], b = stage[1], c = stage[2];

    record->flags = (record->flags & RECORD_ACKNOWLEDGE) | RECORD_PURGE | RECORD_CLAIMED | RECORD_RENEWED;
    record->silence = 0;
    if (!wattle_node_has_id(record)) {
        memcpy(record->id, id, NODE_ID_BYTES);
        wattle_node_step(record->renewal_key, record->root, LABEL_RENEWAL);
        record->flags = RECORD_PURGE;
    }
    wattle_wipe(record, offsetof(node_record, id));
    memcpy(record->top, record->root, NODE_KEY_BYTES);
    stage[1] = stage[2] = 0;
    for (;;) {
        (void)wattle_heartbeat(journal->heartbeat);
        if (a != 0) {
            wattle_node_step(record->top, record->top, LABEL_NEXT);
            a--;
        } else if (stage[1] != b) {
            wattle_node_leap(record);
        } else if (stage[2] != c) {
            wattle_node_take(record, NULL);
        } else {
            return;
        }
    }
}

int wattle_node_load(wattle_journal *journal)
{
    node_record *record = wattle_node_record(journal);

    for (uint8_t ahead = RECORD_AHEAD;; ahead = 0) {
        WATTLE_TRY(wattle_journal_open(journal));
        if (journal->empty) {
            wattle_node_blank(record);
            return WATTLE_OK;
        }
        uint8_t flags = record->flags, silence = record->silence, check[JOURNAL_CHECK_BYTES];

        if (journal->slot.length != (flags & RECORD_ANNOUNCING ? sizeof *record : SHORT_RECORD_BYTES)) {
            return WATTLE_ERR_STORE;
        }
        if (!(flags & ahead) || journal->spoilt != 0) {
            break;
        }
        memcpy(check, journal->slot.check, sizeof check);
        if (wattle_journal_step_back(journal)) {
            record->flags = flags;
            record->silence = silence;
            memcpy(journal->slot.check, check, sizeof check);
            return WATTLE_OK;
        }
    }
    record->flags &= (uint8_t)~RECORD_AHEAD;
    for (uint8_t left = journal->spoilt; left > 1 && !wattle_node_exhausted(record); left--) {
        (void)wattle_heartbeat(journal->heartbeat);
        wattle_node_leap(record);
    }
    return WATTLE_OK;
}

/* Give the record its length, and RECORD_AHEAD or not. */
static void prepare(wattle_journal *journal, uint8_t ahead)
{
    node_record *record = wattle_node_record(journal);

    record->flags = (record->flags & (uint8_t)~RECORD_AHEAD) | ahead;
    journal->slot.length = record->flags & RECORD_ANNOUNCING ? sizeof *record : SHORT_RECORD_BYTES;
}

int wattle_node_append(wattle_journal *journal)
{
    prepare(journal, 0);
    return wattle_journal_append(journal);
}

static int append_ahead(wattle_journal *journal)
{
    wattle_node_take(wattle_node_record(journal), NULL);
    prepare(journal, RECORD_AHEAD);
    return wattle_journal_append(journal);
}

int wattle_node_save(wattle_journal *journal)
{
    WATTLE_TRY(wattle_node_append(journal));
    return append_ahead(journal);
}

int wattle_node_save_taken(wattle_journal *journal)
{
    node_record *record = wattle_node_record(journal);

    if (record->flags & RECORD_PURGE) {
        prepare(journal, 0);
        WATTLE_TRY(wattle_journal_purge(journal));
        record->flags &= (uint8_t)~RECORD_PURGE;
    } else if (!(record->flags & RECORD_AHEAD)) {
        return wattle_node_save(journal);
    }
    return append_ahead(journal);
}

uint32_t wattle_node_checksum(const wattle_node *node)
{
    const wattle_u32 *word = (const wattle_u32 *)(const void *)node;
    uint32_t sum = 1;

    /* Each step can be undone, so a change in one word always shows. Shifts by bytes suit an 8-bit chip. */
    for (uint8_t left = offsetof(wattle_node, checksum) / sizeof *word; left != 0; left--) {
        sum += *word++;
        sum += sum << 8;
        sum ^= sum >> 16;
    }
    return sum;
}

int wattle_node_run_in(wattle_node *node, wattle_node_operation *operation, void *context,
                       wattle_journal *journal)
{
    const uint8_t stored = STATE_RENEWED | STATE_ANNOUNCING;
    const node_record *record = wattle_node_record(journal);

    if (node->config == NULL) {
        return WATTLE_ERR_STORE;
    }
    journal->storage = &node->config->storage;
    journal->heartbeat = &node->config->heartbeat;
    int result = wattle_node_load(journal);
    if (result == WATTLE_OK) {
        result = operation(node, journal, context);
    }
    if (result == WATTLE_OK) {
        memcpy(node->id, record->id, sizeof node->id);
        memcpy(node->command, record->command, sizeof node->command);
        memcpy(node->record_check, journal->slot.check, sizeof node->record_check);
        node->state = (node->state & (uint8_t)~stored) | (record->flags & stored);
    }
    node->checksum = wattle_node_checksum(node);
    wattle_wipe_work(journal, sizeof *journal);
    return result;
}

/* Out of line, or with LTO a program's main() would keep the journal for ever. */
WATTLE_NOINLINE int wattle_node_run(wattle_node *node, wattle_node_operation *operation, void *context)
{
    wattle_journal journal;

    return wattle_node_run_in(node, operation, context, &journal);
}
