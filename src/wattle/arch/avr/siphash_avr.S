#include "../kernel.inc"
#if WATTLE_AVR && !WATTLE_SMALL
#include "word32_avr.inc"

    .set EVEN, 2                                /* v0 or v2; the other waits in the frame */
    .set V1, 10
    .set V3, 18

    .set AT_V0, 0                               /* the frame: v0 to v3, then what follows */
    .set AT_V2, 16
    .set AT_WORD, 32                            /* the message word */
    .set AT_LEFT, 40                            /* bytes not yet taken, 16 bits */
    .set AT_LEN, 42                             /* len modulo 256 */
    .set FRAME, 43

#define EACH_BYTE 0, 1, 2, 3, 4, 5, 6, 7
/* Byte i of x rotated left by `turn` bytes. */
#define BYTE(x, i, turn) ((x) + (((i) - (turn)) & 7))

.macro long_load to, offset
    .irp i, EACH_BYTE
    ldd     \to + \i, Y + \offset + \i
    .endr
.endm

.macro long_store from, offset, turn=0
    .irp i, EACH_BYTE
    std     Y + \offset + \i, BYTE(\from, \i, \turn)
    .endr
.endm

.macro long_xor_memory to, offset
    .irp i, EACH_BYTE
    ldd     r0, Y + \offset + \i
    eor     \to + \i, r0
    .endr
.endm

/* EVEN += x, x = (x <<< 8 bytes + bits) ^ EVEN, where bits is -3, 0 or 1. The rotation by bytes is left to
 * renaming: x is read as turned by `turn` bytes, and ends as turned by turn + bytes. */
.macro mix x, turn, bytes, bits
    .irp i, EACH_BYTE
    add_byte \i, (EVEN + \i), BYTE(\x, \i, \turn)
    .endr
    .if \bits < 0
    mov     r0, \x
    .rept -\bits
    lsr     r0
    .irp i, EACH_BYTE
    ror     \x + 7 - \i
    .endr
    .endr
    .elseif \bits > 0
    mov     r0, \x + 7
    lsl     r0
    .irp i, EACH_BYTE
    rol     \x + \i
    .endr
    .endif
    .irp i, EACH_BYTE
    eor     BYTE(\x, \i, \turn + \bytes), EVEN + \i
    .endr
.endm

/* "somepseudorandomlygeneratedbytes", in little-endian words. */
flash_table wattle_siphash_iv
    .ascii  "uespemos", "modnarod", "arenegyl", "setybdet"

/* void wattle_siphash(uint8_t out[8], const uint8_t *data, size_t len, const uint8_t key[16])
 *
 * Does       SipHash-2-4.
 * Secret     key, data and out. Only len steers branches.
 * Registers  as named above; X walks data, Y is the frame.
 * Stack      67 bytes, wiped.
 * Cycles     2,275 + 597 for every 8 bytes.
 */
routine wattle_siphash
    save_kept
    open_frame FRAME
    save    24, 25
    std     Y + AT_LEFT, r20
    std     Y + AT_LEFT + 1, r21
    std     Y + AT_LEN, r20
    movw    r26, r18
    ldi     r30, lo8(wattle_siphash_iv)
    ldi     r31, hi8(wattle_siphash_iv)
    ldi     r24, 32
1:  cpi     r24, 16
    brne    2f
    movw    r26, r18                            /* v2 and v3 take the key again */
2:  ld      r25, X+
    lpm     r0, Z+
    eor     r0, r25
    st      Y+, r0
    dec     r24
    brne    1b
    sbiw    r28, 32
    movw    r26, r22
    long_load EVEN, AT_V0
    long_load V1, 8
    long_load V3, 24

next_word:
    ldd     r30, Y + AT_LEFT
    ldd     r31, Y + AT_LEFT + 1
    sbiw    r30, 8
    std     Y + AT_LEFT, r30
    std     Y + AT_LEFT + 1, r31
    set                                         /* T: this word is a whole one */
    ldi     r30, 8
    brcc    1f
    clt
    ldd     r30, Y + AT_LEN
    andi    r30, 7
1:  ldi     r31, 8                              /* r30 bytes of data, then zeros */
2:  clr     r0
    dec     r30
    brmi    3f
    ld      r0, X+
3:  std     Y + AT_WORD, r0
    adiw    r28, 1
    dec     r31
    brne    2b
    sbiw    r28, 8
    brts    4f
    ldd     r0, Y + AT_LEN
    std     Y + AT_WORD + 7, r0

4:  long_xor_memory V3, AT_WORD
    rcall   two_rounds
    long_xor_memory EVEN, AT_WORD
    brtc    1f
    rjmp    next_word

1:  ldd     r0, Y + AT_V2
    com     r0
    std     Y + AT_V2, r0
    rcall   two_rounds
    rcall   two_rounds
    restore 30, 31
    .irp i, EACH_BYTE
    ldd     r0, Y + AT_V2 + \i
    eor     r0, EVEN + \i
    eor     r0, V1 + \i
    eor     r0, V3 + \i
    st      Z+, r0
    .endr
    close_frame FRAME
    restore_kept
    ret

/* EVEN is v0 before and after. The third and fourth steps commute, which saves two exchanges. */
two_rounds:
    rcall   1f
1:  mix     V1, 0, 2, -3
    long_store EVEN, AT_V0, 4
    long_load EVEN, AT_V2
    mix     V3, 0, 2, 0
    mix     V1, 2, 2, 1
    long_store EVEN, AT_V2, 4
    long_load EVEN, AT_V0
    mix     V3, 2, 3, -3
    .irp i, 0, 2                                /* carry out the renamings: v1 <<< 32 */
    movw    r0, V1 + \i
    movw    V1 + \i, V1 + 4 + \i
    movw    V1 + 4 + \i, r0
    .endr
    mov     r0, V3                              /* and v3 <<< 40, one cycle of all 8 bytes */
    .irp i, 0, 3, 6, 1, 4, 7, 2
    mov     V3 + \i, BYTE(V3, \i, 5)
    .endr
    mov     V3 + 5, r0
    ret
end_routine wattle_siphash

#endif
