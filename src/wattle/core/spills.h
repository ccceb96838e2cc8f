/* Compilers spill secrets to the stack, where C cannot name them. On a 64-bit processor there is stack to
 * spare, and on RV32 each frame may save twelve registers. There, every public call that handles a secret
 * ends by wiping the frames that its callees have left. */
#ifndef WATTLE_SPILLS_H
#define WATTLE_SPILLS_H

#include "compiler.h"

/* Bytes of stack that cover a whole operation, and a primitive in scalar code. */
#if SIZE_MAX > UINT32_MAX
#define WATTLE_ALL_SPILLS    4096
#define WATTLE_SCALAR_SPILLS 1024
#else
#define WATTLE_ALL_SPILLS    768
#define WATTLE_SCALAR_SPILLS 512
#endif

#if (SIZE_MAX > UINT32_MAX || defined(__riscv)) && defined(__GNUC__)
#define WATTLE_WIPES_SPILLS 1

/* Wipe len <= WATTLE_ALL_SPILLS bytes below the caller's frame. */
void wattle_wipe_spills(size_t len);

/* Keeps a function's spills out of its caller's frame, and so within reach. */
#define WATTLE_OWN_FRAME WATTLE_NOINLINE
#else
#define WATTLE_WIPES_SPILLS     0
#define wattle_wipe_spills(len) ((void)0)
#define WATTLE_OWN_FRAME
#endif

/* End an operation: wipe its workspace and its spills. */
WATTLE_INLINE void wattle_wipe_work(void *work, size_t len)
{
    wattle_wipe_spills(WATTLE_ALL_SPILLS);
    wattle_wipe(work, len);
}

#endif
