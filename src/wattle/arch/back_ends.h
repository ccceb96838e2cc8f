/* The seam between portable code and the back ends.
 *
 * A *kernel* is a function that a back end defines in place of its portable *twin*, under the same name and
 * contract. Each back end lists its kernels in one header, as `#define wattle_poly_add_KERNEL WATTLE_ALWAYS`,
 * and the twin asks only about its own:
 *
 *     #if WATTLE_NEEDS_TWIN(wattle_poly_add)
 *     void WATTLE_TWIN(wattle_poly_add)(...) { ... }
 *     #endif
 *
 * A kernel listed as WATTLE_AT_RUN_TIME may leave some or all of its work to the twin, which is then compiled
 * as wattle_poly_add_twin. Assembly files include this too, so it holds macros only.
 */
#ifndef WATTLE_BACK_ENDS_H
#define WATTLE_BACK_ENDS_H

#include "../core/target.h"

#include "armv6m/armv6m_kernels.h"
#include "armv7m/armv7m_kernels.h"
#include "avr/avr_kernels.h"
#include "avx2/avx2_kernels.h"
#include "rv32/rv32_kernels.h"

#ifndef __ASSEMBLER__
#define WATTLE_NEEDS_TWIN(name) (WATTLE_KERNEL_OF_(name) != 1)
#define WATTLE_TWIN(name)       WATTLE_JOIN_(WATTLE_TWIN_NAME_, WATTLE_KERNEL_OF_(name))(name)

/* A listed flag brings a comma, which moves its number into second place, ahead of the default 0. */
#define WATTLE_ALWAYS           ~, 1
#define WATTLE_AT_RUN_TIME      ~, 2
#define WATTLE_KERNEL_OF_(name) WATTLE_SECOND_((name##_KERNEL, 0, ~))

#define WATTLE_SECOND_(list)                  WATTLE_SECOND_OF_ list
#define WATTLE_SECOND_OF_(first, second, ...) second
#define WATTLE_JOIN_(a, b)                    WATTLE_PASTE_(a, b)
#define WATTLE_PASTE_(a, b)                   a##b
#define WATTLE_TWIN_NAME_0(name)              name
#define WATTLE_TWIN_NAME_2(name)              name##_twin
#endif

#endif
