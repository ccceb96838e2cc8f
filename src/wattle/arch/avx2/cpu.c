#include "cpu.h"

#if WATTLE_AVX2
#include <cpuid.h>

unsigned wattle_cpu_features;

static int has_all(unsigned word, unsigned bits)
{
    return (word & bits) == bits;
}

/* Needs OSXSAVE. Bits 1 and 2 of XCR0 stand for the XMM and YMM registers. */
static int system_saves_ymm(void)
{
    unsigned low, high;

    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return has_all(low, 6);
}

unsigned wattle_cpu_probe(unsigned allowed)
{
    unsigned eax, ebx, ecx, edx, basic = 0, extended = 0, features = 0;

    if (__get_cpuid(1, &eax, &ebx, &ecx, &edx)) {
        basic = ecx;
    }
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) {
        extended = ebx;
    }
    if (has_all(basic, bit_OSXSAVE | bit_AVX | bit_POPCNT | bit_PCLMUL) &&
        has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2) && system_saves_ymm()) {
        features |= WATTLE_CPU_AVX2;
    }
    if (has_all(basic, bit_SSSE3 | bit_SSE4_1) && has_all(extended, bit_SHA)) {
        features |= WATTLE_CPU_SHA;
    }
    features &= allowed;
    __atomic_store_n(&wattle_cpu_features, features | WATTLE_CPU_PROBED, __ATOMIC_RELAXED);
    return features;
}
#endif
