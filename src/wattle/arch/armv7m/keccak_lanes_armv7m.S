/* Between bytes and a Keccak state in the form of keccak_armv7m.inc. keccak_armv7m.h has the contracts. All
 * data is secret, and steers nothing. */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7M && !WATTLE_SMALL
#include "armv7m.inc"
#include "keccak_armv7m.inc"

    .section .rodata.wattle_keccak_debts, "a", %progbits
.Lincur:
    debts   +1
.Lpay:
    debts   -1

#define lane     r0
#define rotation r1 /* walks .Lincur or .Lpay */
#define bytes    r2
#define end      r3
#define a        r4
#define b        r5
#define c        r6
#define ror_even r7
#define ror_odd  r12

/* From the arguments state, first, bytes, count. */
.macro point_to_lanes table
    ldr     a, =\table
    add     lane, lane, r1, lsl #3
    add     rotation, a, r1, lsl #1
    add     end, lane, r3, lsl #3
    .balign 4
.endm

.macro load_rotations
    ldrb    ror_odd, [rotation, #1]
    ldrb    ror_even, [rotation], #2
.endm

/* The lane in a and b becomes the words c and b. */
.macro convert_lane
    to_interleaved c, a, b
    ror     c, c, ror_even
    ror     b, b, ror_odd
.endm

/* void wattle_keccak_add_lanes(wattle_keccak_state *state, size_t first, const uint8_t *in, size_t count)
 *
 * Clobbers   r0-r3, r12, flags.
 * Stack      24 bytes, none of them secret.
 * Cycles     35 a lane if `in` is aligned, and 20 a call.
 */
    routine wattle_keccak_add_lanes
    push    {r4-r8, lr}
    point_to_lanes .Lincur
1:  ldr.w   b, [bytes, #4]
    ldr     a, [bytes], #8
    load_rotations
    ldr.w   r8, [lane]
    ldr.w   lr, [lane, #4]
    convert_lane
    eor     c, c, r8
    eor     b, b, lr
    str.w   b, [lane, #4]
    str     c, [lane], #8
    cmp     lane, end
    bne     1b
    pop     {r4-r8, pc}
    end_routine wattle_keccak_add_lanes

/* void wattle_keccak_convert_lanes(wattle_keccak_state *state, size_t count)
 *
 * Clobbers   r0-r3, r12, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles     31 a lane, and 14 a call.
 */
    routine wattle_keccak_convert_lanes
    push    {r4-r7, lr}
    add     end, lane, r1, lsl #3
    ldr     rotation, =.Lincur
    .balign 4
1:  ldr.w   a, [lane]
    ldr.w   b, [lane, #4]
    load_rotations
    convert_lane
    str.w   b, [lane, #4]
    str     c, [lane], #8
    cmp     lane, end
    bne     1b
    pop     {r4-r7, pc}
    end_routine wattle_keccak_convert_lanes

/* void wattle_keccak_read_lanes(const wattle_keccak_state *state, size_t first, uint8_t *out, size_t count)
 *
 * Clobbers   r0-r3, r12, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles     31 a lane if `out` is aligned, and 17 a call.
 */
    routine wattle_keccak_read_lanes
    push    {r4-r7, lr}
    point_to_lanes .Lpay
1:  ldr.w   b, [lane, #4]
    ldr     a, [lane], #8
    load_rotations
    ror     a, a, ror_even
    ror     b, b, ror_odd
    to_standard_order c, a, b
    str.w   b, [bytes, #4]
    str     c, [bytes], #8
    cmp     lane, end
    bne     1b
    pop     {r4-r7, pc}
    end_routine wattle_keccak_read_lanes

/* A byte is four bits in each word of its lane. From the arguments state and at, this points r0 to the lane,
 * and leaves in r1 and r3 the table's rotations, moved on by `direction` times those bits' place. */
.macro point_to_byte table, direction
    ldr     r3, =\table
    lsr     r12, r1, #3
    add     r0, r0, r12, lsl #3
    ldrh    r12, [r3, r12, lsl #1]
    lsr     r3, r12, #8
    \direction r3, r3, r1, lsl #2
    \direction r1, r12, r1, lsl #2
.endm

/* void wattle_keccak_add_byte(wattle_keccak_state *state, size_t at, uint8_t byte)
 *
 * Clobbers   r0-r3, r12.
 * Stack      4 bytes, none of them secret.
 * Cycles     38.
 */
    routine wattle_keccak_add_byte
    push    {lr}
    point_to_byte .Lincur, sub
    mov     lr, #0
    .irp size, 4, 2, 1
    exchange \size, r2, lr, r12
    .endr
    ror     r2, r2, r1
    ror     lr, lr, r3
    ldrd    r1, r3, [r0]
    eor     r1, r1, r2
    eor     r3, r3, lr
    strd    r1, r3, [r0]
    pop     {pc}
    end_routine wattle_keccak_add_byte

/* uint8_t wattle_keccak_read_byte(const wattle_keccak_state *state, size_t at)
 *
 * Clobbers   r0-r3, r12.
 * Stack      0 bytes.
 * Cycles     30.
 */
    routine wattle_keccak_read_byte
    point_to_byte .Lpay, add
    ldrd    r2, r12, [r0]
    ror     r0, r2, r1
    ror     r1, r12, r3
    .irp size, 1, 2, 4
    exchange \size, r0, r1, r2
    .endr
    uxtb    r0, r0
    bx      lr
    end_routine wattle_keccak_read_byte

#if WATTLE_ARMV7M
/* void wattle_keccak_permute(wattle_keccak_state *state)
 *
 * Does       converts a state in the standard's order, permutes it and converts it back. A sponge spares
 *            itself most of that.
 * Clobbers   r0-r3, r12, flags.
 * Stack      248 bytes.
 * Cycles     10,206.
 */
    routine wattle_keccak_permute
    push    {r4, lr}
    mov     r4, r0
    movs    r1, #25
    bl      wattle_keccak_convert_lanes
    mov     r0, r4
    bl      wattle_keccak_rounds
    movs    r1, #0
    mov     r2, r0
    movs    r3, #25
    bl      wattle_keccak_read_lanes
    pop     {r4, pc}
    end_routine wattle_keccak_permute
#endif
#endif
