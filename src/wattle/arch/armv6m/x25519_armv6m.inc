/* For X25519's kernels on every Cortex-M. */
#include "../../xwing/x25519_offsets.h"

    .set X2, X25519_AT_X2
    .set Z2, X25519_AT_Z2
    .set X3, X25519_AT_X3
    .set Z3, X25519_AT_Z3
    .set X1, X25519_AT_X1
    .set T0, X25519_AT_T0
    .set T1, X25519_AT_T1

/* Begin a routine that only its own file calls. It keeps no register. */
.macro helper name, section
    .section .text.wattle_\section, "ax", %progbits
    .balign 4
    .type \name, %function
    .thumb_func
\name:
.endm

/* x2 / z2 = x2 z2^(p - 2), and p - 2 is 250 ones followed by 01011. A stage takes the last stage's result,
 * squares it some times, multiplies it by one member, and stores it in another. */
    .set STAGE_FROM, 0
    .set STAGE_SQUARINGS, 1
    .set STAGE_FACTOR, 2
    .set STAGE_TO, 3
    .set STAGE_BYTES, 3

.macro division_stages
    .byte   Z2
    .byte   1, Z2, X3               /* 2 ones */
    .byte   2, X3, T0               /* 4 */
    .byte   1, Z2, T0               /* 5 */
    .byte   5, T0, Z3               /* 10 */
    .byte   10, Z3, T0              /* 20 */
    .byte   20, T0, T0              /* 40 */
    .byte   10, Z3, Z3              /* 50 */
    .byte   50, Z3, T0              /* 100 */
    .byte   100, T0, T0             /* 200 */
    .byte   50, Z3, T0              /* 250 */
    .byte   2, Z2, T0               /* 01 */
    .byte   3, X3, T0               /* 011 */
    .byte   0, X2, X2
.endm
    .set LAST_STAGE, 12
