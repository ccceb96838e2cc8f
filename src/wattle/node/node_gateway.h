/* Header for the Python package alone. */
/* The cryptography of the gateway's side, for the Python package. These calls keep no state. They are
 * exported, but are not part of the public interface. docs/how-it-works/protocol.md has the bytes. */
#ifndef WATTLE_NODE_GATEWAY_H
#define WATTLE_NODE_GATEWAY_H

#include "node.h"

#define WATTLE_NODE_MEMO_BYTES 20

/* out = F(key, label || index), where the index has one byte. */
WATTLE_API void wattle_node_gateway_derive(uint8_t out[16], const uint8_t key[16], unsigned label,
                                           unsigned index);

/* Open a reading or a poll into len - 16 bytes at `text`. Returns WATTLE_OK or WATTLE_ERR_DECRYPT.
 *
 * `memo` is NULL, or a secret note for this root alone that starts as zeros. It holds the stage last opened
 * and its key, so that the next frame takes a step or two instead of hundreds. Only success changes it. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_gateway_open(uint8_t *text, const uint8_t root[16],
                                                          uint8_t *memo, const uint8_t *frame, size_t len);

/* Seal a reply or a confirmation in place. `frame` has its 16-byte header, the command, and room for the tag;
 * `len` counts all three. The key follows from the header's counter. Returns WATTLE_OK or WATTLE_ERR_SIZE. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_gateway_reply(uint8_t *frame, size_t len,
                                                           const uint8_t root[16]);

/* WATTLE_OK if a piece's tag is right under `key`, else WATTLE_ERR_DECRYPT. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_gateway_check_piece(const uint8_t key[16], const uint8_t *frame,
                                                                 size_t len);

/* Decode `count` whole pieces of `piece_len` bytes each, which lie one after another, into
 * count * (piece_len - 16) bytes of message. Returns WATTLE_ERR_SIZE if two have the same x. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_gateway_decode(uint8_t *message, const uint8_t *pieces,
                                                            size_t count, size_t piece_len);

/* Ascon-AEAD128 without associated data, for secrets in the database. `wrapped` has 16 bytes more than
 * `text`, and `len` is the input's. After WATTLE_ERR_DECRYPT, `text` holds no plaintext. */
WATTLE_API void wattle_node_gateway_wrap(uint8_t *wrapped, const uint8_t key[16], const uint8_t nonce[16],
                                         const uint8_t *text, size_t len);
WATTLE_API WATTLE_MUST_CHECK int wattle_node_gateway_unwrap(uint8_t *text, const uint8_t key[16],
                                                            const uint8_t nonce[16], const uint8_t *wrapped,
                                                            size_t len);

#endif
