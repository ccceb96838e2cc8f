/* What the processor can do, so that one binary runs on every x86-64.
 *
 * A kernel lives in a *_avx2.c file under `#if WATTLE_AVX2`. Each function there, static helpers included,
 * carries a target attribute; no compiler flag is involved.
 */
#ifndef WATTLE_CPU_H
#define WATTLE_CPU_H

#include "../../core/compiler.h"

#if WATTLE_AVX2

#define WATTLE_CPU_AVX2   1u /* AVX2, BMI1, BMI2, POPCNT and PCLMULQDQ; the system saves YMM registers */
#define WATTLE_CPU_SHA    2u /* the SHA extensions and SSE4.1 */
#define WATTLE_CPU_PROBED 4u

#define WATTLE_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul")))
#define WATTLE_TARGET_SHA  __attribute__((target("sha,sse4.1")))

/* The library's only mutable global: 0 until the first probe. Threads that race store the same value. */
extern __attribute__((visibility("hidden"))) unsigned wattle_cpu_features;

/* Ask the processor, and from now on use those of its features that are in `allowed`; returns them. Tests
 * pass 0 to reach the C twins, and ~0u to go back. */
unsigned wattle_cpu_probe(unsigned allowed);

WATTLE_INLINE int wattle_cpu_has(unsigned feature)
{
    unsigned features = __atomic_load_n(&wattle_cpu_features, __ATOMIC_RELAXED);

    if (__builtin_expect(features == 0, 0)) {
        features = wattle_cpu_probe(~0u);
    }
    return (features & feature) != 0;
}

/* Declare a twin, and begin the definition of its kernel. */
#define KERNEL(type, name)                                                                                   \
    __typeof__(name) name##_twin;                                                                            \
    type name

#endif
#endif
