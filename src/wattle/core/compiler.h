/* What all internal code includes: compiler hints, and the seam to the back ends. */
#ifndef WATTLE_COMPILER_H
#define WATTLE_COMPILER_H

#include "../arch/back_ends.h"
#include "base.h"

#ifdef __GNUC__
#define WATTLE_INLINE    static inline __attribute__((always_inline, unused))
#define WATTLE_NOINLINE  __attribute__((noinline))
#define WATTLE_MAY_ALIAS __attribute__((may_alias))
#else
#define WATTLE_INLINE static inline
#define WATTLE_NOINLINE
#define WATTLE_MAY_ALIAS
#endif

/* Stop the build unless a constant expression holds. */
#define WATTLE_STATIC_ASSERT(name, condition) typedef char name[(condition) ? 1 : -1]

/* Words in a workspace, where one region holds different types in turn. */
typedef uint16_t WATTLE_MAY_ALIAS wattle_u16;
typedef int16_t WATTLE_MAY_ALIAS wattle_i16;
typedef uint32_t WATTLE_MAY_ALIAS wattle_u32;
typedef uint64_t WATTLE_MAY_ALIAS wattle_u64;

#endif
