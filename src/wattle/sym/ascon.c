/* The mode of Ascon-AEAD128. */
#include "ascon.h"

#include <string.h>

#include "../core/bytes.h"

#define OUTER_ROUNDS 12
#define BLOCK_ROUNDS 8
#define PADDING      0x01

/* The widest unit that the context's alignment allows and the processor gains by. */
#if WATTLE_WORK_ALIGN == 1
typedef uint8_t unit;
#else
typedef wattle_u32 unit;
#endif

/* XOR the key into two words of the state, from word `first`. */
static void add_key(wattle_ascon *ascon, uint8_t first)
{
    unit *to = (unit *)(void *)(ascon->state.bytes + (uint8_t)(8 * first));
    const unit *key = (const unit *)(const void *)ascon->key;

    for (uint8_t left = WATTLE_ASCON_KEY_BYTES / sizeof(unit); left != 0; left--) {
        *to++ ^= *key++;
    }
}

/* The step with which the mode starts and ends. */
static void permute_under_key(wattle_ascon *ascon, uint8_t first)
{
    add_key(ascon, first);
    wattle_ascon_permute(&ascon->state, OUTER_ROUNDS);
    add_key(ascon, 3);
}

void wattle_ascon_start(wattle_ascon *ascon, const uint8_t key[WATTLE_ASCON_KEY_BYTES])
{
    uint8_t *bytes = ascon->state.bytes;

    memcpy(ascon->key, key, WATTLE_ASCON_KEY_BYTES);
    wattle_wipe(bytes, WATTLE_ASCON_STATE_BYTES - WATTLE_ASCON_NONCE_BYTES);
    bytes[0] = 1; /* the initial value: the algorithm's number, its rounds, the tag's bits and the rate */
    bytes[2] = BLOCK_ROUNDS << 4 | OUTER_ROUNDS;
    bytes[3] = 8 * WATTLE_ASCON_TAG_BYTES;
    bytes[5] = WATTLE_ASCON_RATE;
    permute_under_key(ascon, 1);
}

/* Words for the proof of duplex: what it may change, and how far it has come. */
/* clang-format off */
#ifdef __FRAMAC__
#define STATE   ascon->state.bytes[0 .. WATTLE_ASCON_STATE_BYTES - 1]
#define ALL_OUT \at(out, Pre)[0 .. \at(len, Pre) - 1]
#define MOVED_BY(n)                                                                                          \
    (in == \at(in, Pre) + (n) && (\at(out, Pre) == \null ? out == \null : out == \at(out, Pre) + (n)))
#endif
/* clang-format on */

/* out = in ^ rate, unless `out` is NULL. The rate takes on the ciphertext, which is `in` if `decrypting`, and
 * then the padding. */
/*@ requires \valid(ascon) && \valid_read(in + (0 .. len - 1));
    requires out == \null || \valid(out + (0 .. len - 1));
    assigns STATE, out[0 .. len - 1] \from ascon->state, in[0 .. len - 1]; */
static void duplex(wattle_ascon *ascon, uint8_t *out, const uint8_t *in, size_t len, uint8_t decrypting)
{
    uint8_t *rate = ascon->state.bytes;

#if WATTLE_UNALIGNED_WORDS && !WATTLE_SMALL
    /*@ loop invariant len <= \at(len, Pre) && MOVED_BY(\at(len, Pre) - len);
        loop assigns len, in, out, STATE, ALL_OUT; */
    for (; len >= WATTLE_ASCON_RATE; len -= WATTLE_ASCON_RATE) {
        /*@ loop invariant at <= WATTLE_ASCON_RATE && at % 4 == 0 && MOVED_BY(\at(len, Pre) - len + at);
            loop assigns at, in, out, STATE, ALL_OUT; */
        for (size_t at = 0; at < WATTLE_ASCON_RATE; at += 4, in += 4) {
            const uint32_t given = wattle_load32_le(in), made = wattle_load32_le(rate + at) ^ given;

            wattle_store32_le(rate + at, decrypting ? given : made);
            if (out != NULL) {
                wattle_store32_le(out, made);
                out += 4;
            }
        }
        wattle_ascon_permute(&ascon->state, BLOCK_ROUNDS);
    }
#endif
    /*@ loop invariant len <= \at(len, Pre) && MOVED_BY(\at(len, Pre) - len);
        loop invariant \subset(rate, &ascon->state.bytes[0 .. WATTLE_ASCON_RATE - 1]);
        loop assigns len, in, out, rate, STATE, ALL_OUT; */
    for (; len != 0; len--) {
        uint8_t given = *in++, made = *rate ^ given;

        *rate++ = decrypting ? given : made;
        if (out != NULL) {
            *out++ = made;
        }
        if (rate == ascon->state.bytes + WATTLE_ASCON_RATE) {
            wattle_ascon_permute(&ascon->state, BLOCK_ROUNDS);
            rate = ascon->state.bytes;
        }
    }
    *rate ^= PADDING;
}

void wattle_ascon_absorb(wattle_ascon *ascon, const uint8_t *aad, size_t len)
{
    if (len != 0) {
        duplex(ascon, NULL, aad, len, 0);
        wattle_ascon_permute(&ascon->state, BLOCK_ROUNDS);
    }
}

static void process_message(wattle_ascon *ascon, uint8_t *out, const uint8_t *in, size_t len,
                            uint8_t decrypting)
{
    ascon->state.bytes[WATTLE_ASCON_STATE_BYTES - 1] ^= 0x80; /* the associated data has ended */
    duplex(ascon, out, in, len, decrypting);
    permute_under_key(ascon, 2);
}

void wattle_ascon_encrypt(wattle_ascon *ascon, uint8_t *ct, const uint8_t *msg, size_t len)
{
    process_message(ascon, ct, msg, len, 0);
}

void wattle_ascon_decrypt(wattle_ascon *ascon, uint8_t *msg, const uint8_t *ct, size_t len)
{
    process_message(ascon, msg, ct, len, 1);
}

void wattle_ascon_derive(wattle_ascon *ascon, uint8_t out[WATTLE_ASCON_KEY_BYTES],
                         const uint8_t key[WATTLE_ASCON_KEY_BYTES])
{
    wattle_ascon_start(ascon, key);
    memcpy(out, ascon->state.bytes, WATTLE_ASCON_KEY_BYTES);
}
