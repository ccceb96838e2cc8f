/* Readings, polls and replies. */
#include "cipher.h"
#include "wattle/node/node_record.h"

/* wattle_node_run, without the storage: it runs the operation on any record, or fails. */

static node_record any_record;

//@ assigns any_record;
int loads(void);

/*@ requires \valid(node);
    assigns *node;
    ensures \result == outcome; */
wattle_outcome follows(wattle_node *node, wattle_outcome outcome);

#define wattle_node_run(node, operation, context)                                                            \
    follows(node, loads() ? operation(node, &any_record, context) : WATTLE_ERR_STORE)

/*@ requires \valid(node) && writable(frame, NODE_HEADER_BYTES);
    assigns *node, frame[0 .. NODE_HEADER_BYTES - 1]; */
static wattle_outcome begin_frame(wattle_node *node, uint8_t *frame, uint8_t type);

/*@ requires \valid(node);
    assigns *node; */
static void end_stage(wattle_node *node);

/*@ requires \valid(node);
    assigns *node; */
uint16_t wattle_node_stamp(wattle_node *node);

/*@ requires \valid(node) && \valid_read(record);
    assigns *node; */
static void start_afresh(wattle_node *node, const node_record *record);

/*@ requires \valid_read(node) && readable(frame, REPLY_HEADER_BYTES);
    assigns \nothing; */
static uint8_t answers_recent_frame(const wattle_node *node, const uint8_t *frame);

/*@ requires \valid(record) && readable(id, NODE_ID_BYTES);
    assigns *record; */
void wattle_node_adopt(node_record *record, const uint8_t *id);

/*@ requires \valid(record);
    assigns *record; */
wattle_outcome wattle_node_save(node_record *record);

/*@ requires readable(a, JOURNAL_NUMBER_BYTES) && readable(b, JOURNAL_NUMBER_BYTES);
    assigns \nothing; */
uint8_t wattle_journal_above(const uint8_t *a, const uint8_t *b);

/*@ requires writable(to, JOURNAL_NUMBER_BYTES) && readable(from, JOURNAL_NUMBER_BYTES);
    assigns to[0 .. JOURNAL_NUMBER_BYTES - 1]; */
void wattle_journal_copy(uint8_t *to, const uint8_t *from);

/* The claims. */

/*@ requires \valid(node) && writable(frame, frame_cap) && \valid(frame_len) && readable(reading, len);
    requires \separated(frame_len, node);
    ensures *frame_len <= frame_cap; */
int wattle_node_seal(wattle_node *node, uint8_t *frame, size_t frame_cap, size_t *frame_len,
                     const uint8_t *reading, size_t len);

//@ requires \valid(node) && writable(frame, frame_cap) && \valid(frame_len) && \separated(frame_len, node);
int wattle_node_poll(wattle_node *node, uint8_t *frame, size_t frame_cap, size_t *frame_len);

/*@ requires \valid(node) && writable(command, command_cap) && \valid(command_len);
    requires readable(frame, frame_len);
    ensures *command_len <= command_cap; */
int wattle_node_open(wattle_node *node, uint8_t *command, size_t command_cap, size_t *command_len,
                     const uint8_t *frame, size_t frame_len);

#include "wattle/node/node.c"

/* Their type `reply` is private to the file. */

/*@ predicate is_reply(reply *in) =
      \valid(in) && readable(in->frame, in->len + WATTLE_NODE_REPLY_OVERHEAD_BYTES) &&
      writable(in->command, in->command_cap) && in->command_len <= in->command_cap; */

/*@ requires \valid(node) && \valid(record) && is_reply(in);
    assigns *node, *record; */
static wattle_outcome confirm(wattle_node *node, node_record *record, const reply *in);

/*@ requires \valid(record) && is_reply(in);
    assigns *record, in->command_len, in->command[0 .. in->command_cap - 1];
    ensures in->command_len <= in->command_cap; */
static wattle_outcome take_command(node_record *record, reply *in);
