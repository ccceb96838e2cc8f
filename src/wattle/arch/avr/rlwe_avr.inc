/* Ring-LWE's packed fields, for AVR kernels. In a loop over a period of them, the symbol `at` is the offset of
 * a field's first byte, and `skip` says how many of its bits belong to the field before. */
#include "../../rlwe/rlwe_offsets.h"

/* Fields of 13 bits repeat their alignment after 8, and those of 14 bits after 4. */
#define PERIOD(bits) (8 >> (1 - (bits) % 2))

.macro begin_period
    .set at, 0
    .set skip, 0
.endm

.macro next_field bits
    .set at, at + (skip + \bits) / 8
    .set skip, (skip + \bits) % 8
.endm

/* Write the field r19:r18 at Z + `at`. r21 holds the unfinished byte, and r20 is scratch. */
.macro write_field bits
    .if skip + \bits <= 16
    shift_left skip, r18, r19
    put_bytes \bits, r18, r19
    .elseif skip <= 4
    clr     r20
    shift_left skip, r18, r19, r20
    put_bytes \bits, r18, r19, r20
    .else
    clr     r20
    shift_right 8 - skip, r19, r18, r20
    put_bytes \bits, r20, r18, r19
    .endif
.endm

/* Join a shifted field to r21, store the bytes that it completes, and keep the rest in r21. */
.macro put_bytes bits, first, second, third
    .if skip != 0
    or      \first, r21
    .endif
    std     Z + at, \first
    .if skip + \bits < 16
    mov     r21, \second
    .else
    std     Z + at + 1, \second
    .endif
    .ifnb \third
    mov     r21, \third
    .endif
.endm
