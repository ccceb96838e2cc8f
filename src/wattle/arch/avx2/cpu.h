/* Choosing x86-64 kernels at run time, so that one binary runs on every processor.
 *
 * A kernel lives in a *_avx2.c file under `#if WATTLE_AVX2`. Each function there, static helpers included,
 * carries a target attribute; no compiler flag is involved. The C twin hands over to it:
 *
 *     WATTLE_TARGET_AVX2 void wattle_poly_add_avx2(...) { ... }
 *
 *     void wattle_poly_add(...)
 *     {
 *         WATTLE_TRY_AVX2(wattle_poly_add, ...);
 *         ...
 *     }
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

/* The first line of a C twin, for a kernel that returns nothing, a value, or how much of the work it did. */
#define WATTLE_TRY_WITH(feature, kernel, ...)                                                                \
    do {                                                                                                     \
        if (wattle_cpu_has(feature)) {                                                                       \
            kernel##_avx2(__VA_ARGS__);                                                                      \
            return;                                                                                          \
        }                                                                                                    \
    } while (0)
#define WATTLE_RETURN_AVX2(kernel, ...)                                                                      \
    do {                                                                                                     \
        if (wattle_cpu_has(WATTLE_CPU_AVX2)) {                                                               \
            return kernel##_avx2(__VA_ARGS__);                                                               \
        }                                                                                                    \
    } while (0)
#define WATTLE_DONE_BY_AVX2(kernel, ...) (wattle_cpu_has(WATTLE_CPU_AVX2) ? kernel##_avx2(__VA_ARGS__) : 0)

#else
#define WATTLE_TRY_WITH(feature, kernel, ...) ((void)0)
#define WATTLE_RETURN_AVX2(kernel, ...)       ((void)0)
#define WATTLE_DONE_BY_AVX2(kernel, ...)      0
#endif

#define WATTLE_TRY_AVX2(kernel, ...) WATTLE_TRY_WITH(WATTLE_CPU_AVX2, kernel, __VA_ARGS__)

#endif
