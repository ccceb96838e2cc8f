/* The processor's traits. Portable code asks for a trait, and never for a processor. Assembly files include
 * this too, so it holds macros only.
 *
 * Give each of these flags to the library and its callers alike:
 *
 * -DWATTLE_SMALL=1            trades cycles for flash and RAM, with the same bytes. It is the default on an
 *                             AVR with 32 KB of flash or less, and =0 turns it off.
 * -DWATTLE_SECRET_INDEXING=0  keeps secrets out of addresses, where another bus master contends for RAM.
 * -DWATTLE_USE_ARMV6M         lets secrets index RAM on a larger Cortex-M, as on a Cortex-M0. Define it only
 *                             if the workspace and the stack lie in RAM without a data cache.
 * -DWATTLE_PORTABLE           turns every back end off. Workspace sizes stay as they are.
 */
#ifndef WATTLE_TARGET_H
#define WATTLE_TARGET_H

/* Some Arduino cores give .S files no -mcpu, so the assembler sees the compiler's default, ARMv4T, whatever
 * the C files see. It then offers every kernel as a weak symbol, ARMv6-M's where there are two, and the C
 * files decide. */
#if defined(__ASSEMBLER__) && defined(__ARM_ARCH_4T__) && !defined(__linux__)
#define WATTLE_UNKNOWN_ARM 1
#else
#define WATTLE_UNKNOWN_ARM 0
#endif

/* A Cortex-M0 or M0+, or a larger core built with -DWATTLE_USE_ARMV6M: RAM has no cache. */
#if defined(__ARM_ARCH_6M__) || (defined(WATTLE_USE_ARMV6M) && defined(__thumb__)) || WATTLE_UNKNOWN_ARM
#define WATTLE_CPU_ARMV6M 1
#else
#define WATTLE_CPU_ARMV6M 0
#endif

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define WATTLE_CPU_CORTEX_M 1
#else
#define WATTLE_CPU_CORTEX_M 0
#endif

/* Registers hold a byte, and nothing needs alignment. Flash has addresses of its own: see rom.h. */
#ifdef __AVR__
#include <avr/io.h>
#define WATTLE_8_BIT          1
#define WATTLE_SEPARATE_FLASH 1
#else
#define WATTLE_8_BIT          0
#define WATTLE_SEPARATE_FLASH 0
#endif

/* The compiler's own routine for a product branches on its factors. */
#if defined(__AVR__) && !defined(__AVR_HAVE_MUL__)
#define WATTLE_NO_MULTIPLIER 1
#else
#define WATTLE_NO_MULTIPLIER 0
#endif

/* A 32-bit processor on which the compiler may branch for the carry of a 64-bit sum. */
#if defined(__arm__) || defined(__i386__)
#define WATTLE_CARRY_MAY_BRANCH 0
#else
#define WATTLE_CARRY_MAY_BRANCH 1
#endif

/* A product of 64 bits ends early for small factors, as on the Cortex-M3: no secret may enter one. */
#if WATTLE_CPU_CORTEX_M && !defined(__ARM_FEATURE_DSP)
#define WATTLE_LONG_PRODUCTS_LEAK 1
#else
#define WATTLE_LONG_PRODUCTS_LEAK 0
#endif

/* One instruction loads or stores a word at any address. */
#if defined(__ARM_FEATURE_UNALIGNED) || defined(__x86_64__)
#define WATTLE_UNALIGNED_WORDS 1
#else
#define WATTLE_UNALIGNED_WORDS 0
#endif

/* A product takes one cycle, yet gcc spells a constant one out in slower shifts. */
#define WATTLE_SPELLS_OUT_PRODUCTS WATTLE_CPU_ARMV6M

/* RAM has no cache and no other master, so that a secret may index it. The tests set it on the host, to run
 * the small chips' C under the sanitizers; that build is not constant time. */
#ifndef WATTLE_SECRET_INDEXING
#if defined(__AVR__) || WATTLE_CPU_ARMV6M
#define WATTLE_SECRET_INDEXING 1
#else
#define WATTLE_SECRET_INDEXING 0
#endif
#endif

/* RAM is counted in kilobytes. This chooses layouts, and says nothing of caches. */
#if WATTLE_SECRET_INDEXING || !defined(__SIZEOF_POINTER__) || __SIZEOF_POINTER__ < 8
#define WATTLE_LITTLE_RAM 1
#else
#define WATTLE_LITTLE_RAM 0
#endif

#ifndef WATTLE_SMALL
#if defined(__AVR__) && defined(FLASHEND) && FLASHEND < 0x8000
#define WATTLE_SMALL 1
#else
#define WATTLE_SMALL 0
#endif
#endif

/* How many Keccak states a back end may permute for the price of one or two. */
#if defined(__x86_64__) && !WATTLE_SECRET_INDEXING && !WATTLE_SMALL
#define WATTLE_KECCAK_WAYS 4
#else
#define WATTLE_KECCAK_WAYS 1
#endif

#endif
