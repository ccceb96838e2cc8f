/* ML-KEM's matrix, sampled from a sponge in its ARMv7-M form. */
#include "mlkem_armv7m.h"

#if WATTLE_ARMV7M && !WATTLE_SMALL

#include "../../mlkem/mlkem_hash.h"

#if WATTLE_ARMV7EM

void wattle_mlkem_multiply_by_sample(wattle_mlkem_work *w, const uint8_t *entry, uint8_t first,
                                     uint8_t second)
{
    wattle_keccak *sponge = wattle_mlkem_start_xof(w, first, second);
    union {
        int16_t a[MLKEM_GROUP + MLKEM_BLOCK_FIELDS];
        struct {
            uint32_t pairs[MLKEM_GROUP / 2];
        } groups[1 + MLKEM_BLOCK_FIELDS / MLKEM_GROUP];
    } sampled;
    size_t waiting = 0; /* what did not fill a group */

    for (size_t wanted = MLKEM_N; wanted != 0;) {
        const size_t enough =
            wanted < MLKEM_GROUP + MLKEM_BLOCK_FIELDS ? wanted : MLKEM_GROUP + MLKEM_BLOCK_FIELDS;

        wattle_mlkem_heartbeat(w);
        wattle_keccak_rounds(&sponge->state);
        waiting =
            (size_t)(wattle_mlkem_sample_block(sampled.a + waiting, &sponge->state, sampled.a + enough) -
                     sampled.a);
        const size_t len = waiting < wanted ? waiting / MLKEM_GROUP * MLKEM_GROUP : wanted;
        if (len != 0) {
            wattle_mlkem_multiply_poly(&w->product, entry, sampled.a, len);
            sampled.groups[0] = sampled.groups[len / MLKEM_GROUP];
            entry += len / 2 * 3;
            waiting -= len;
            wanted -= len;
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
