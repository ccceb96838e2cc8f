#include "mlkem_vector.h"

#include "../core/ntt.h"
#include "mlkem_hash.h"

WATTLE_INLINE void sample(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_rom_word(void (*)(wattle_mlkem_work *, uint8_t), &w->set->sample)(w, nonce);
}

#if !WATTLE_SMALL

#if WATTLE_NEEDS_TWIN(wattle_mlkem_sample_eta2)
void WATTLE_TWIN(wattle_mlkem_sample_eta2)(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_mlkem_noise2(w->scratch.poly, wattle_mlkem_prf(w, nonce, 2));
}
#endif

void wattle_mlkem_sample_eta3(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_mlkem_noise3(w->scratch.poly, wattle_mlkem_prf(w, nonce, 3));
}

void wattle_mlkem_sample_transformed(wattle_mlkem_work *w, uint8_t nonce)
{
    sample(w, nonce);
    wattle_ntt3329_forward(w->scratch.poly);
}

void wattle_mlkem_sample_entry(wattle_mlkem_work *w, uint8_t *entry, uint8_t j)
{
    wattle_mlkem_sample_transformed(w, j);
    wattle_mlkem_encode(entry, w->scratch.poly);
}

#else

void wattle_mlkem_sample_eta2(wattle_mlkem_work *w, uint8_t nonce)
{
    const uint8_t *bits = wattle_mlkem_prf_block(w, nonce);
    uint8_t *nibbles = w->scratch.bytes;

    for (uint8_t left = MLKEM_NIBBLES_BYTES; left != 0; left--) {
        uint8_t sums = *bits++;

        sums = (uint8_t)(sums - (uint8_t)(sums >> 1 & 0x55)); /* of each two bits */
        *nibbles++ = (uint8_t)(0x11 * MLKEM_NIBBLE_BIAS + (sums & 0x33) - (uint8_t)(sums >> 2 & 0x33));
    }
}

/* Two nibbles from four groups of three bits. */
static uint8_t eta3_pair(uint16_t field)
{
    const uint16_t sums = (uint16_t)((field & 01111) + (field >> 1 & 01111) + (field >> 2 & 01111));

    return (uint8_t)(0x11 * MLKEM_NIBBLE_BIAS + (sums & 7) - (sums >> 3 & 7) + (sums >> 2 & 0x70) -
                     (sums >> 5 & 0x70));
}

void wattle_mlkem_sample_eta3(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_keccak *sponge = wattle_mlkem_start_prf(w, nonce);
    uint8_t triple[3];

    for (uint8_t i = 0; i < MLKEM_NIBBLES_BYTES; i += 2) {
        wattle_keccak_squeeze(sponge, triple, sizeof triple);
        w->scratch.bytes[i] = eta3_pair(wattle_mlkem_first_field(triple));
        w->scratch.bytes[i + 1] = eta3_pair(wattle_mlkem_second_field(triple));
    }
    wattle_wipe(triple, sizeof triple);
}

void wattle_mlkem_sample_transformed(wattle_mlkem_work *w, uint8_t nonce)
{
    wattle_i16 *a = w->scratch.poly + MLKEM_N;

    sample(w, nonce);
    for (const uint8_t *nibbles = w->scratch.bytes + MLKEM_NIBBLES_BYTES; nibbles != w->scratch.bytes;) {
        const uint8_t pair = *--nibbles;

        *--a = (int16_t)((pair >> 4) - MLKEM_NIBBLE_BIAS);
        *--a = (int16_t)((pair & 15) - MLKEM_NIBBLE_BIAS);
    }
    wattle_ntt3329_forward(w->scratch.poly);
}

void wattle_mlkem_sample_entry(wattle_mlkem_work *w, uint8_t *entry, uint8_t j)
{
    sample(w, j);
    if (entry != w->scratch.bytes) {
        memcpy(entry, w->scratch.bytes, MLKEM_NIBBLES_BYTES);
    }
}

/* The part lies on the stack, where the permutation and the generator have their turns too. */
void wattle_mlkem_multiply_entry(wattle_mlkem_product *product, const uint8_t *entry, const uint8_t *stream,
                                 size_t len, uint16_t limit)
{
    wattle_i16 part[MLKEM_PART_N];
    uint8_t held = UINT8_MAX, left = (uint8_t)len;

    //@ dynamic_split left;
    while (left != 0 && product->count < MLKEM_N) {
        const uint8_t pairs = (uint8_t)product->count / 2, index = pairs / (MLKEM_PART_N / 2);
        const uint8_t done = (uint8_t)(pairs % (MLKEM_PART_N / 2) * 3);
        //@ split done;

        /* A triple completes one pair at most, so these stay within the part. */
        uint8_t take = (uint8_t)(MLKEM_PART_N / 2 * 3 - done);
        if (take > left) {
            take = left;
        }
        if (index != held) {
            held = index;
            wattle_mlkem_transform_part(part, entry, index);
        }
        wattle_mlkem_multiply(product, (const uint8_t *)part + done, stream, take, limit);
        stream += take;
        left = (uint8_t)(left - take);
    }
    wattle_wipe(part, sizeof part);
}

#endif
