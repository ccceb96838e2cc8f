/* The node link's cipher, down to Ascon's `duplex`, which has a proof of its own. */
#include "bytes.h"
#include "wattle/node/node_frames.h"

/*@ requires \valid(ascon) && 1 <= first <= 2;
    assigns ascon->state.bytes[0 .. WATTLE_ASCON_STATE_BYTES - 1]; */
static void permute_under_key(wattle_ascon *ascon, uint8_t first);

/*@ requires \valid(ascon) && readable(key, WATTLE_ASCON_KEY_BYTES);
    assigns *ascon; */
void wattle_ascon_start(wattle_ascon *ascon, const uint8_t key[WATTLE_ASCON_KEY_BYTES]);

/*@ requires readable((uint8_t *)a, len) && readable((uint8_t *)b, len) && len <= WATTLE_ASCON_TAG_BYTES;
    assigns \nothing; */
uint8_t wattle_node_same(const void *a, const void *b, uint8_t len);

/*@ requires writable(out, NODE_KEY_BYTES) && readable(key, NODE_KEY_BYTES) && readable(nonce, len);
    requires len <= WATTLE_ASCON_NONCE_BYTES;
    assigns out[0 .. NODE_KEY_BYTES - 1]; */
void wattle_node_derive(uint8_t *out, const uint8_t *key, const uint8_t *nonce, uint8_t len);

/*@ requires writable(out, NODE_KEY_BYTES) && readable(root, NODE_KEY_BYTES);
    assigns out[0 .. NODE_KEY_BYTES - 1]; */
void wattle_node_reply_key(uint8_t *out, const uint8_t *root, uint8_t top_digit);

/* Its contract is in ascon.c. */
static void duplex(wattle_ascon *ascon, uint8_t *out, const uint8_t *in, size_t len, uint8_t decrypting);

//@ assigns \nothing;
uint8_t wattle_node_multiply(uint8_t a, uint8_t x);

/* The claims. */

/*@ requires \valid(ascon) && readable(aad, len);
    assigns *ascon; */
void wattle_ascon_absorb(wattle_ascon *ascon, const uint8_t *aad, size_t len);

/*@ requires \valid(ascon) && readable(in, len) && (out == \null || writable(out, len));
    assigns *ascon, out[0 .. len - 1]; */
static void process_message(wattle_ascon *ascon, uint8_t *out, const uint8_t *in, size_t len,
                            uint8_t decrypting);

/*@ requires readable(key, NODE_KEY_BYTES) && 0 <= (how & CIPHER_HEADER) <= WATTLE_ASCON_NONCE_BYTES;
    requires readable(frame, (how & CIPHER_HEADER) + len + NODE_TAG_BYTES);
    requires (how & CIPHER_CHECK) == 0 ==> writable(frame, (how & CIPHER_HEADER) + len + NODE_TAG_BYTES);
    requires (how & CIPHER_CHECK) == 0 && (how & CIPHER_IN_CLEAR) == 0 ==> readable(text, len);
    requires (how & CIPHER_CHECK) != 0 ==> text == \null || writable(text, len);
    assigns frame[0 .. ((how & CIPHER_CHECK) == 0 ? (how & CIPHER_HEADER) + len + NODE_TAG_BYTES : 0) - 1];
    assigns text[0 .. ((how & CIPHER_CHECK) != 0 ? len : 0) - 1]; */
uint8_t wattle_node_cipher(const uint8_t *frame, const uint8_t *key, const uint8_t *text, size_t len,
                           uint8_t how);

#include "wattle/sym/ascon.c" /* before its callers, or it is not inlined */

#include "wattle/node/node_frames.c"
