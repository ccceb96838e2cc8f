#include "node_gateway.h"

#include <string.h>

#include "../core/spills.h"
#include "node_frames.h"

/* A memo: whether it holds anything, a stage, and that stage's key. */
enum { MEMO_FILLED = 0, MEMO_STAGE = 1, MEMO_KEY = MEMO_STAGE + NODE_STAGE_BYTES };

WATTLE_STATIC_ASSERT(memo_fits, MEMO_KEY + NODE_KEY_BYTES == WATTLE_NODE_MEMO_BYTES);

void wattle_node_gateway_derive(uint8_t out[16], const uint8_t key[16], unsigned label, unsigned index)
{
    const uint8_t nonce[] = {(uint8_t)label, (uint8_t)index};

    wattle_node_derive(out, key, nonce, sizeof nonce);
    wattle_wipe_spills(WATTLE_SCALAR_SPILLS);
}

/* key = F(key, label), `times` over. */
WATTLE_OWN_FRAME static void walk(uint8_t *key, uint8_t label, unsigned times)
{
    wattle_ascon ascon;

    for (; times != 0; times--) {
        memset(wattle_ascon_nonce(&ascon), 0, WATTLE_ASCON_NONCE_BYTES);
        wattle_ascon_nonce(&ascon)[0] = label;
        wattle_ascon_derive(&ascon, key, key);
    }
    wattle_wipe(&ascon, sizeof ascon);
}

static void find_stage_key(uint8_t *key, const uint8_t *root, const uint8_t *memo, const uint8_t *stage)
{
    if (memo != NULL && memo[MEMO_FILLED] && memo[MEMO_STAGE] == stage[0] &&
        memo[MEMO_STAGE + 1] == stage[1] && memo[MEMO_STAGE + 2] <= stage[2]) {
        memcpy(key, memo + MEMO_KEY, NODE_KEY_BYTES);
        walk(key, LABEL_NEXT, (unsigned)(stage[2] - memo[MEMO_STAGE + 2]));
        return;
    }
    memcpy(key, root, NODE_KEY_BYTES);
    for (uint8_t level = 0; level < NODE_STAGE_BYTES; level++) {
        walk(key, LABEL_DOWN, level != 0);
        walk(key, LABEL_NEXT, stage[level]);
    }
}

int wattle_node_gateway_open(uint8_t *text, const uint8_t root[16], uint8_t *memo, const uint8_t *frame,
                             size_t len)
{
    uint8_t key[NODE_KEY_BYTES];

    if (!wattle_node_fits(len, WATTLE_NODE_OVERHEAD_BYTES) ||
        (frame[0] & ~(FRAME_POLL | FRAME_ASK | FRAME_AWAKE)) != NODE_READING) {
        return WATTLE_ERR_DECRYPT;
    }
    len -= WATTLE_NODE_OVERHEAD_BYTES;
    find_stage_key(key, root, memo, frame + READING_STAGE);
    uint8_t authentic = wattle_node_cipher(frame, key, text, len, NODE_HEADER_BYTES | CIPHER_CHECK);
    if (!authentic) {
        wattle_wipe(text, len);
    } else if (memo != NULL) {
        memo[MEMO_FILLED] = 1;
        memcpy(memo + MEMO_STAGE, frame + READING_STAGE, NODE_STAGE_BYTES);
        memcpy(memo + MEMO_KEY, key, sizeof key);
    }
    wattle_wipe(key, sizeof key);
    wattle_wipe_spills(WATTLE_SCALAR_SPILLS);
    return authentic ? WATTLE_OK : WATTLE_ERR_DECRYPT;
}

int wattle_node_gateway_reply(uint8_t *frame, size_t len, const uint8_t root[16])
{
    uint8_t key[NODE_KEY_BYTES];

    if (!wattle_node_fits(len, WATTLE_NODE_REPLY_OVERHEAD_BYTES)) {
        return WATTLE_ERR_SIZE;
    }
    wattle_node_reply_key(key, root, frame[REPLY_COUNTER]);
    (void)wattle_node_cipher(frame, key, frame + REPLY_HEADER_BYTES, len - WATTLE_NODE_REPLY_OVERHEAD_BYTES,
                             REPLY_HEADER_BYTES);
    wattle_wipe_work(key, sizeof key);
    return WATTLE_OK;
}

int wattle_node_gateway_check_piece(const uint8_t key[16], const uint8_t *frame, size_t len)
{
    if (!wattle_node_fits(len, WATTLE_NODE_MIN_FRAME_BYTES)) {
        return WATTLE_ERR_DECRYPT;
    }
    uint8_t authentic = wattle_node_cipher(frame, key, NULL, len - WATTLE_NODE_OVERHEAD_BYTES,
                                           NODE_HEADER_BYTES | CIPHER_IN_CLEAR | CIPHER_CHECK);
    wattle_wipe_spills(WATTLE_SCALAR_SPILLS);
    return authentic ? WATTLE_OK : WATTLE_ERR_DECRYPT;
}

/* Secrets in the database. */

static void start(wattle_ascon *ascon, const uint8_t *key, const uint8_t *nonce)
{
    memcpy(wattle_ascon_nonce(ascon), nonce, WATTLE_ASCON_NONCE_BYTES);
    wattle_ascon_start(ascon, key);
}

void wattle_node_gateway_wrap(uint8_t *wrapped, const uint8_t key[16], const uint8_t nonce[16],
                              const uint8_t *text, size_t len)
{
    wattle_ascon ascon;

    start(&ascon, key, nonce);
    wattle_ascon_encrypt(&ascon, wrapped, text, len);
    memcpy(wrapped + len, wattle_ascon_tag(&ascon), WATTLE_ASCON_TAG_BYTES);
    wattle_wipe_work(&ascon, sizeof ascon);
}

int wattle_node_gateway_unwrap(uint8_t *text, const uint8_t key[16], const uint8_t nonce[16],
                               const uint8_t *wrapped, size_t len)
{
    wattle_ascon ascon;

    if (len < WATTLE_ASCON_TAG_BYTES) {
        return WATTLE_ERR_DECRYPT;
    }
    len -= WATTLE_ASCON_TAG_BYTES;
    start(&ascon, key, nonce);
    wattle_ascon_decrypt(&ascon, text, wrapped, len);
    uint8_t authentic = wattle_node_same(wrapped + len, wattle_ascon_tag(&ascon), WATTLE_ASCON_TAG_BYTES);
    if (!authentic) {
        wattle_wipe(text, len);
    }
    wattle_wipe_work(&ascon, sizeof ascon);
    return authentic ? WATTLE_OK : WATTLE_ERR_DECRYPT;
}
