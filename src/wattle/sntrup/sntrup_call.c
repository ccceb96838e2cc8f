/* What all three operations need: their memory, heartbeats and the hash. */
#include "sntrup_call.h"

#include <string.h>

#include "../core/spills.h"
#include "../sym/sha512.h"

/* Hashed between two heartbeats: 110,000 cycles on AVR. */
#define HASH_PIECE (2 * WATTLE_SHA512_BLOCK_BYTES)

int wattle_sntrup_open(sntrup_call *call, const wattle_sntrup_set *set, wattle_size need, void *work,
                       size_t work_len)
{
    WATTLE_TRY(wattle_set_open(&call->set, set, sizeof *set, need, work, work_len));

    uint8_t *head_end = (uint8_t *)work + WATTLE_SNTRUP_HEAD_(call->set.p);
    call->head = work;
    call->scratch = head_end + (0 - (uintptr_t)head_end) % WATTLE_SNTRUP_ALIGN_;
    call->heartbeat = NULL;
    return WATTLE_OK;
}

void wattle_sntrup_close(const sntrup_call *call, wattle_size need)
{
    wattle_wipe_work(call->head, call->set.sizes.of[need]);
}

int wattle_sntrup_heartbeat(const sntrup_call *call)
{
    return call->heartbeat == NULL ? WATTLE_OK : wattle_heartbeat(call->heartbeat);
}

int wattle_sntrup_hash(const sntrup_call *call, uint8_t *out, uint8_t prefix, const uint8_t *digest,
                       const wattle_source *data)
{
    wattle_sha512_ctx *ctx = call->scratch;
    size_t piece = HASH_PIECE - 1;

    wattle_sha512_start(ctx);
    wattle_sha512_update(ctx, &prefix, 1);
    wattle_wipe(&prefix, 1); /* in decapsulation it tells whether the ciphertext was accepted */
    if (digest != NULL) {
        wattle_sha512_update(ctx, digest, SNTRUP_DIGEST_BYTES);
        piece -= SNTRUP_DIGEST_BYTES;
    }
    for (size_t at = 0; at < data->len; at += piece, piece = HASH_PIECE) {
        WATTLE_TRY(wattle_sntrup_heartbeat(call));
        WATTLE_TRY(wattle_sha512_read(ctx, data, at, piece < data->len - at ? piece : data->len - at));
    }
    wattle_sha512_finish(ctx);
    memcpy(out, ctx->state, SNTRUP_DIGEST_BYTES);
    return WATTLE_OK;
}

int wattle_sntrup_hash_bytes(const sntrup_call *call, uint8_t *out, uint8_t prefix, const uint8_t *digest,
                             const uint8_t *data, size_t len)
{
    const wattle_source source = {wattle_ram_read, data, len};

    return wattle_sntrup_hash(call, out, prefix, digest, &source);
}

int wattle_sntrup_hash_key(const sntrup_call *call, const wattle_source *pk)
{
    return wattle_sntrup_hash(call, call->head->key_digest, SNTRUP_HASH_KEY, NULL, pk);
}
