/* The real decryption with one fault added, to show that each check can fail. */
#include <string.h>

#include "wattle.h"

enum { NONE, BRANCH, BALANCED_BRANCH, TABLE, COPY_ON_STACK, DERIVED_ON_STACK, COPY_IN_WORKSPACE, WRONG_BYTE };
enum { TABLE_IN_RAM = WRONG_BYTE + 1, LONG_PRODUCT, COPY_IN_FPU };

int planted_fault = NONE;

static const uint8_t table[256] = {1};
static volatile uint8_t one, other, table_in_ram[256];

static __attribute__((noinline)) void set_one(void)
{
    one = 1;
}

static __attribute__((noinline)) void set_other(void)
{
    other = 1;
}

int planted_decrypt(const wattle_ntru_set *set, uint8_t *msg, size_t msg_cap, size_t *msg_len,
                    const uint8_t *ct, size_t ct_len, const uint8_t *sk, size_t sk_len, void *work,
                    size_t work_len)
{
    int result = wattle_ntru_decrypt(set, msg, msg_cap, msg_len, ct, ct_len, sk, sk_len, work, work_len);
    const uint8_t *secret = sk + sk_len - 24;
    void (*volatile setters[2])(void) = {set_one, set_other};
    volatile uint8_t copy[24];

    if (planted_fault == BRANCH) {
        for (uint8_t i = 0; i < secret[0]; i++) {
            set_one();
        }
    } else if (planted_fault == BALANCED_BRANCH) {
        for (uint8_t bits = secret[0], i = 0; i < 8; i++, bits >>= 1) {
            setters[bits & 1]();
        }
    } else if (planted_fault == TABLE) {
        one = table[secret[0]];
    } else if (planted_fault == COPY_ON_STACK || planted_fault == DERIVED_ON_STACK) {
        for (size_t i = 0; i < sizeof copy; i++) {
            copy[i] = secret[i] ^ (planted_fault == DERIVED_ON_STACK ? 0x36 : 0);
        }
    } else if (planted_fault == COPY_IN_WORKSPACE) {
        memcpy((uint8_t *)work + work_len - 4, secret, 4);
    } else if (planted_fault == WRONG_BYTE) {
        msg[*msg_len - 1] ^= 1;
    } else if (planted_fault == TABLE_IN_RAM) {
        one = table_in_ram[secret[0]];
    } else if (planted_fault == LONG_PRODUCT) {
        one = (uint8_t)((uint64_t)(secret[0] * UINT32_C(0x01010101)) * (uint32_t)work_len >> 32);
#ifdef __ARM_FP
    } else if (planted_fault == COPY_IN_FPU) {
        __asm__ volatile("vmov s3, %0" : : "r"(secret[0]) : "s3");
#endif
    }
    return result;
}
