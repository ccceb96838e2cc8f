/* Every call of the first link. Before each, all of the link but `config` is arbitrary. */
#include "suite.h"
#include "wattle/link/fragment.h"
#include "wattle/sym/aead.h"
#include "wattle/sym/chacha20.h"
#include "wattle/sym/drbg.h"
#include "wattle/sym/siphash.h"
#include "world.h"

/* Models of the primitives. */

void wattle_aead_seal(uint8_t *ct, const uint8_t *msg, size_t len, const uint8_t *aad, size_t aad_len,
                      const uint8_t *key, const uint8_t *nonce)
{
    reads(msg, len);
    reads(aad, aad_len);
    reads(key, WATTLE_AEAD_KEY_BYTES);
    reads(nonce, WATTLE_AEAD_NONCE_BYTES);
    scrambles(ct, len + WATTLE_AEAD_TAG_BYTES);
}

void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out)
{
    reads(cipher->key, WATTLE_CHACHA20_KEY_BYTES);
    scrambles(&cipher->counter, sizeof cipher->counter);
    scrambles(out, sizeof *out);
}

void wattle_drbg_init(wattle_drbg *drbg, const uint8_t *seed)
{
    reads(seed, WATTLE_DRBG_SEED_BYTES);
    scrambles(drbg, sizeof *drbg);
}

int wattle_drbg_fill(void *drbg, uint8_t *out, size_t len)
{
    scrambles(drbg, sizeof(wattle_drbg));
    scrambles(out, len);
    return WATTLE_OK;
}

void wattle_siphash(uint8_t *out, const uint8_t *data, size_t len, const uint8_t *key)
{
    reads(data, len);
    reads(key, WATTLE_SIPHASH_KEY_BYTES);
    scrambles(out, WATTLE_SIPHASH_BYTES);
}

/* The calls. */

static wattle_link_config config;
static wattle_link link;
static uint8_t psk[WATTLE_LINK_PSK_BYTES], seed[WATTLE_LINK_SEED_BYTES];

static wattle_link *any_link(void)
{
    //@ assert config_survives: link.config == &config;
    scrambles(&link, sizeof link);
    link.config = &config;
    return &link;
}

void keep_invariant(void *sink_context)
{
    wattle_fragmenter *out = sink_context;
    size_t full = config.frame_bytes - FRAGMENT_MAC_BYTES;

    //@ assert FRAGMENT_HEADER_BYTES <= out->len <= full;
    reads(out->frame, FRAGMENT_HEADER_BYTES);
    out->len = any(FRAGMENT_HEADER_BYTES, full);
    scrambles(out->frame, config.frame_bytes);
}

static void send(size_t frame_bytes)
{
    size_t work_len = WATTLE_LINK_WORK(0, frame_bytes), most = frame_bytes - WATTLE_LINK_OVERHEAD_BYTES;
    uint8_t *work = malloc(work_len), *reading = buffer(most);

    config.frame_bytes = frame_bytes;
    (void)wattle_link_start(any_link(), NULL, any(0, work_len - 1));
    (void)wattle_link_start(any_link(), work, work_len);
    (void)wattle_link_send(any_link(), NULL, 0, work, work_len);
    (void)wattle_link_send(any_link(), reading, most, work, work_len);
    (void)wattle_link_send(any_link(), NULL, any(most + 1, SIZE_MAX), work, work_len);
    free(work);
    free(reading);
}

static void other_calls(void)
{
    uint32_t id;

    config.store.read = any_int() ? storage_read : NULL;
    config.store.write = any_int() ? storage_write : NULL;
    config.store.len = any(0, SIZE_MAX);
    config.frames.write = any_int() ? any_write : NULL;
    config.entropy.fill = any_int() ? any_fill : NULL;
    config.repeat_every = (uint16_t)any(0, UINT16_MAX);
    config.gateway = &any_gateway;
    (void)wattle_store_id(&config.store, &id);
    scrambles(&id, sizeof id);
    (void)wattle_store_provision(&config.store, id, psk, seed);
    wattle_link_init(&link, &config);
    send(31);
    send(32);
    send(4097);
    config.gateway = &gateway_without_kem;
    send(32);
    config.gateway = &gateway_without_kdf;
    send(32);
    config.gateway = NULL;
    send(32);
    (void)any_link();
}

int main(void)
{
    scrambles(psk, sizeof psk);
    scrambles(seed, sizeof seed);
    for (size_t i = 0; i < EDGE_COUNT; i++) {
        uint8_t *frame = buffer(edges[i]);

        (void)wattle_link_check_fragment(psk, frame, edges[i]);
        free(frame);
    }
    other_calls();
}
