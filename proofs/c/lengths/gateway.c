/* The gateway's side of the node link, and writing to a serial line. */
#include "cipher.h"
#include "wattle/node/node_gateway.h"

/*@ requires writable(key, NODE_KEY_BYTES) && readable(root, NODE_KEY_BYTES);
    requires (memo == \null || readable(memo, WATTLE_NODE_MEMO_BYTES)) && readable(stage, NODE_STAGE_BYTES);
    assigns key[0 .. NODE_KEY_BYTES - 1]; */
static void find_stage_key(uint8_t *key, const uint8_t *root, const uint8_t *memo, const uint8_t *stage);

/* The claims. */

/*@ requires readable(frame, len) && writable(text, len - WATTLE_NODE_OVERHEAD_BYTES) && readable(root, 16);
    requires memo == \null || writable(memo, WATTLE_NODE_MEMO_BYTES);
    requires \separated(memo + (0 .. WATTLE_NODE_MEMO_BYTES - 1), frame + (0 .. len - 1)); */
int wattle_node_gateway_open(uint8_t *text, const uint8_t root[16], uint8_t *memo, const uint8_t *frame,
                             size_t len);

//@ requires writable(frame, len) && readable(root, 16);
int wattle_node_gateway_reply(uint8_t *frame, size_t len, const uint8_t root[16]);

//@ requires readable(key, 16) && readable(frame, len);
int wattle_node_gateway_check_piece(const uint8_t key[16], const uint8_t *frame, size_t len);

/*@ requires writable(wrapped, len + WATTLE_ASCON_TAG_BYTES) && readable(text, len);
    requires readable(key, 16) && readable(nonce, 16); */
void wattle_node_gateway_wrap(uint8_t *wrapped, const uint8_t key[16], const uint8_t nonce[16],
                              const uint8_t *text, size_t len);

/*@ requires writable(text, len - WATTLE_ASCON_TAG_BYTES) && readable(wrapped, len);
    requires readable(key, 16) && readable(nonce, 16); */
int wattle_node_gateway_unwrap(uint8_t *text, const uint8_t key[16], const uint8_t nonce[16],
                               const uint8_t *wrapped, size_t len);

//@ requires readable(frame, len);
int wattle_slip_write(void *sink, const uint8_t *frame, size_t len);

#include "wattle/node/node_gateway.c"
#include "wattle/node/slip.c"
