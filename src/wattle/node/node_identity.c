/* Provisioning, its cable, and forgetting. */
#include <string.h>

#include "../core/callback.h"
#include "../core/spills.h"
#include "node_record.h"

#define IDENTITY_ID    1
#define IDENTITY_ROOT  (IDENTITY_ID + NODE_ID_BYTES)
#define IDENTITY_CHECK (IDENTITY_ROOT + NODE_KEY_BYTES)

/* A status frame's second byte. */
enum { CABLE_BLANK, CABLE_PROVISIONED, CABLE_DAMAGED };

WATTLE_NOINLINE static wattle_outcome take_identity(node_record *record, const uint8_t *identity)
{
    const wattle_journal *journal = wattle_node_journal(record);
    const uint8_t *id = identity + IDENTITY_ID;

    wattle_journal_copy(record->low, identity + IDENTITY_CHECK);
    if (identity[0] != NODE_IDENTITY || (id[0] | id[1] | id[2]) == 0 ||
        !wattle_journal_stamp(record->low, identity, IDENTITY_CHECK)) {
        return WATTLE_ERR_KEY;
    }
    wattle_outcome outcome = wattle_node_load(record);
    if (outcome != WATTLE_OK) {
        return outcome;
    }
    if (wattle_node_has_id(record)) {
        return WATTLE_ERR_STORE;
    }
    memcpy(record->root, identity + IDENTITY_ROOT, NODE_KEY_BYTES);
    wattle_node_adopt(record, id);
    if (journal->empty && !(WATTLE_STORAGE_FLASH && journal->storage->erase != NULL)) {
        record->flags = 0; /* no purge: there is nothing older, and no page to leave */
    }
    return wattle_node_save(record);
}

/* Out of line, or with LTO a program's main() would keep the journal for ever. */
WATTLE_NOINLINE int wattle_node_provision(const wattle_storage *blank, const uint8_t *identity, size_t len)
{
    wattle_journal journal;

    if (len != WATTLE_NODE_IDENTITY_BYTES) {
        return WATTLE_ERR_SIZE;
    }
    if (blank == NULL) {
        return WATTLE_ERR_STORE;
    }
    journal.storage = blank;
    journal.heartbeat = NULL;
    wattle_outcome result = take_identity(wattle_node_record(&journal), identity);
    wattle_wipe_work(&journal, sizeof journal);
    return result;
}

int wattle_node_cable(wattle_node *node, uint8_t status[WATTLE_NODE_STATUS_BYTES], const uint8_t *frame,
                      size_t frame_len)
{
    const wattle_node_config *config = node->config;
    wattle_outcome refusal = WATTLE_OK;

    if (frame != NULL && frame_len != 0 && frame[0] == NODE_IDENTITY) {
        refusal = wattle_node_provision(config != NULL ? &config->storage : NULL, frame, frame_len);
    }
    wattle_outcome outcome = wattle_node_begin(node, config);
    status[0] = NODE_STATUS;
    memcpy(status + 2, node->id, NODE_ID_BYTES);
    if (outcome != WATTLE_OK) {
        status[1] = CABLE_DAMAGED;
        return outcome;
    }
    status[1] = node->id[0] | node->id[1] | node->id[2] ? CABLE_PROVISIONED : CABLE_BLANK;
    return refusal;
}

/* Erasing a sound journal could be cut with only an old record left, whose stages have been used. So it gets
 * new records without an identity, and these stay: they also outrank what a worn-out slot may keep. */
WATTLE_NOINLINE static int erase_identity(const wattle_node_config *config)
{
    wattle_journal journal;
    node_record *record = wattle_node_record(&journal);

    journal.storage = &config->storage;
    journal.heartbeat = &config->heartbeat;
    int result = wattle_node_load(record);
    if (result == WATTLE_ERR_STORE) {
        wattle_journal_clear(&journal);
        result = WATTLE_OK; /* the next load tells */
    } else if (result == WATTLE_OK && !journal.empty) {
        wattle_node_blank(record);
        record->flags = RECORD_PURGE;
        result = wattle_node_save_taken(record);
    }
    wattle_wipe_work(&journal, sizeof journal);
    return result;
}

int wattle_node_forget(wattle_node *node)
{
    const wattle_node_config *config = node->config;

    if (config == NULL) {
        return WATTLE_ERR_STORE;
    }
    wattle_wipe(node, offsetof(wattle_node, config));
    WATTLE_TRY(erase_identity(config));
    WATTLE_TRY(wattle_node_begin(node, config));
    return wattle_node_id(node) == 0 ? WATTLE_OK : WATTLE_ERR_STORE;
}
