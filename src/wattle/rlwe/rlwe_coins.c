#include "rlwe_coins.h"

#include <string.h>

void wattle_rlwe_coins_start(wattle_rlwe_coins *coins, uint8_t purpose)
{
    memset(&coins->cipher, 0, sizeof coins->cipher);
    coins->cipher.key = coins->seed;
    coins->cipher.nonce[0] = purpose;
    coins->left = 0;
}
