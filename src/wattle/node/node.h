/* Public header. */
/* The node link: a sensor that may lose its RAM between any two calls sends readings and takes commands.
 * No call touches the radio: each turns a reading into a frame, or a frame into a command.
 * docs/how-it-works/protocol.md has the bytes.
 *
 *     wattle_node node;
 *     int rc = wattle_node_begin(&node, &config);
 *     rc = wattle_node_seal(&node, frame, sizeof frame, &frame_len, reading, sizeof reading);
 *
 * Any call may return WATTLE_ERR_STORE if the storage is damaged, fails or does not keep a write. After an
 * error every length that a call returns is 0. No callback may call the node that called it.
 */
#ifndef WATTLE_NODE_H
#define WATTLE_NODE_H

#include "../hpke/gateway_key.h"
#include "../storage/storage.h"
#include "slip.h"

#define WATTLE_NODE_OVERHEAD_BYTES       16 /* a reading's frame is this much longer than the reading */
#define WATTLE_NODE_REPLY_OVERHEAD_BYTES 24 /* and a command's than the command */
#define WATTLE_NODE_POLL_BYTES           20
#define WATTLE_NODE_MIN_FRAME_BYTES      32
#define WATTLE_NODE_MAX_FRAME_BYTES      4096
#define WATTLE_NODE_IDENTITY_BYTES       24
#define WATTLE_NODE_STATUS_BYTES         5
#define WATTLE_NODE_CODE_BYTES           10 /* "7K2M-X09Q" and its terminator */

/* To save a buffer, `reading` or `command` may point into `frame` itself, at these offsets. */
#define WATTLE_NODE_READING_OFFSET 8
#define WATTLE_NODE_COMMAND_OFFSET 16

/* The workspace of wattle_node_announce, from GATEWAY_KEY_WORK, which is the set's _STREAM_WORK. It is at
 * least enough to derive keys and to update the store. Nothing is kept in it between calls. */
#define WATTLE_NODE_WORK(stream_work) WATTLE_HPKE_MAX_(stream_work, WATTLE_HPKE_KDF_WORK + 512)

typedef struct {
    wattle_storage storage;
    const wattle_link_gateway *gateway; /* as `wattle header` writes it; NULL: neither joins nor renews */
    wattle_rng entropy;    /* gives 32 bytes to each join or renewal; without it they return WATTLE_ERR_RNG */
    wattle_sink heartbeat; /* called throughout long calls, to feed a watchdog. Result unused; may be NULL. */
    size_t frame_bytes;    /* the size of each frame of a join or a renewal: at least 32 */
} wattle_node_config;

/* Secret, and its members are private. It may lie in RAM that survives deep sleep.
 * Never copy one, or restore an older copy: it would use a nonce twice. */
typedef struct {
    uint8_t key[16]; /* of the current stage */
    uint8_t id[3];
    uint8_t counter[4];      /* of the next frame */
    uint8_t command[4];      /* the number of the last one accepted */
    uint8_t record_check[4]; /* of the journal's newest record */
    uint8_t state;
    uint8_t silence;
    uint8_t wait;         /* calls until the next piece is due */
    uint16_t piece;       /* its number */
    uint16_t checksum[2]; /* of all above */
    const wattle_node_config *config;
} wattle_node;

/* Write an identity from `wattle node add` to storage that has none. Then call wattle_node_begin.
 * NEVER use an identity twice, as firmware that contains one does at each upload: that repeats nonces.
 *
 * Returns WATTLE_OK, or, with nothing changed,
 *   WATTLE_ERR_SIZE   `len` is not WATTLE_NODE_IDENTITY_BYTES, or wattle_storage's sizes break its rules
 *   WATTLE_ERR_KEY    the identity is damaged, or of another version
 *   WATTLE_ERR_STORE  the storage already has an identity, or holds something else
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_provision(const wattle_storage *blank, const uint8_t *identity,
                                                       size_t len);

/* Call after each boot. It only reads, and blank storage is no error. `config` must outlive the node.
 * `node` need not be initialised. If it has survived a sleep intact, it carries on, which saves a write.
 * Returns WATTLE_ERR_SIZE if wattle_storage's sizes break its rules. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_begin(wattle_node *node, const wattle_node_config *config);

/* 0 until provisioned or joined. */
WATTLE_API uint32_t wattle_node_id(const wattle_node *node);

/* Turn a reading into a frame of len + WATTLE_NODE_OVERHEAD_BYTES. The first after a boot writes to storage.
 *
 * Returns WATTLE_OK, or
 *   WATTLE_ERR_SIZE   the frame would exceed `frame_cap` or WATTLE_NODE_MAX_FRAME_BYTES
 *   WATTLE_ERR_STORE  the node has no identity, or the storage fails
 *   WATTLE_ERR_LIMIT  the node has used its 16 million stages: it needs a new identity
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_seal(wattle_node *node, uint8_t *frame, size_t frame_cap,
                                                  size_t *frame_len, const uint8_t *reading, size_t len);

/* A frame of WATTLE_NODE_POLL_BYTES without a reading. It acknowledges the last command, and invites the
 * next. If an acknowledgement was due, it writes to storage. Results as above. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_poll(wattle_node *node, uint8_t *frame, size_t frame_cap,
                                                  size_t *frame_len);

/* Take a frame from the gateway. Each command is handed over at most once, and in order. A length of 0 means
 * a frame without a command, a repeat, or a reply that came too late.
 *
 * Returns WATTLE_OK, or, with nothing changed,
 *   WATTLE_ERR_DECRYPT  the frame is forged, damaged, padded, or for another node
 *   WATTLE_ERR_SIZE     the command is longer than `command_cap`; the gateway will send it again
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_open(wattle_node *node, uint8_t *command, size_t command_cap,
                                                  size_t *command_len, const uint8_t *frame,
                                                  size_t frame_len);

enum {
    WATTLE_NODE_DUE_POLL = 1,    /* a command awaits its acknowledgement */
    WATTLE_NODE_DUE_ANNOUNCE = 2 /* a join or a renewal is under way, or a long silence calls for one */
};

/* Which calls the node wants, as a sum of the above. It costs next to nothing. */
WATTLE_API unsigned wattle_node_due(const wattle_node *node);

/* Start to renew the session or, on a node without an identity, to join. Harmless if either is under way.
 * Noise of any quality will do for a renewal; joining needs a true random generator.
 * Returns WATTLE_ERR_KEY without a `gateway`, and WATTLE_ERR_RNG if `entropy` is missing or fails. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_renew(wattle_node *node);

/* The next piece of a join or a renewal, of `frame_bytes`. Length 0: none is due, because nothing is under
 * way or because 128 pieces have gone unanswered and the node is backing off. Each piece runs the KEM.
 *
 * Returns WATTLE_OK, an error of wattle_node_renew, or
 *   WATTLE_ERR_SIZE   `frame_bytes`, `frame_cap` or the workspace is wrong
 *   WATTLE_ERR_KEY    the gateway's key is malformed
 *   WATTLE_ERR_IO     the key's source failed
 *   WATTLE_ERR_FLASH  on AVR, the library's tables were linked beyond the first 64 KB of flash
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_announce(wattle_node *node, uint8_t *frame, size_t frame_cap,
                                                      size_t *frame_len, void *work, size_t work_len);

/* The same for as many pieces as fit in `frames_cap`, up to 64, from one run of the KEM. They lie one after
 * another, and `frames_len` is a multiple of `frame_bytes`. A node that is backing off gives one at most. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_announce_several(wattle_node *node, uint8_t *frames,
                                                              size_t frames_cap, size_t *frames_len,
                                                              void *work, size_t work_len);

/* The code by which the operator approves this node's join, as text.
 * Returns WATTLE_ERR_KEY, and empty text, unless a join is under way and has given a piece. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_join_code(wattle_node *node, char code[WATTLE_NODE_CODE_BYTES]);

/* Erase the identity for good, or clear damaged storage. The node can then be provisioned, or join. */
WATTLE_API WATTLE_MUST_CHECK int wattle_node_forget(wattle_node *node);

/* Provisioning by cable. Call it after wattle_node_begin, twice a second while wattle_node_id gives 0, and
 * for each frame that arrives. It always fills `status`: send that as a frame. `frame` is what has arrived,
 * or NULL; if it is an identity and the node has none, the node takes it: wipe it afterwards. The result is
 * wattle_node_provision's or _begin's.
 */
WATTLE_API int wattle_node_cable(wattle_node *node, uint8_t status[WATTLE_NODE_STATUS_BYTES],
                                 const uint8_t *frame, size_t frame_len);

#endif
