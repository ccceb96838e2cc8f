/* The layout of the node link's frames, as docs/how-it-works/protocol.md gives it, and how they are sealed.
 */
#ifndef WATTLE_NODE_FRAMES_H
#define WATTLE_NODE_FRAMES_H

#include "../sym/ascon.h"
#include "node.h"
#include "node_cipher_steps.h"

/* A frame's first byte. A reading's has the flags below, and a piece's the top four bits of its number. */
enum {
    NODE_READING = 0x80,
    NODE_RENEWAL_PIECE = 0x90,
    NODE_JOIN_PIECE = 0xa0,
    NODE_REPLY = 0xb0,
    NODE_CONFIRMATION = 0xb1,
    NODE_STATUS = 0xb8,
    NODE_IDENTITY = 0xb9
};
enum { FRAME_POLL = 0x01, FRAME_ASK = 0x02, FRAME_AWAKE = 0x04 };

/* The first byte of a nonce from which a key is derived. */
enum {
    LABEL_NEXT,
    LABEL_DOWN,
    LABEL_RENEWAL,
    LABEL_PSK,
    LABEL_GREETING,
    LABEL_CODE,
    LABEL_COINS,
    LABEL_HANDLE,
    LABEL_MIX
};

#define NODE_KEY_BYTES     16
#define NODE_TAG_BYTES     8
#define NODE_ID_BYTES      3
#define NODE_STAGE_BYTES   3
#define NODE_ADDRESS_BYTES 6 /* id and stage, or a join's handle; from a frame's second byte */
#define NODE_NUMBER_BYTES  4 /* of a command */

#define NODE_HEADER_BYTES WATTLE_NODE_READING_OFFSET /* of a reading, a poll or a piece */
#define READING_STAGE     4
#define PIECE_NUMBER      7

#define REPLY_HEADER_BYTES WATTLE_NODE_COMMAND_OFFSET
#define REPLY_COUNTER      1
#define REPLY_NUMBER       12
#define CONFIRMATION_ID    13

/* Whether a frame of `len` bytes is neither shorter than `least` nor too long. */
WATTLE_INLINE uint8_t wattle_node_fits(size_t len, size_t least)
{
    return len >= least && len <= WATTLE_NODE_MAX_FRAME_BYTES;
}

/* Kernel: out = F(key, the `len` bytes at `nonce`). `out` may be `key`. */
void wattle_node_derive(uint8_t *out, const uint8_t *key, const uint8_t *nonce, uint8_t len);

/* out = F(key, label). */
void wattle_node_step(uint8_t *out, const uint8_t *key, uint8_t label);

/* key = F(key, NEXT). */
void wattle_node_advance(uint8_t *key);

/* The reply key of the stages whose first byte is `top_digit`. */
void wattle_node_reply_key(uint8_t *out, const uint8_t *root, uint8_t top_digit);

/* Kernel: seal or open a frame whose body has `len` bytes. `how` is its header's length and CIPHER_ bits.
 *
 * Sealing encrypts `text`, which may be the body itself, and writes the tag. With CIPHER_CHECK it returns
 * whether the tag is right; `text` then receives the plaintext in any case, unless it is NULL. */
uint8_t wattle_node_cipher(const uint8_t *frame, const uint8_t *key, const uint8_t *text, size_t len,
                           uint8_t how);

/* Whether two byte strings are equal. They may be secret; the answer is released. */
uint8_t wattle_node_same(const void *a, const void *b, uint8_t len);

/* a * x in GF(256). The time depends on x, which is public. */
uint8_t wattle_node_multiply(uint8_t a, uint8_t x);

#endif
