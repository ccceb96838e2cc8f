/* The link's sender. Fragments are built at the end of the workspace, and the rest serves one step at a time.
 * The steps are not inlined, so that none holds its locals while the KEM has the stack. */
#include "../core/bytes.h"
#include "../core/callback.h"
#include "../core/ct.h"
#include "../core/rom.h"
#include "../core/spills.h"
#include "../hpke/suite.h"
#include "../sym/chacha20.h"
#include "fragment.h"
#include "store.h"

/* wattle_link.state: what must happen before the next reading. */
enum { NEEDS_SESSION = 0, NEEDS_ENC, READY };

#define LABEL_BYTES          12
#define DEFAULT_REPEAT_EVERY 16

typedef struct {
    const uint8_t *key;
    size_t offset;
} coin_stream;

/* The workspace during the key schedule. */
typedef struct WATTLE_MAY_ALIAS {
    uint8_t kdf[WATTLE_HPKE_KDF_WORK];
    wattle_store_header header;
    uint8_t info[LABEL_BYTES + LINK_ADDRESS_BYTES];
} schedule_scratch;

#define OWN_WORK WATTLE_LINK_WORK(0, 0)

WATTLE_STATIC_ASSERT(scratch_fits,
                     sizeof(schedule_scratch) <= OWN_WORK && sizeof(wattle_store_scratch) <= OWN_WORK);

void wattle_link_init(wattle_link *link, const wattle_link_config *config)
{
    wattle_wipe(link, sizeof *link);
    link->config = config;
}

WATTLE_NOINLINE static int check_call(const wattle_link_config *config, const void *work, size_t work_len)
{
    const wattle_link_gateway *gateway = config->gateway;
    size_t frame_bytes = config->frame_bytes;

    if (frame_bytes < WATTLE_LINK_MIN_FRAME_BYTES || frame_bytes > WATTLE_LINK_MAX_FRAME_BYTES ||
        work_len < frame_bytes) {
        return WATTLE_ERR_SIZE;
    }
    if (gateway == NULL || gateway->kem == NULL || gateway->kdf == NULL) {
        return WATTLE_ERR_KEY;
    }
    if (config->frames.write == NULL || gateway->public_key.read == NULL) { /* before a session is spent */
        return WATTLE_ERR_IO;
    }
    return wattle_hpke_check_sender_work(gateway->kem, OWN_WORK, work, work_len - frame_bytes);
}

WATTLE_NOINLINE static int begin_session(wattle_link *link, void *work)
{
    wattle_link_init(link, link->config);
    int result = wattle_store_advance(link, work);
    wattle_wipe_work(work, sizeof(wattle_store_scratch));
    if (result == WATTLE_OK) {
        link->state = NEEDS_ENC;
    }
    return result;
}

/* A generator that gives ChaCha20's stream under a zero nonce. Unlike wattle_drbg's, its bytes do not depend
 * on how they are asked for, which may differ with the workspace from one pass to the next. */
static int draw_coins(void *stream, uint8_t *out, size_t len)
{
    coin_stream *coins = stream;
    wattle_chacha20 cipher = {coins->key, (uint32_t)(coins->offset / WATTLE_CHACHA20_BLOCK_BYTES), {0}};
    wattle_chacha20_buffer block;

    //@ loop assigns i, coins->offset, cipher.counter, block.bytes[..], out[0 .. len - 1];
    for (size_t i = 0; i < len; i++) {
        size_t at = coins->offset++ % sizeof block;

        if (i == 0 || at == 0) {
            wattle_chacha20_block(&cipher, &block);
        }
        out[i] = block.bytes[at];
    }
    wattle_wipe(&block, sizeof block);
    return WATTLE_OK;
}

/* Read the store's header. If it has been provisioned anew, the session belongs to nobody. */
static int open_store(wattle_link *link, wattle_store_header *header)
{
    WATTLE_TRY(wattle_store_open(&link->config->store, header));
    if (memcmp(header->id, link->address, LINK_ID_BYTES) != 0) {
        link->state = NEEDS_SESSION;
        return WATTLE_ERR_STORE;
    }
    return WATTLE_OK;
}

WATTLE_NOINLINE static int load_mac_key(wattle_link *link, wattle_fragmenter *out,
                                        wattle_store_header *header)
{
    int result = open_store(link, header);

    if (result == WATTLE_OK) {
        wattle_fragment_key(out->mac_key, header->psk);
    }
    wattle_wipe(header, sizeof *header);
    return result;
}

WATTLE_NOINLINE static int schedule(wattle_link *link, schedule_scratch *scratch)
{
    static const uint8_t label[LABEL_BYTES] WATTLE_FLASH(link_label) = {
        'w', 'a', 't', 't', 'l', 'e', '-', 'l', 'i', 'n', 'k', LINK_VERSION};
    const wattle_hpke_inputs inputs = {scratch->info,         sizeof scratch->info, scratch->header.psk,
                                       WATTLE_LINK_PSK_BYTES, link->address,        LINK_ID_BYTES};
    int result = open_store(link, &scratch->header);

    if (result == WATTLE_OK) {
        wattle_rom_copy(scratch->info, label, LABEL_BYTES);
        memcpy(scratch->info + LABEL_BYTES, link->address, LINK_ADDRESS_BYTES);
        result =
            wattle_hpke_schedule_with_heartbeat(link->config->gateway->kdf, &link->hpke, NULL, &inputs,
                                                &link->config->frames, scratch->kdf, sizeof scratch->kdf);
    }
    wattle_wipe(scratch, sizeof *scratch);
    return result;
}

/* Send `enc`, for the first time or again. The same coins give the same `enc` and the same key, so the
 * secret can take the key's place meanwhile. Only link->sequence says which nonces are spent. */
static int announce(wattle_link *link, void *work, size_t work_len)
{
    const wattle_link_gateway *gateway = link->config->gateway;
    size_t kem_len = work_len - link->config->frame_bytes;
    wattle_fragmenter fragments;
    coin_stream coins = {link->coins, 0};
    const wattle_sink enc = {wattle_fragment_write, &fragments};
    const wattle_rng rng = {draw_coins, &coins};

    link->state = NEEDS_ENC;
    wattle_fragment_begin(&fragments, link, (uint8_t *)work + kem_len);
    WATTLE_TRY(load_mac_key(link, &fragments, work));
    int result =
        wattle_hpke_encap(gateway->kem, &link->hpke, &enc, &gateway->public_key, &rng, work, kem_len);
    if (result == WATTLE_OK) {
        result = wattle_fragment_flush(&fragments);
    }
    wattle_wipe(&fragments, sizeof fragments);
    WATTLE_TRY(result);
    WATTLE_TRY(schedule(link, work));
    link->since_enc = 0;
    link->state = READY;
    return WATTLE_OK;
}

WATTLE_NOINLINE static int seal(wattle_link *link, const uint8_t *reading, size_t len, uint8_t *frame)
{
    frame[0] = FRAME_READING;
    memcpy(frame + 1, link->address, LINK_ADDRESS_BYTES);
    wattle_store32_be(link->hpke.seq + 4, link->sequence);
    memcpy(frame + READING_SEQUENCE, link->hpke.seq + 5, READING_HEADER_BYTES - READING_SEQUENCE);
    if (++link->sequence == LINK_COUNTER_LIMIT) {
        link->state = NEEDS_SESSION;
    }
    link->since_enc += link->since_enc < WATTLE_LINK_NEVER - 1;
    WATTLE_TRY(wattle_hpke_seal(&link->hpke, frame + READING_HEADER_BYTES, len + WATTLE_HPKE_TAG_BYTES,
                                reading, len, frame, READING_HEADER_BYTES));
    len += WATTLE_LINK_OVERHEAD_BYTES;
    WATTLE_DECLASSIFY(frame, len); /* it goes on the air */
    return wattle_write(&link->config->frames, frame, len);
}

int wattle_link_repeat(wattle_link *link, void *work, size_t work_len)
{
    WATTLE_TRY(check_call(link->config, work, work_len));
    if (link->state == NEEDS_SESSION) {
        WATTLE_TRY(begin_session(link, work));
    }
    return announce(link, work, work_len);
}

int wattle_link_start(wattle_link *link, void *work, size_t work_len)
{
    WATTLE_TRY(check_call(link->config, work, work_len));
    link->state = NEEDS_SESSION;
    return wattle_link_repeat(link, work, work_len);
}

int wattle_link_send(wattle_link *link, const uint8_t *reading, size_t len, void *work, size_t work_len)
{
    const wattle_link_config *config = link->config;

    WATTLE_TRY(check_call(config, work, work_len));
    if (len > config->frame_bytes - WATTLE_LINK_OVERHEAD_BYTES) {
        return WATTLE_ERR_SIZE;
    }
    if (link->state != READY ||
        link->since_enc >= (config->repeat_every != 0 ? config->repeat_every : DEFAULT_REPEAT_EVERY)) {
        WATTLE_TRY(wattle_link_repeat(link, work, work_len));
    }
    return seal(link, reading, len, (uint8_t *)work + 2); /* which aligns the ciphertext */
}
