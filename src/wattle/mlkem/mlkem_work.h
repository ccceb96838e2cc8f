/* ML-KEM's sets, and the workspace that one call runs in.
 *
 * The matrix is never stored: each entry is multiplied as it leaves the sponge, or a prepared key. Of the
 * secret vector (s or y) the workspace keeps as many of the k entries as there is room for. The others take
 * turns in the scratch, and are sampled again when a row needs them.
 */
#ifndef WATTLE_MLKEM_WORK_H
#define WATTLE_MLKEM_WORK_H

#include "../core/callback.h"
#include "../core/set.h"
#include "../sym/keccak.h"
#include "mlkem.h"
#include "mlkem_poly.h"

#define MLKEM_SEED_BYTES 32 /* also of a message, a digest and a secret */
#define MLKEM_ETA2       2

/* An entry of the secret vector: its transform, encoded; in the small build, its nibbles. */
#define MLKEM_ENTRY_BYTES WATTLE_MLKEM_ENTRY_BYTES_

/* How much of a key is read at a time. It fits in an idle sponge, and hashes in at most two permutations. */
#define MLKEM_PIECE_BYTES (MLKEM_ENCODED_BYTES / 2)

typedef struct {
    uint8_t k, du, dv;
} wattle_mlkem_shape;

typedef struct WATTLE_MAY_ALIAS {
    const wattle_mlkem_set *set; /* in flash */
    const wattle_source *key;
    const wattle_sink *sink; /* takes the ciphertext and the heartbeats; NULL if nothing does */
    uint8_t *vector;         /* the first `kept` entries of the secret vector */
    size_t key_at;           /* where a plain public key begins in `key` */
    size_t len;              /* of the workspace, as far as it is used */
    wattle_mlkem_shape shape;
    uint8_t kept;
    uint8_t in_scratch; /* the entry that lies there, or k */
    int8_t status;      /* the first error. No callback is called after it, and the steps give nonsense. */
#if WATTLE_KECCAK_WAYS > 1
    uint8_t ahead; /* the hashes that wattle_mlkem_hash_ahead has done */
#endif
    WATTLE_WORKSPACE(seed, MLKEM_SEED_BYTES); /* of the noise; it aligns what follows */
    uint8_t message[MLKEM_SEED_BYTES];
    wattle_mlkem_product product;

    /* A polynomial needs the sponge only before it is expanded and after it is encoded, so they overlap. The
     * small build encrypts without a polynomial here, and its workspace may end with the sponge. */
    union {
        wattle_i16 poly[MLKEM_N];
        uint8_t bytes[2 * MLKEM_N];
        struct {
            uint8_t entry[MLKEM_ENTRY_BYTES];
            wattle_keccak sponge;
        } beside;
    } scratch;
} wattle_mlkem_work;

/* The steps that differ between sets are pointers, so that firmware links only those of the sets it names. */
struct wattle_mlkem_set {
    wattle_sizes sizes;
    wattle_mlkem_shape shape;
    uint8_t eta1;
    uint16_t prepared_id; /* that of core/prepared.h; 0 in a plain set */

    /* SamplePolyCBD(PRF(w->seed, nonce)) for eta1, at the scratch's start: see mlkem_vector.h. */
    void (*sample)(wattle_mlkem_work *w, uint8_t nonce);

    /* digest = H(ek). It checks a prepared key's header, or if asked that a plain key's fields are below q.
     */
    void (*digest_key)(wattle_mlkem_work *w, uint8_t *digest, uint8_t check_modulus);

    /* Add `entry` times column j of row i to the product. The rows are the transposed matrix's, then t. */
    void (*multiply_by_key)(wattle_mlkem_work *w, const uint8_t *entry, uint8_t i, uint8_t j);
};

/* Check the workspace against the set's size `need`, and lay it out. Returns WATTLE_OK, WATTLE_ERR_SIZE or
 * WATTLE_ERR_FLASH. */
WATTLE_MUST_CHECK int wattle_mlkem_open(const wattle_mlkem_set *set, wattle_size need, void *work,
                                        size_t work_len);

/* Wipe the workspace, and return its status. */
int wattle_mlkem_close(wattle_mlkem_work *w);

/* Keep `result` as the status, unless there has been an error. */
void wattle_mlkem_note(wattle_mlkem_work *w, int result);

/* `len` bytes from `at` in a source: where they lie in memory, or else read into `buffer`. */
const uint8_t *wattle_mlkem_fetch(wattle_mlkem_work *w, const wattle_source *source, uint8_t *buffer,
                                  size_t at, size_t len);

/* Copy 32 bytes of the key. */
void wattle_mlkem_read_seed(wattle_mlkem_work *w, uint8_t *out, size_t at);

void wattle_mlkem_heartbeat(wattle_mlkem_work *w);

/* How many of `len` bytes to fetch at once, into a buffer of `room`. */
WATTLE_INLINE size_t wattle_mlkem_piece(const wattle_source *source, size_t len, size_t room)
{
    return len < room || wattle_in_memory(source) != NULL ? len : room;
}

/* As wattle_set_size, but inline and unchecked: of a set out of reach, it gives any value. */
WATTLE_INLINE size_t wattle_mlkem_set_size(const wattle_mlkem_set *set, wattle_size what)
{
    return wattle_rom_word(size_t, &set->sizes.of[what]);
}

WATTLE_INLINE uint16_t wattle_mlkem_prepared_id(const wattle_mlkem_work *w)
{
    return wattle_rom_u16(&w->set->prepared_id);
}

WATTLE_INLINE void wattle_mlkem_digest_key(wattle_mlkem_work *w, uint8_t *digest, uint8_t check_modulus)
{
    wattle_rom_word(void (*)(wattle_mlkem_work *, uint8_t *, uint8_t), &w->set->digest_key)(w, digest,
                                                                                            check_modulus);
}

WATTLE_INLINE wattle_keccak *wattle_mlkem_sponge(wattle_mlkem_work *w)
{
    return &w->scratch.beside.sponge;
}

/* The product's 512 bytes, which serve as a buffer between rows. */
WATTLE_INLINE uint8_t *wattle_mlkem_buffer(wattle_mlkem_work *w)
{
    return (uint8_t *)w->product.sum;
}

/* The length of an encoded vector: where rho starts in a public key, and the public key in a private one. */
WATTLE_INLINE size_t wattle_mlkem_vector_bytes(const wattle_mlkem_work *w)
{
    return (size_t)w->shape.k * MLKEM_ENCODED_BYTES;
}

#endif
