/* The node's stored state: its ratchet, and how it is loaded and saved. docs/how-it-works/protocol.md has the
 * rules. */
#ifndef WATTLE_NODE_RECORD_H
#define WATTLE_NODE_RECORD_H

#include "../storage/journal.h"
#include "node_frames.h"

/* node_record.flags */
enum {
    RECORD_AHEAD = 0x01, /* once loaded: the record one take further on is already stored */
    RECORD_PURGE = 0x02,
    RECORD_CLAIMED = 0x04,
    RECORD_ACKNOWLEDGE = 0x08,
    RECORD_RENEWED = 0x10,
    RECORD_ANNOUNCING = 0x20,
    RECORD_ROOTED = 0x40
};

/* wattle_node.state */
enum {
    STATE_KEYED = 0x01,     /* `key` is that of the counter's stage, which is reserved */
    STATE_ANNOUNCED = 0x02, /* `piece` and `wait` are newer than the stored ones */
    STATE_AWAKE = FRAME_AWAKE,
    STATE_ACKNOWLEDGE = RECORD_ACKNOWLEDGE,
    STATE_RENEWED = RECORD_RENEWED,
    STATE_ANNOUNCING = RECORD_ANNOUNCING
};

/* A node whose session came from a renewal asks for a reply, and then renews, after so many frames without.
 */
#define SILENCE_TO_ASK   64
#define SILENCE_TO_RENEW 128

typedef struct WATTLE_MAY_ALIAS {
    uint8_t low[NODE_KEY_BYTES];
    uint8_t middle[NODE_KEY_BYTES];
    uint8_t id[NODE_ID_BYTES];
    uint8_t stage[NODE_STAGE_BYTES];
    uint8_t command[NODE_NUMBER_BYTES];
    uint8_t flags;
    uint8_t silence;
    uint8_t top[NODE_KEY_BYTES];
    uint8_t renewal_key[NODE_KEY_BYTES];
    /* Stored only with RECORD_ANNOUNCING: */
    uint8_t coins[NODE_KEY_BYTES];
    uint8_t root[NODE_KEY_BYTES];
    uint8_t address[NODE_ADDRESS_BYTES];
    uint8_t piece[2];
    uint8_t wait;
} node_record;

WATTLE_INLINE node_record *wattle_node_record(wattle_journal *journal)
{
    return (node_record *)(void *)journal->slot.record;
}

/* Every node_record lies in a journal. */
WATTLE_INLINE wattle_journal *wattle_node_journal(node_record *record)
{
    return (wattle_journal *)(void *)((uint8_t *)record - offsetof(wattle_journal, slot.record));
}

/* The stages whose first byte is 0xff are never used: they are room for leaps over spoilt slots. */
WATTLE_INLINE uint8_t wattle_node_exhausted(const node_record *record)
{
    return record->stage[0] == UINT8_MAX;
}

WATTLE_INLINE uint8_t wattle_node_has_id(const node_record *record)
{
    return record->id[0] | record->id[1] | record->id[2];
}

/* Only a node whose session came from a renewal counts its silence. */
WATTLE_INLINE uint8_t wattle_node_wants_to_announce(const wattle_node *node)
{
    if (!(node->state & STATE_ANNOUNCING) && node->silence < SILENCE_TO_RENEW) {
        return 0;
    }
    return node->config->gateway != NULL;
}

/* Make the record that of a node without an identity. */
void wattle_node_blank(node_record *record);

/* Add 1 to a stage. */
void wattle_node_count(uint8_t stage[NODE_STAGE_BYTES]);

/* Use up one stage. Its key goes to `key`, unless that is NULL. */
void wattle_node_take(node_record *record, uint8_t *key);

/* Use up the stages to the next multiple of 256. */
void wattle_node_leap(node_record *record);

/* Begin the session of record->root at the record's stage. A node without an identity takes `id`. */
void wattle_node_adopt(node_record *record, const uint8_t *id);

/* Read the state from the journal's storage. */
WATTLE_MUST_CHECK wattle_outcome wattle_node_load(node_record *record);

/* Store the state once, which will do for a change that may be lost. */
WATTLE_MUST_CHECK wattle_outcome wattle_node_append(node_record *record);

/* Store the state as a pair. The record is then one take further on. */
WATTLE_MUST_CHECK wattle_outcome wattle_node_save(node_record *record);

/* The same after exactly one take, or with RECORD_AHEAD cleared. It first purges, if that is due. */
WATTLE_MUST_CHECK wattle_outcome wattle_node_save_taken(node_record *record);

/* Load the state, run `operation` on it, bring the node into step with what is then stored, and wipe the
 * journal. The first form keeps that on the stack. */
typedef wattle_outcome wattle_node_operation(wattle_node *node, node_record *record, void *context);
wattle_outcome wattle_node_run(wattle_node *node, wattle_node_operation *operation, void *context);
wattle_outcome wattle_node_run_in(wattle_node *node, wattle_node_operation *operation, void *context,
                                  node_record *record);

/* Copy what the node keeps of its record. */
void wattle_node_follow(wattle_node *node, node_record *record);

/* Renew the node's checksum, and return the bits that changed, which are secret. It is quick, because it
 * follows every frame. */
uint16_t wattle_node_stamp(wattle_node *node);

#endif
