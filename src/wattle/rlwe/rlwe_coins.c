#include <string.h>

#include "rlwe_sample.h"

WATTLE_STATIC_ASSERT(samplers_are_laid_out_for_assembly,
                     offsetof(wattle_rlwe_coins, block) == 0 &&
                         offsetof(wattle_rlwe_coins, left) == RLWE_AT_LEFT &&
                         sizeof(wattle_chacha20_buffer) == RLWE_AT_LEFT &&
                         offsetof(wattle_rlwe_cdt, entries) == 0 && offsetof(wattle_rlwe_walk, first) == 0);
#if WATTLE_8_BIT
WATTLE_STATIC_ASSERT(samplers_are_laid_out_for_8_bit_assembly,
                     offsetof(wattle_rlwe_coins, cipher) == RLWE_AT_CIPHER &&
                         offsetof(wattle_rlwe_cdt, guide) == RLWE_AT_GUIDE);
#endif

void wattle_rlwe_coins_start(wattle_rlwe_coins *coins, uint8_t purpose)
{
    memset(&coins->cipher, 0, sizeof coins->cipher);
    coins->cipher.key = coins->seed;
    coins->cipher.nonce[0] = purpose;
    coins->left = 0;
}
