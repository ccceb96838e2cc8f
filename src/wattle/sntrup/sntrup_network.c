/* The sort where no address may depend on a secret: Batcher's merge-exchange network. */
#include "../core/bytes.h"
#include "sntrup_kernels.h"

#if !WATTLE_SECRET_INDEXING

#if WATTLE_NEEDS_TWIN(wattle_sntrup_sort)
static void order(wattle_u32 *low, wattle_u32 *high)
{
    uint32_t a = *low, b = *high;
    /* The top bit is the borrow of b - a. Xtensa's compiler would branch for that of a wider difference. */
    uint32_t swap = (b - a) ^ (((b - a) ^ a) & (a ^ b));

    WATTLE_OPAQUE(swap);
    swap = 0 - (swap >> 31);
    WATTLE_OPAQUE(swap);
    swap &= a ^ b;
    *low = a ^ swap;
    *high = b ^ swap;
}

/* Order words i and i + distance wherever i has `bit` as `wanted` has it. */
static void order_all(wattle_u32 *words, size_t count, size_t distance, size_t bit, size_t wanted)
{
    for (size_t run = wanted; run + distance < count; run += 2 * bit) {
        for (size_t i = run; i < run + bit && i + distance < count; i++) {
            order(&words[i], &words[i + distance]);
        }
    }
}

void WATTLE_TWIN(wattle_sntrup_sort)(wattle_u32 *words, uint16_t p)
{
    const size_t top = p > 1024 ? 1024 : 512; /* the greatest power of two below p */

    for (size_t bit = top; bit != 0; bit /= 2) {
        order_all(words, p, bit, bit, 0);
        for (size_t reach = top; reach > bit; reach /= 2) {
            order_all(words, p, reach - bit, bit, bit);
        }
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_shuffle)
int WATTLE_TWIN(wattle_sntrup_shuffle)(const sntrup_call *call, uint8_t *small)
{
    const uint16_t p = call->set.p;
    wattle_u32 *words = call->scratch;
    wattle_u16 *digits = call->scratch;

    for (uint16_t i = 0; i < p; i++) {
        uint8_t *word = (uint8_t *)&words[i];
        word[0] = sntrup_mark(word[0], i, call->set.w);
        words[i] = wattle_load32_le(word);
    }
    wattle_sntrup_sort(words, p);
    for (uint16_t i = 0; i < p; i++) {
        digits[i] = words[i] & 3;
    }
    wattle_sntrup_small_pack(small, digits, p);
    return WATTLE_OK;
}
#endif

#endif
