/* Public header. */
/* A sensor's side of the first link: readings go one way, to a gateway, over frames that may be lost,
 * repeated, reordered or forged. docs/reference/first-link.md has the bytes.
 *
 *     wattle_link link;
 *     wattle_link_init(&link, &config);
 *     int rc = wattle_link_send(&link, reading, sizeof reading, work, sizeof work);
 *
 * No callback may call the link that called it.
 */
#ifndef WATTLE_LINK_H
#define WATTLE_LINK_H

#include "../hpke/gateway_key.h"
#include "../node/slip.h"

#define WATTLE_LINK_MIN_FRAME_BYTES 32
#define WATTLE_LINK_MAX_FRAME_BYTES 4096
#define WATTLE_LINK_OVERHEAD_BYTES  26 /* a reading holds the frame size less this */
#define WATTLE_LINK_PSK_BYTES       32
#define WATTLE_LINK_SEED_BYTES      32
#define WATTLE_LINK_NEVER           0xffffu /* for repeat_every */

/* The workspace of every call below, from a set's _STREAM_WORK. Nothing is kept in it between calls.
 * The 64 bytes hold the store's header and HPKE's `info` during the key schedule. */
#define WATTLE_LINK_WORK(stream_work, frame_bytes)                                                           \
    (WATTLE_HPKE_MAX_(stream_work, WATTLE_HPKE_KDF_WORK + 64) + (frame_bytes))

/* A store with a ring of 2 to 255 records. A session writes to two of them, so more records last longer. */
#define WATTLE_STORE_BYTES(records) (42 + 39 * (records))

/* Memory that survives a power cut and can be rewritten byte by byte: EEPROM, FRAM, a file. When `write`
 * returns, the bytes must be durable, and `read` must give what the medium holds. A cut may leave any value
 * in the bytes being written, but must harm no others. */
typedef struct {
    int (*read)(void *ctx, uint8_t *out, size_t offset, size_t len);
    int (*write)(void *ctx, const uint8_t *data, size_t offset, size_t len);
    void *ctx;
    size_t len;
} wattle_store;

typedef struct {
    const wattle_link_gateway *gateway;
    wattle_store store;
    wattle_sink frames;    /* each write is one whole frame, or an empty heartbeat */
    size_t frame_bytes;    /* the longest frame that the channel carries; fixed during a session */
    uint16_t repeat_every; /* send `enc` again after this many readings; 0 means 16 */
    wattle_rng entropy;    /* asked for 32 bytes a session, of any quality; `fill` may be NULL */
} wattle_link_config;

/* Secret, and its members are private. Never copy or restore one: it would use a nonce twice. */
typedef struct {
    const wattle_link_config *config;
    uint32_t sequence; /* of the next reading */
    wattle_hpke hpke;
    uint16_t since_enc; /* readings since `enc` last left whole */
    uint8_t state;
    uint8_t address[6]; /* id and session, as in a frame */
    uint8_t coins[32];  /* the seed from which `enc` is made, each time */
} wattle_link;

/* Begin without a session, or forget the one there is. `config` must outlive the link. */
WATTLE_API void wattle_link_init(wattle_link *link, const wattle_link_config *config);

/* Send one reading, after starting a session or repeating `enc` if either is due.
 *
 * Returns WATTLE_OK, or
 *   WATTLE_ERR_SIZE   the reading is too long, or the frame size or the workspace is wrong; nothing was done
 *   WATTLE_ERR_STORE  the store is blank or damaged, failed, or did not keep a write; nothing was sent.
 *                     One that twice does not keep a write is marked as damaged, and never written again.
 *   WATTLE_ERR_LIMIT  the store has used its 2^24 - 2 sessions: provision the device again
 *   WATTLE_ERR_KEY    the gateway's key is malformed or missing
 *   WATTLE_ERR_RNG    `entropy` failed
 *   WATTLE_ERR_FLASH  as in base.h; nothing was done
 *   WATTLE_ERR_IO     `frames` or the key's source failed or is NULL; the session goes on
 */
WATTLE_API WATTLE_MUST_CHECK int wattle_link_send(wattle_link *link, const uint8_t *reading, size_t len,
                                                  void *work, size_t work_len);

/* Start a new session now, and send its `enc`. Results as above. */
WATTLE_API WATTLE_MUST_CHECK int wattle_link_start(wattle_link *link, void *work, size_t work_len);

/* Send the session's `enc` again now; without a session, start one. Results as above. */
WATTLE_API WATTLE_MUST_CHECK int wattle_link_repeat(wattle_link *link, void *work, size_t work_len);

/* Read a store's device id, which is 0 if the store is blank. WATTLE_ERR_STORE: it is damaged. */
WATTLE_API WATTLE_MUST_CHECK int wattle_store_id(const wattle_store *store, uint32_t *id);

/* Give a blank store its identity, and as many records as fit. `id` is 1 to 2^24 - 1. No two stores may
 * ever get the same seed, nor one store twice.
 * Returns WATTLE_ERR_SIZE for a bad id or too small a store, and WATTLE_ERR_STORE unless it was blank and
 * kept what was written. */
WATTLE_API WATTLE_MUST_CHECK int wattle_store_provision(const wattle_store *store, uint32_t id,
                                                        const uint8_t psk[WATTLE_LINK_PSK_BYTES],
                                                        const uint8_t seed[WATTLE_LINK_SEED_BYTES]);

/* For gateways: WATTLE_OK if `frame` is a fragment of `enc` whose MAC is right, else WATTLE_ERR_DECRYPT. */
WATTLE_API WATTLE_MUST_CHECK int wattle_link_check_fragment(const uint8_t psk[WATTLE_LINK_PSK_BYTES],
                                                            const uint8_t *frame, size_t len);

#endif
