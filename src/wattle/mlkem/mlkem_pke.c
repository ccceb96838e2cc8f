#include "mlkem_pke.h"

#include "../core/ntt.h"
#include "mlkem_hash.h"
#include "mlkem_prepared.h"
#include "mlkem_vector.h"

/* How much of s is read at a time. It fits in a polynomial, behind an encoded one. Where a back end
 * multiplies without encoding, it fits in the seed and the message, which are idle then. */
#define SECRET_PIECE_BYTES (MLKEM_ENCODED_BYTES / (WATTLE_NEEDS_TWIN(wattle_mlkem_multiply_poly) ? 4 : 8))

WATTLE_STATIC_ASSERT(message_follows_seed, offsetof(wattle_mlkem_work, message) ==
                                               offsetof(wattle_mlkem_work, seed) + MLKEM_SEED_BYTES);

static void sample_kept_entries(wattle_mlkem_work *w)
{
    for (uint8_t j = 0; j < w->kept; j++) {
        wattle_mlkem_sample_entry(w, w->vector + j * MLKEM_ENTRY_BYTES, j);
    }
    w->in_scratch = w->shape.k;
}

static const uint8_t *vector_entry(wattle_mlkem_work *w, uint8_t j)
{
    if (j < w->kept) {
        return w->vector + j * MLKEM_ENTRY_BYTES;
    }
    if (j != w->in_scratch) {
        w->in_scratch = j;
        wattle_mlkem_sample_entry(w, w->scratch.beside.entry, j);
    }
    return w->scratch.beside.entry;
}

void wattle_mlkem_multiply_by_encoded(wattle_mlkem_work *w, const uint8_t *entry, size_t at)
{
    const size_t len = wattle_mlkem_piece(w->key, MLKEM_ENCODED_BYTES, MLKEM_PIECE_BYTES);

    wattle_mlkem_heartbeat(w);
    for (; w->product.count < MLKEM_N; at += len) {
        const uint8_t *piece = wattle_mlkem_fetch(w, w->key, wattle_mlkem_sponge(w)->state.bytes, at, len);
        wattle_mlkem_multiply_entry(&w->product, entry, piece, len, MLKEM_ANY_FIELD);
    }
}

void wattle_mlkem_multiply_by_plain(wattle_mlkem_work *w, const uint8_t *entry, uint8_t i, uint8_t j)
{
    if (i < w->shape.k) {
        wattle_mlkem_multiply_by_sample(w, entry, i, j);
    } else {
        wattle_mlkem_multiply_by_encoded(w, entry, w->key_at + (size_t)j * MLKEM_ENCODED_BYTES);
    }
}

void wattle_mlkem_pke_keygen(wattle_mlkem_work *w, uint8_t *t, uint8_t *s)
{
    /* s is the vector, unless the build holds that in another form. */
    w->vector = WATTLE_SMALL ? s + wattle_mlkem_vector_bytes(w) : s;
    w->kept = w->shape.k;
    sample_kept_entries(w);
    for (uint8_t i = 0; i < w->shape.k; i++, t += MLKEM_ENCODED_BYTES, s += MLKEM_ENCODED_BYTES) {
        if (WATTLE_SMALL) {
            wattle_mlkem_sample_transformed(w, i);
            wattle_mlkem_encode(s, w->scratch.poly);
        }
        wattle_wipe(w->product.sum, sizeof w->product.sum);
        for (uint8_t j = 0; j < w->shape.k; j++) {
            w->product.count = 0;
            wattle_mlkem_multiply_by_sample(w, w->vector + j * MLKEM_ENTRY_BYTES, j, i);
        }
        wattle_mlkem_sample_transformed(w, (uint8_t)(w->shape.k + i));
        wattle_mlkem_add_scaled(w->scratch.poly, w->product.sum);
        wattle_mlkem_encode(t, w->scratch.poly);
    }
}

/* product.sum = row i of the key times the secret vector, over 2^16. Odd rows run backwards, so that each
 * starts with the entry that the last one ended on. */
WATTLE_INLINE void multiply_row(wattle_mlkem_work *w, uint8_t i)
{
#if !WATTLE_NEEDS_TWIN(wattle_mlkem_multiply_vectors)
    /* A back end may do better with the whole row and the whole vector at hand. */
    const uint8_t *key = wattle_in_memory(w->key), k = w->shape.k;
    const int prepared = wattle_mlkem_prepared_id(w) != 0;

    if (key != NULL && w->kept == k - 1 && (prepared || i == k)) {
        key += prepared ? MLKEM_PREPARED_ROWS_AT + i * wattle_mlkem_vector_bytes(w) : w->key_at;
        wattle_mlkem_multiply_vectors(&w->product, key, w->vector, vector_entry(w, w->kept), k);
        return;
    }
#endif
    wattle_wipe(w->product.sum, sizeof w->product.sum);
    for (uint8_t step = 0; step < w->shape.k; step++) {
        const uint8_t j = i % 2 ? (uint8_t)(w->shape.k - 1 - step) : step;
        const uint8_t *entry = vector_entry(w, j);

        w->product.count = 0;
        wattle_rom_word(void (*)(wattle_mlkem_work *, const uint8_t *, uint8_t, uint8_t),
                        &w->set->multiply_by_key)(w, entry, i, j);
    }
}

/* The k entries of u and then v are rows of one product, and differ only in the message and their width. */
void wattle_mlkem_pke_encrypt(wattle_mlkem_work *w)
{
    sample_kept_entries(w);
    for (uint8_t i = 0; i <= w->shape.k && w->status == WATTLE_OK; i++) {
        uint8_t bits = w->shape.du;

        multiply_row(w, i);
        wattle_ntt3329_inverse(w->product.sum);
        wattle_mlkem_add_error(w, (uint8_t)(w->shape.k + i));
        if (i == w->shape.k) {
            wattle_mlkem_add_message(w->product.sum, w->message);
            bits = w->shape.dv;
        }
        wattle_mlkem_compress(wattle_mlkem_buffer(w), w->product.sum, bits);
        if (w->status == WATTLE_OK) {
            w->status = (int8_t)wattle_write(w->sink, wattle_mlkem_buffer(w), 32u * bits);
        }
    }
}

/* scratch.poly = polynomial j of the ciphertext. Its bytes may pass through the polynomial's end. */
static void decompress_from(wattle_mlkem_work *w, const wattle_source *ct, uint8_t j, uint8_t bits)
{
    const size_t len = 32u * bits;
    uint8_t *end = w->scratch.bytes + sizeof w->scratch.bytes;

    wattle_mlkem_heartbeat(w);
    wattle_mlkem_decompress(w->scratch.poly, wattle_mlkem_fetch(w, ct, end - len, 32u * j * w->shape.du, len),
                            bits);
}

void wattle_mlkem_pke_decrypt(wattle_mlkem_work *w, const wattle_source *ct, size_t s_at)
{
    const size_t len = wattle_mlkem_piece(w->key, MLKEM_ENCODED_BYTES, SECRET_PIECE_BYTES);
#if WATTLE_NEEDS_TWIN(wattle_mlkem_multiply_poly)
    uint8_t *u = w->scratch.bytes, *u_end = u + MLKEM_ENCODED_BYTES;
#endif

    wattle_wipe(w->product.sum, sizeof w->product.sum);
    for (uint8_t j = 0; j < w->shape.k; j++) {
        decompress_from(w, ct, j, w->shape.du);
        wattle_ntt3329_forward(w->scratch.poly);
#if WATTLE_NEEDS_TWIN(wattle_mlkem_multiply_poly)
        wattle_mlkem_encode(u, w->scratch.poly);
        w->product.count = 0;
        for (const uint8_t *fields = u; fields != u_end; fields += len, s_at += len) {
            const uint8_t *s = wattle_mlkem_fetch(w, w->key, u_end, s_at, len);
            wattle_mlkem_multiply_encoded(&w->product, s, fields, len);
        }
#else
        for (w->product.count = 0; w->product.count < MLKEM_N; s_at += len) {
            const uint8_t *s =
                wattle_mlkem_fetch(w, w->key, (uint8_t *)w + offsetof(wattle_mlkem_work, seed), s_at, len);
            wattle_mlkem_multiply_poly(&w->product, s, w->scratch.poly + w->product.count, len);
        }
#endif
    }
    wattle_ntt3329_inverse(w->product.sum);
    decompress_from(w, ct, w->shape.k, w->shape.dv);
    wattle_mlkem_subtract(w->scratch.poly, w->product.sum);
    wattle_mlkem_compress(w->message, w->scratch.poly, 1);
}
