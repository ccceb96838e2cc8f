/* ML-KEM's sampling, with the DSP instructions, straight from a Keccak state in the form of keccak_armv7m.inc.
 * mlkem_armv7m.h has the contracts.
 */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM && !WATTLE_SMALL
#include "armv7m.inc"
#include "keccak_armv7m.inc"

#define Q 3329

/* void wattle_mlkem_start_shake(wattle_keccak_state *state, const uint8_t seed[32], uint32_t tail,
 *                               size_t rate)
 *
 * Secret     the seed.
 * Clobbers   r1-r3, r12, flags.
 * Stack      12 bytes, none of them secret.
 * Cycles     178.
 */
.macro store_word register, word
    find_debt \word
    .if .Lowed
    ror     \register, \register, #.Lowed
    .endif
    str.w   \register, [r0, #4 * \word]
.endm

/* The last bit of a block is the last of its odd bits. */
.macro pad_if condition, rate
    find_debt (\rate / 4 - 1)
    mov\condition r5, #1 << (31 - .Lowed)
    str\condition r5, [r0, #\rate - 4]
.endm

    routine wattle_mlkem_start_shake
    push.w  {r4, r5, lr}
    .irp lane, 0, 1, 2, 3
    ldr.w   r4, [r1, #8 * \lane]
    ldr.w   r5, [r1, #8 * \lane + 4]
    to_interleaved r12, r4, r5
    store_word r12, WORD(\lane, 0, EVEN)
    store_word r5, WORD(\lane, 0, ODD)
    .endr
    movs    r5, #0
    .set .Lword, WORD(0, 1, EVEN)
    .rept 40
    str     r5, [r0, #4 * .Lword]
    .set .Lword, .Lword + 1
    .endr
    to_interleaved r12, r2, r5
    store_word r12, WORD(4, 0, EVEN)
    store_word r5, WORD(4, 0, ODD)
    cmp     r3, #168
    ittee   eq
    pad_if  eq, 168
    pad_if  ne, 136
    pop     {r4, r5, pc}
    end_routine wattle_mlkem_start_shake

/* void wattle_mlkem_read_noise(int16_t a[256], const wattle_keccak_state *state),
 * and wattle_mlkem_add_read_noise
 *
 * Does       finds a coefficient's bits in both words of its lane: one that counts for it, then one
 *            against. It adds the words' bits in twos, subtracts those counts byte by byte, and widens
 *            the bytes. A lane is read before its coefficients are stored.
 * Secret     the state and the coefficients, which steer nothing.
 * Registers  r0 walks a, r1 the lanes and r12 their rotations; r2 and r3 the counts for and against.
 * Clobbers   r0-r3, r12, flags.
 * Stack      36 bytes, none of them secret.
 * Cycles     824, and 984 when adding.
 */
#define low_bits r10 /* of every two */
#define low_twos r11 /* of every byte */

/* Byte i of `to` is coefficient 4i + place of the lane. Clobbers r7. */
.macro differences to, place
    and     \to, low_twos, r2, ror #2 * \place
    and     r7, low_twos, r3, ror #2 * \place
    ssub8   \to, \to, r7
.endm

.macro widen to, bytes, rotation, adding
    .if \adding
    sxtab16 \to, \to, \bytes, ror #\rotation
    .else
    sxtb16  \to, \bytes, ror #\rotation
    .endif
.endm

.macro noise name, adding
    routine \name
    push.w  {r4-r11, lr}
    adr.w   r12, 2f
    add     lr, r1, #128
    mov     low_bits, #0x55555555
    mov     low_twos, #0x03030303
1:  ldr.w   r5, [r1, #4]
    ldr     r4, [r1], #8
    ldrb    r3, [r12, #1]
    ldrb    r2, [r12], #2
    ror     r4, r4, r2
    ror     r5, r5, r3
    and     r2, low_bits, r4
    and     r6, low_bits, r5
    add.w   r2, r2, r6
    and     r3, low_bits, r4, lsr #1
    and     r6, low_bits, r5, lsr #1
    add.w   r3, r3, r6
    .irp pair, 0, 1                 /* of every four coefficients */
    differences r4, (2 * \pair)
    differences r5, (2 * \pair + 1)
    pkhbt   r8, r4, r5, lsl #16
    pkhtb   r9, r5, r4, asr #16
    .if \adding
    ldr.w   r4, [r0, #4 * \pair]
    ldr.w   r5, [r0, #4 * \pair + 8]
    ldr.w   r6, [r0, #4 * \pair + 16]
    ldr.w   r7, [r0, #4 * \pair + 24]
    .endif
    widen   r4, r8, 0, \adding
    widen   r5, r8, 8, \adding
    widen   r6, r9, 0, \adding
    widen   r7, r9, 8, \adding
    str.w   r4, [r0, #4 * \pair]
    str.w   r5, [r0, #4 * \pair + 8]
    str.w   r6, [r0, #4 * \pair + 16]
    str.w   r7, [r0, #4 * \pair + 24]
    .endr
    adds    r0, #32
    cmp     r1, lr
    bne.w   1b
    pop     {r4-r11, pc}
2:  debts   -1, 0, 32
    end_routine \name
.endm

    noise   wattle_mlkem_read_noise, 0
    noise   wattle_mlkem_add_read_noise, 1

/* size_t wattle_mlkem_sample_block(int16_t *out, const wattle_keccak_state *state, size_t enough)
 *
 * Does       takes three lanes at a time to the standard's order, and stores those of their 16 fields that
 *            are below q.
 * Secret     nothing.
 * Registers  named below; r4-r9 the lanes, and r10 and r11 their rotations.
 * Clobbers   r0-r3, r12, flags.
 * Stack      40 bytes.
 * Cycles     130 for three lanes, and 28 a call.
 */
#define out      r0
#define lanes    r1
#define enough   r2
#define field    r3
#define rotation r12
#define modulus  lr

/* By the two low bytes of `amounts`. */
.macro pay_debts first, second, amounts
    ror     \first, \first, \amounts
    lsr     field, \amounts, #8
    ror     \second, \second, field
.endm

.macro accept_field
    cmp     field, modulus          /* after 16 bits, IT is free */
    it      lo
    strhlo  field, [out], #2
.endm

.macro accept_fields word, positions:vararg
    .irp position, \positions
    ubfx    field, \word, #\position, #12
    accept_field
    .endr
.endm

.macro accept_eight_fields w0, w1, w2
    accept_fields \w0, 0, 12
    lsr     field, \w0, #24
    bfi     field, \w1, #8, #4
    accept_field
    accept_fields \w1, 4, 16
    lsr     field, \w1, #28
    bfi     field, \w2, #4, #8
    accept_field
    accept_fields \w2, 8, 20
.endm

    routine wattle_mlkem_sample_block
    push.w  {r0, r4-r11, lr}
    add     enough, out, enough, lsl #1
    adr.w   rotation, .Lrotations
    movw    modulus, #Q
1:  ldr.w   r5, [lanes, #4]
    ldr.w   r6, [lanes, #8]
    ldr.w   r7, [lanes, #12]
    ldr.w   r8, [lanes, #16]
    ldr.w   r9, [lanes, #20]
    ldr     r4, [lanes], #24
    ldr.w   r11, [rotation, #4]
    ldr     r10, [rotation], #8
    pay_debts r4, r5, r10
    lsr     r10, r10, #16
    pay_debts r6, r7, r10
    pay_debts r8, r9, r11
    to_standard_order r10, r4, r5
    to_standard_order r4, r6, r7
    to_standard_order r6, r8, r9
    accept_eight_fields r10, r5, r4
    accept_eight_fields r7, r6, r9
    cmp     out, enough
    it      lo
    cmplo   r11, #1 << 24           /* the block's last three lanes are marked */
    blo.w   1b
    pop     {r1, r4-r11, lr}
    subs    r0, r1
    lsrs    r0, #1
    bx      lr
    .balign 4
.Lrotations:
    .irp group, 0, 1, 2, 3, 4, 5, 6
    debts   -1, (6 * \group), 6
    .byte   0, \group / 6
    .endr
    end_routine wattle_mlkem_sample_block
#endif
