#include "mlkem_hash.h"

#include "../core/prepared.h"
#include "mlkem_vector.h"

void wattle_mlkem_hash_g(wattle_mlkem_work *w, uint8_t *first, const uint8_t *tail, uint8_t tail_len)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);

    wattle_keccak_init(sponge, WATTLE_SHA3_512_RATE);
    wattle_keccak_absorb(sponge, w->message, MLKEM_SEED_BYTES);
    wattle_keccak_absorb(sponge, tail, tail_len);
    wattle_keccak_finish(sponge, WATTLE_SHA3_SUFFIX);
    wattle_keccak_squeeze(sponge, first, MLKEM_SEED_BYTES);
    wattle_keccak_squeeze(sponge, w->seed, MLKEM_SEED_BYTES);
}

#if WATTLE_NEEDS_TWIN(wattle_mlkem_hash_key)
void WATTLE_TWIN(wattle_mlkem_hash_key)(wattle_mlkem_work *w, uint8_t *digest, uint8_t check_modulus)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);
    size_t at = w->key_at;

    wattle_keccak_init(sponge, WATTLE_SHA3_256_RATE);
    for (uint8_t left = (uint8_t)(2 * w->shape.k); left != 0; left--, at += MLKEM_PIECE_BYTES) {
        wattle_mlkem_heartbeat(w);
        const uint8_t *piece = wattle_mlkem_fetch(w, w->key, wattle_mlkem_buffer(w), at, MLKEM_PIECE_BYTES);
        if (check_modulus && !wattle_mlkem_is_reduced(piece, MLKEM_PIECE_BYTES)) {
            wattle_mlkem_note(w, WATTLE_ERR_KEY);
        }
        wattle_keccak_absorb(sponge, piece, MLKEM_PIECE_BYTES);
    }
    wattle_mlkem_heartbeat(w);
    wattle_mlkem_read_seed(w, digest, at); /* rho */
    wattle_keccak_absorb(sponge, digest, MLKEM_SEED_BYTES);
    wattle_keccak_finish(sponge, WATTLE_SHA3_SUFFIX);
    wattle_keccak_squeeze(sponge, digest, MLKEM_SEED_BYTES);
}
#endif

size_t wattle_mlkem_z_at(const wattle_mlkem_work *w)
{
    return w->key->len - MLKEM_SEED_BYTES -
           (wattle_mlkem_prepared_id(w) ? WATTLE_PREPARED_CHECKSUM_BYTES : 0);
}

#if WATTLE_NEEDS_TWIN(wattle_mlkem_hash_rejection)
const uint8_t *WATTLE_TWIN(wattle_mlkem_hash_rejection)(wattle_mlkem_work *w, const wattle_source *ct)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);

    /* A piece completes a block, so each is one permutation. */
    wattle_keccak_init(sponge, WATTLE_SHAKE256_RATE);
    wattle_mlkem_read_seed(w, sponge->state.bytes, wattle_mlkem_z_at(w));
    wattle_keccak_absorb_written(sponge, MLKEM_SEED_BYTES);
    for (size_t at = 0, len; at < ct->len; at += len) {
        len = (size_t)(WATTLE_SHAKE256_RATE - sponge->used);
        len = len < ct->len - at ? len : ct->len - at;
        wattle_mlkem_heartbeat(w);
        wattle_keccak_absorb(sponge, wattle_mlkem_fetch(w, ct, wattle_mlkem_buffer(w), at, len), len);
    }
    wattle_keccak_finish(sponge, WATTLE_SHAKE_SUFFIX);
    return wattle_keccak_squeeze_last(sponge, MLKEM_SEED_BYTES);
}
#endif

/* Finish a sponge whose input, a seed and `tail_len` more bytes, was written into its blank state. */
static wattle_keccak *finish_seeded(wattle_keccak *sponge, uint8_t tail_len)
{
    wattle_keccak_absorb_written(sponge, (uint8_t)(MLKEM_SEED_BYTES + tail_len));
    wattle_keccak_finish(sponge, WATTLE_SHAKE_SUFFIX);
    return sponge;
}

wattle_keccak *wattle_mlkem_start_prf(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);

    wattle_mlkem_heartbeat(w);
    wattle_keccak_init(sponge, WATTLE_SHAKE256_RATE);
    memcpy(sponge->state.bytes, w->seed, MLKEM_SEED_BYTES);
    sponge->state.bytes[MLKEM_SEED_BYTES] = nonce;
    return finish_seeded(sponge, 1);
}

#if WATTLE_NEEDS_TWIN(wattle_mlkem_prf_block)
const uint8_t *WATTLE_TWIN(wattle_mlkem_prf_block)(wattle_mlkem_work *w, uint8_t nonce)
{
    return wattle_keccak_squeeze_last(wattle_mlkem_start_prf(w, nonce), 64 * MLKEM_ETA2);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_mlkem_prf)
const uint8_t *WATTLE_TWIN(wattle_mlkem_prf)(wattle_mlkem_work *w, uint8_t nonce, uint8_t eta)
{
    wattle_keccak_squeeze(wattle_mlkem_start_prf(w, nonce), w->scratch.bytes, 64u * eta);
    return w->scratch.bytes;
}
#endif

wattle_keccak *wattle_mlkem_start_xof(wattle_mlkem_work *w, uint8_t first, uint8_t second)
{
    wattle_keccak *sponge = wattle_mlkem_sponge(w);

    /* There is no room for a copy of rho. */
    wattle_keccak_init(sponge, WATTLE_SHAKE128_RATE);
    wattle_mlkem_read_seed(w, sponge->state.bytes, w->key_at + wattle_mlkem_vector_bytes(w));
    sponge->state.bytes[MLKEM_SEED_BYTES] = first;
    sponge->state.bytes[MLKEM_SEED_BYTES + 1] = second;
    return finish_seeded(sponge, 2);
}

#if WATTLE_NEEDS_TWIN(wattle_mlkem_multiply_by_sample)
void WATTLE_TWIN(wattle_mlkem_multiply_by_sample)(wattle_mlkem_work *w, const uint8_t *entry, uint8_t first,
                                                  uint8_t second)
{
    wattle_keccak *sponge = wattle_mlkem_start_xof(w, first, second);

    while (w->product.count < MLKEM_N) {
        wattle_mlkem_heartbeat(w);
        wattle_mlkem_multiply_entry(&w->product, entry, wattle_keccak_squeeze_block(sponge),
                                    WATTLE_SHAKE128_RATE, MLKEM_Q);
    }
}
#endif

#if WATTLE_KECCAK_WAYS > 1 && WATTLE_NEEDS_TWIN(wattle_mlkem_hash_ahead)
void WATTLE_TWIN(wattle_mlkem_hash_ahead)(wattle_mlkem_work *w, unsigned wanted, const wattle_source *ct)
{
    (void)w, (void)wanted, (void)ct;
}
#endif
