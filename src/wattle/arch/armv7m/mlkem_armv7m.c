/* ML-KEM's matrix and noise, sampled from a sponge in its ARMv7-M form. */
#include "mlkem_armv7m.h"

#if WATTLE_ARMV7M && !WATTLE_SMALL

#include "../../mlkem/mlkem_vector.h"

#if WATTLE_ARMV7EM

/* The first block of PRF(w->seed, nonce). */
WATTLE_INLINE const wattle_keccak_state *prf(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_keccak_state *state = &wattle_mlkem_sponge(w)->state;

    wattle_mlkem_heartbeat(w);
    wattle_mlkem_start_shake(state, w->seed, WATTLE_SHAKE_SUFFIX << 8 | nonce, WATTLE_SHAKE256_RATE);
    wattle_keccak_rounds(state);
    return state;
}

void wattle_mlkem_sample_eta2(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_mlkem_read_noise(w->scratch.poly, prf(w, nonce));
}

void wattle_mlkem_add_error(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_mlkem_add_read_noise(w->product.sum, prf(w, nonce));
}

typedef struct {
    int16_t coefficients[MLKEM_GROUP];
} __attribute__((aligned(4))) group;

/* One heartbeat an entry is enough on this processor. After an error there is no rho to sample from. */
void wattle_mlkem_multiply_by_sample(wattle_mlkem_work *w, const uint8_t *entry, uint8_t first,
                                     uint8_t second)
{
    wattle_keccak_state *state = &wattle_mlkem_sponge(w)->state;
    union {
        uint8_t rho[MLKEM_SEED_BYTES];
        int16_t a[MLKEM_GROUP + MLKEM_BLOCK_FIELDS];
        group groups[1 + MLKEM_BLOCK_FIELDS / MLKEM_GROUP];
    } buffer;

    wattle_mlkem_heartbeat(w);
    const uint8_t *rho =
        wattle_mlkem_fetch(w, w->key, buffer.rho, w->key_at + wattle_mlkem_vector_bytes(w), MLKEM_SEED_BYTES);
    if (w->status != WATTLE_OK) {
        return;
    }
    wattle_mlkem_start_shake(state, rho, WATTLE_SHAKE_SUFFIX << 16 | second << 8 | first,
                             WATTLE_SHAKE128_RATE);

    /* `waiting` coefficients have not filled a group yet. */
    for (size_t wanted = MLKEM_N / MLKEM_GROUP, waiting = 0; wanted != 0; waiting %= MLKEM_GROUP) {
        wattle_keccak_rounds(state);
        waiting += wattle_mlkem_sample_block(buffer.a + waiting, state, wanted * MLKEM_GROUP - waiting);

        const size_t groups = waiting / MLKEM_GROUP < wanted ? waiting / MLKEM_GROUP : wanted;
        const size_t len = groups * (MLKEM_GROUP / 2 * 3);
        if (groups != 0) {
            wattle_mlkem_multiply_poly(&w->product, entry, buffer.a, len);
            buffer.groups[0] = buffer.groups[groups];
            entry += len;
            wanted -= groups;
        }
    }
}

#else

void wattle_mlkem_multiply_by_sample(wattle_mlkem_work *w, const uint8_t *entry, uint8_t first,
                                     uint8_t second)
{
    wattle_keccak *sponge = wattle_mlkem_start_xof(w, first, second);
    uint8_t block[WATTLE_SHAKE128_RATE];

    while (w->product.count < MLKEM_N) {
        wattle_mlkem_heartbeat(w);
        wattle_keccak_squeeze(sponge, block, sizeof block);
        wattle_mlkem_multiply(&w->product, entry + w->product.count / 2 * 3, block, sizeof block, MLKEM_Q);
    }
}

#endif
#endif
