/* Between bytes and ML-KEM's polynomials, with the DSP instructions. mlkem/mlkem_poly.h has the contracts. In
 * every routine but the last all data is secret, and only `bits` steers a branch. Bytes move as words: the
 * stated cycles are for aligned ones.
 */
#include "../kernel.inc"
#if WATTLE_OFFERS_ARMV7EM && !WATTLE_SMALL
#include "armv7m.inc"
#include "ntt_armv7m.inc"

#define Q 3329

#if WATTLE_ARMV7EM

/* void wattle_mlkem_noise3(int16_t a[256], const uint8_t bytes[192])
 *
 * Does       flips the bits that count against a coefficient, counts all six, and takes off 3. The last
 *            coefficients come first.
 * Registers  r0 walks a and r1 the bytes, down to r12; r4-r7 four triples of bytes; r8-r11 constants.
 * Clobbers   r0-r3, r12, flags.
 * Stack      36 bytes, none of them secret.
 * Cycles     1,116.
 */
    routine wattle_mlkem_noise3
    push.w  {r4-r11, lr}
    mov     r12, r1
    adds    r1, #192
    add     r0, #512
    ldr.w   r8, =070707070          /* the bits against */
    ldr.w   r9, =011111111          /* the lowest of every three */
    mov     r10, #0x00070007
    mov     r11, #0x00030003
1:  ldr     r4, [r1, #-12]!
    ldr.w   r5, [r1, #3]
    ldr.w   r6, [r1, #6]
    ldr.w   r7, [r1, #8]
    .irp triple, r7, r6, r5, r4
    .ifc \triple, r7
    eor     r7, r8, r7, lsr #8
    .else
    eor     \triple, r8, \triple
    .endif
    and     r2, r9, \triple
    .irp bit, 1, 2
    and     r3, r9, \triple, lsr #\bit
    add.w   r2, r2, r3
    .endr
    add     r2, r2, r2, lsr #3      /* no sum of two neighbours passes 6 */
    pkhbt   r2, r2, r2, lsl #10
    and     r3, r10, r2, lsr #12
    and     r2, r10, r2
    usub16  r3, r3, r11
    usub16  r2, r2, r11
    str     r3, [r0, #-4]
    str     r2, [r0, #-8]!
    .endr
    cmp     r1, r12
    bne     1b
    pop     {r4-r11, pc}
    end_routine wattle_mlkem_noise3

/* The coders take 16 coefficients at a time, which fill 2 `bits` whole bytes, so that every shift is a
 * constant. */
#define x      r2
#define buffer r3 /* bits on their way to or from the bytes */
#define end    r12

.macro end_loop polynomial, bytes, bits
    adds    \polynomial, #32
    adds    \bytes, #2 * \bits
    cmp.w   \polynomial, end
    bne.w   1b
.endm

.macro begin_packing
    .set .Lfilled, 0
    .set .Lbyte, 0
.endm

/* Append the low `bits` of x to the output at r0. Unless x is `clean`, it has other bits above them. */
.macro append bits, clean
    .if .Lfilled == 0
    /* `pack` has made the field in the buffer. */
    .elseif \clean
    orr     buffer, buffer, x, lsl #.Lfilled
    .elseif .Lfilled + \bits > 32
    bfi     buffer, x, #.Lfilled, #32 - .Lfilled
    .else
    bfi     buffer, x, #.Lfilled, #\bits
    .endif
    .set .Lfilled, .Lfilled + \bits
    .if .Lfilled >= 32
    str.w   buffer, [r0, #.Lbyte]
    .set .Lbyte, .Lbyte + 4
    .set .Lfilled, .Lfilled - 32
    .if .Lfilled > 0
    lsr     buffer, x, #\bits - .Lfilled
    .endif
    .endif
.endm

/* Make the next field with the macro `field`, which takes its destination first. */
.macro pack bits, clean, field, operands:vararg
    .if .Lfilled == 0
    \field  buffer, \operands
    .else
    \field  x, \operands
    .endif
    append  \bits, \clean
.endm

/* void wattle_mlkem_encode(uint8_t out[384], const int16_t a[256])
 *
 * Does       takes the signed fractional part of (x - (q - 1)/2) / q back to an integer, and adds (q - 1)/2.
 *            In units of 2^-16, `offset` moves the fraction by that half, and by 2 more for its error.
 * Clobbers   r0-r3, r12, flags.
 * Stack      36 bytes, none of them secret.
 * Cycles     1,162.
 */
#define fraction r8
#define offset   r9
#define modulus  r10
#define half     r11

.macro canonical to, smlaw, pair
    \smlaw  \to, fraction, \pair, offset
    smlawb  \to, modulus, \to, half
.endm

    routine wattle_mlkem_encode
    push.w  {r4-r11, lr}
    add     end, r1, #512
    ldr.w   fraction, =FRACTION(1, Q)
    movw    offset, #65536 - 65536 * (Q / 2) / Q + 2
    movw    modulus, #Q
    movw    half, #Q / 2
    begin_packing
1:  .rept 2
    ldm     r1!, {r4-r7}
    .irp pair, r4, r5, r6, r7
    pack    12, 1, canonical, smlawb, \pair
    pack    12, 1, canonical, smlawt, \pair
    .endr
    .endr
    adds    r0, #24
    cmp     r1, end
    bne.w   1b
    pop     {r4-r11, pc}
    end_routine wattle_mlkem_encode

/* Run `body` for the width in r2, which is one of `widths` or else 5. */
.macro for_each_width body, widths:vararg
    .irp bits, \widths
    cmp     r2, #\bits
    bne.w   2f
    \body   \bits
2:
    .endr
    \body   5
.endm

/* void wattle_mlkem_compress(uint8_t *out, const int16_t a[256], uint8_t bits)
 *
 * Does       rounds x 2^bits / q in one product. Its error is below 2^-18, and no x lies within 1 / 2q of a
 *            tie. For 11 bits the factor passes 2^31, so it is taken as negative and x is added.
 * Clobbers   r0-r3, r12, flags.
 * Stack      36 bytes, none of them secret.
 * Cycles     926 to 1,134.
 */
.macro compressed to, bits, coefficient
    .if \bits == 11
    smmlar  \to, \coefficient, lr, \coefficient
    .else
    smmulr  \to, \coefficient, lr
    .endif
.endm

.macro compress bits
    ldr     lr, =FRACTION(1 << \bits, Q)
    .balign 4
    begin_packing
1:  .irp first, 0, 16
    .set .Loffset, \first
    .irp coefficient, r4, r5, r6, r7, r8, r9, r10, r11
    ldrsh.w \coefficient, [r1, #.Loffset]
    .set .Loffset, .Loffset + 2
    .endr
    .irp coefficient, r4, r5, r6, r7, r8, r9, r10, r11
    pack    \bits, 0, compressed, \bits, \coefficient
    .endr
    .endr
    .if .Lfilled > 0
    strh.w  buffer, [r0, #.Lbyte]
    .endif
    end_loop r1, r0, \bits
    pop     {r4-r11, pc}
.endm

    routine wattle_mlkem_compress
    push.w  {r4-r11, lr}
    add     end, r1, #512
    for_each_width compress, 10, 4, 1, 11
    end_routine wattle_mlkem_compress

/* void wattle_mlkem_decompress(int16_t a[256], const uint8_t *in, uint8_t bits)
 *
 * Does       finds (x q + 2^(bits - 1)) >> bits in the high half of a product, for each field x.
 * Clobbers   r0-r3, r12, flags.
 * Stack      20 bytes, none of them secret.
 * Cycles     935 to 1,123.
 */
#define first    r4
#define factor   r5
#define rounding r6

/* `buffer` has .Lfilled bits left, at its top. The last word of an odd width is a halfword. */
.macro decompressed to, bits
    .if .Lfilled >= \bits
    ubfx    \to, buffer, #32 - .Lfilled, #\bits
    .else
    .if .Lfilled > 0
    lsr     \to, buffer, #32 - .Lfilled
    .endif
    .if .Lbyte + 4 > 2 * \bits
    ldrh.w  buffer, [r1, #.Lbyte]
    .else
    ldr.w   buffer, [r1, #.Lbyte]
    .endif
    .if .Lheld
    str.w   r7, [r0, #.Loffset - 4] /* held back, to be free */
    .set .Lheld, 0
    .endif
    .if .Lfilled > 0
    bfi     \to, buffer, #.Lfilled, #\bits - .Lfilled
    .else
    ubfx    \to, buffer, #0, #\bits
    .endif
    .set .Lbyte, .Lbyte + 4
    .set .Lfilled, .Lfilled + 32
    .endif
    .set .Lfilled, .Lfilled - \bits
    mla     \to, \to, factor, rounding
.endm

.macro decompress bits
    ldr     factor, =Q << (16 - \bits)
    .balign 4
    begin_packing
    .set .Lheld, 0
    .set .Loffset, 0
1:  .rept 8
    decompressed first, \bits
    decompressed x, \bits
    .if .Lheld
    str.w   r7, [r0, #.Loffset - 4]
    .endif
    pkhtb   r7, x, first, asr #16
    .set .Lheld, 1
    .set .Loffset, .Loffset + 4
    .endr
    str.w   r7, [r0, #28]
    end_loop r0, r1, \bits
    pop     {r4-r7, pc}
.endm

    routine wattle_mlkem_decompress
    push    {r4-r7, lr}
    add     end, r0, #512
    mov     rounding, #1 << 15
    for_each_width decompress, 10, 4, 11
    end_routine wattle_mlkem_decompress

#endif

/* a = op(a, b), for the polynomial at r0 and the one at r1, eight coefficients at a time. */
.macro for_each_pair op
    add     r12, r0, #512
    .balign 4
1:  ldm.w   r0, {r2-r5}
    ldm.w   r1!, {r6-r9}
    \op     r2, r2, r6
    \op     r3, r3, r7
    \op     r4, r4, r8
    \op     r5, r5, r9
    str.w   r3, [r0, #4]
    str.w   r4, [r0, #8]
    str.w   r5, [r0, #12]
    str     r2, [r0], #16
    cmp     r0, r12
    bne     1b
.endm

#if WATTLE_ARMV7EM
/* void wattle_mlkem_add_scaled(int16_t a[256], const int16_t b[256])
 *
 * Does       a[i] += 2^16 b[i] mod q.
 * Clobbers   r0-r3, r12, flags.
 * Stack      36 bytes, none of them secret.
 * Cycles     1,368.
 */
.macro add_scaled_pair to, a, b
    times   \b, r10, r11
    uadd16  \to, \a, \b
.endm

    routine wattle_mlkem_add_scaled
    push.w  {r4-r11, lr}
    ldr.w   r10, =FRACTION(65536 % Q, Q)
    ldr.w   constants, =CONSTANTS(Q)
    for_each_pair add_scaled_pair
    pop     {r4-r11, pc}
    end_routine wattle_mlkem_add_scaled
#endif

/* void wattle_mlkem_subtract(int16_t a[256], const int16_t b[256])
 *
 * Clobbers   r0-r3, r12, flags.
 * Stack      28 bytes, none of them secret.
 * Cycles     721.
 */
    routine wattle_mlkem_subtract
    push.w  {r4-r9, lr}
    for_each_pair usub16
    pop     {r4-r9, pc}
    end_routine wattle_mlkem_subtract

/* void wattle_mlkem_add_message(int16_t a[256], const uint8_t message[32])
 *
 * Does       copies a byte 15 bits higher, so that two neighbouring bits head the two halves of a word.
 * Clobbers   r0-r3, r12, flags.
 * Stack      24 bytes, none of them secret.
 * Cycles     881.
 */
    routine wattle_mlkem_add_message
    push.w  {r4-r8, lr}
    add     r12, r1, #32
    mov     r8, #0x00010001
    movw    lr, #(Q + 1) / 2
1:  ldrb    r2, [r1], #1
    .set .Loffset, 0
    .irp pair, r4, r5, r6, r7
    ldr.w   \pair, [r0, #.Loffset]
    .set .Loffset, .Loffset + 4
    .endr
    orr     r2, r2, r2, lsl #15
    .set .Lbit, 0
    .irp pair, r4, r5, r6, r7
    and     r3, r8, r2, ror #.Lbit
    mul     r3, r3, lr
    uadd16  \pair, \pair, r3
    str     \pair, [r0], #4
    .set .Lbit, .Lbit + 2
    .endr
    cmp     r1, r12
    bne     1b
    pop     {r4-r8, pc}
    end_routine wattle_mlkem_add_message

/* int wattle_mlkem_is_reduced(const uint8_t *fields, size_t len)
 *
 * Does       adds 2^12 - q to every field, in one long addition, and looks for a carry between two fields.
 *            That addend is odd, so without a carry a field's lowest bit changes.
 * Secret     nothing.
 * Registers  r4-r6 the addend for three words; r7-r9 their bits that have always changed.
 * Clobbers   r0-r3, r12, flags.
 * Stack      28 bytes.
 * Cycles     30 for 24 bytes, and 32 a call.
 */
#define SLACK (4096 - Q)

/* Of eight fields that all hold `value`, the three words. */
#define WORD_0(value) (((value) * 0x001001001) & 0xffffffff)
#define WORD_1(value) ((((value) * 0x001001001001) >> 8) & 0xffffffff)
#define WORD_2(value) (((value) * 0x001001001) >> 4)

.macro check_word fields, addend, changed
    adcs    lr, \fields, \addend
    eor     lr, lr, \fields
    and     \changed, \changed, lr
.endm

    routine wattle_mlkem_is_reduced
    push.w  {r4-r9, lr}
    adr.w   r2, .Lmodulus_check
    ldm.w   r2, {r4-r9}
    adds.w  r1, r0                  /* clears the carry */
1:  .rept 2
    ldr.w   r3, [r0, #4]
    ldr.w   r12, [r0, #8]
    ldr     r2, [r0], #12
    check_word r2, r4, r7
    check_word r3, r5, r8
    check_word r12, r6, r9
    .endr
    teq     r0, r1
    bne.w   1b
    orr     r7, r7, r8              /* their places differ */
    orr     r7, r7, r9
    sbc     r0, r0, r0              /* all ones, unless the last field carried */
    ands    r0, r7
    eor     r0, r0, #0x11111111     /* the places of all eight fields */
    clz     r0, r0
    lsrs    r0, #5
    pop     {r4-r9, pc}
    .balign 4
.Lmodulus_check:
    .word   WORD_0(SLACK), WORD_1(SLACK), WORD_2(SLACK), WORD_0(1), WORD_1(1), WORD_2(1)
    end_routine wattle_mlkem_is_reduced
#endif
