/* The ChaCha20 stream that all of Ring-LWE's samplers read. */
#ifndef WATTLE_RLWE_COINS_H
#define WATTLE_RLWE_COINS_H

#include "../sym/chacha20.h"

/* Secret. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_chacha20_buffer block;
    uint8_t left; /* unread bytes at the end of the block */
    uint8_t seed[WATTLE_CHACHA20_KEY_BYTES];
    wattle_chacha20 cipher;
} wattle_rlwe_coins;

/* Go to the start of the seed's stream for `purpose`, the first byte of the nonce. */
void wattle_rlwe_coins_start(wattle_rlwe_coins *coins, uint8_t purpose);

/* In these, `left` stands in for coins->left, so that a loop can keep it in a register. */
WATTLE_INLINE void wattle_rlwe_refill_if_empty(wattle_rlwe_coins *coins, uint8_t *left)
{
    if (*left == 0) {
        wattle_chacha20_block(&coins->cipher, &coins->block);
        *left = WATTLE_CHACHA20_BLOCK_BYTES;
    }
}

WATTLE_INLINE uint8_t wattle_rlwe_next_byte(wattle_rlwe_coins *coins, uint8_t *left)
{
    wattle_rlwe_refill_if_empty(coins, left);
    return coins->block.bytes[(uint8_t)(WATTLE_CHACHA20_BLOCK_BYTES - (*left)--)];
}

#endif
