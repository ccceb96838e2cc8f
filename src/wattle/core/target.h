/* Which back end this build uses. Assembly files include this too, so it holds macros only.
 *
 * -DWATTLE_PORTABLE    turns every back end off. Workspace sizes stay as they are.
 * -DWATTLE_USE_ARMV6M  gives a larger Cortex-M the ARMv6-M back end. Define it, for the library and its
 *                      callers alike, only if the workspace and the stack lie in RAM without a data cache.
 */
#ifndef WATTLE_TARGET_H
#define WATTLE_TARGET_H

#if defined(__ARM_ARCH_6M__) || (defined(WATTLE_USE_ARMV6M) && defined(__thumb__))
#define WATTLE_CPU_ARMV6M 1
#else
#define WATTLE_CPU_ARMV6M 0
#endif

/* 1 where RAM has no cache, so that a secret may index it. The tests set it on the host, to run the small
 * chips' C under the sanitizers; that build is not constant time. */
#ifndef WATTLE_SECRET_INDEXING
#if defined(__AVR__) || WATTLE_CPU_ARMV6M
#define WATTLE_SECRET_INDEXING 1
#else
#define WATTLE_SECRET_INDEXING 0
#endif
#endif

#if !defined(WATTLE_PORTABLE) && defined(__AVR_HAVE_MUL__)
#define WATTLE_AVR 1
#else
#define WATTLE_AVR 0
#endif

#if !defined(WATTLE_PORTABLE) && WATTLE_CPU_ARMV6M && !defined(__ARMEB__)
#define WATTLE_ARMV6M 1
#else
#define WATTLE_ARMV6M 0
#endif

/* The AVX2 kernels are compiled in; whether they run is decided at run time. */
#if !defined(WATTLE_PORTABLE) && defined(__x86_64__) && !defined(__ILP32__) && defined(__GNUC__) &&          \
    !WATTLE_SECRET_INDEXING
#define WATTLE_AVX2 1
#else
#define WATTLE_AVX2 0
#endif

#endif
