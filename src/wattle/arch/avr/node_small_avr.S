/* The small build's way of sealing the node's frames and checking its records: Ascon-AEAD128's mode over the
 * permutation's kernel, CRC-32, and the generator and the code of its pieces. */
#include "../kernel.inc"
#if WATTLE_AVR && WATTLE_SMALL
#include "../../node/node_cipher_steps.h"
#include "../../node/node_piece.h"

#define KEY        2
#define OUT        4
#define LEN        6
#define TAG        8
#define IN         12
#define DECRYPTING r15 /* at CIPHER_CHECK_BIT */
#define HOW        r16
#define LEFT       r17

#define DERIVE_BIT  7 /* of HOW: stop after the start, and copy the rate to OUT */
#define STATE_BYTES 40
#define WORD(i)     (1 + 8 * (i)) /* from Y */

/* void wattle_node_derive(uint8_t *out, const uint8_t *key, const uint8_t *nonce, uint8_t len)
 *
 * Does       see node/node_frames.h.
 * Secret     the key, the nonce and the output.
 * Stack      85 bytes, the permutation's included; the state among them is wiped.
 * Cycles     about 9,500.
 */
routine wattle_node_derive
    push    HOW
    mov     HOW, r18
    ori     HOW, 1 << DERIVE_BIT
    movw    r26, r24
    movw    r24, r20
    movw    r20, r26
    far_call wattle_node_cipher
    pop     HOW
    ret
end_routine wattle_node_derive

/* uint8_t wattle_node_cipher(const uint8_t *frame, const uint8_t *key, const uint8_t *text, size_t len,
 *                            uint8_t how)
 *
 * Does       see node/node_frames.h.
 * Secret     the key and the text.
 * Registers  as named above; the state lies on the stack, from Y + 1.
 * Stack      82 bytes, the permutation's included; the state among them is wiped.
 * Cycles     about 18,100, and 6,000 for each whole block.
 */
routine wattle_node_cipher
    enter_kernel
    movw    KEY, r22
    movw    OUT, r20
    movw    LEN, r18
    mov     LEFT, HOW
    andi    LEFT, CIPHER_HEADER
    movw    r30, r24
    add     r30, LEFT
    adc     r31, r1
    movw    IN, r30
    movw    TAG, r30
    add16   TAG, LEN

    ldi     r24, 16                             /* push the nonce, last byte first, and 24 zeros */
1:  clr     r0
    cp      LEFT, r24
    brlo    2f
    ld      r0, -Z
2:  push    r0
    dec     r24
    brne    1b
    ldi     r24, 24
3:  push    r1
    dec     r24
    brne    3b
    in      r28, 0x3d
    in      r29, 0x3e
    ldi     r24, 1                              /* the initial value: see sym/ascon.c */
    std     Y + WORD(0), r24
    ldi     r24, 0x8c
    std     Y + WORD(0) + 2, r24
    ldi     r24, 0x80
    std     Y + WORD(0) + 3, r24
    ldi     r24, 16
    std     Y + WORD(0) + 5, r24
    sbrs    HOW, CIPHER_IN_CLEAR_BIT
    rjmp    4f
    movw    r24, LEN                            /* a piece's nonce has the frame's size */
    adiw    r24, 16
    std     Y + WORD(4), r25
    std     Y + WORD(4) + 1, r24
4:  ldi     r24, WORD(1)
    rcall   .Lpermute_under_key

    sbrs    HOW, DERIVE_BIT
    rjmp    .Lbody
    rcall   .Lpoint_at_rate
    movw    r30, OUT
5:  ld      r0, X+
    st      Z+, r0
    dec     LEFT
    brne    5b
    rjmp    .Lwipe

.Lbody:
    mov     DECRYPTING, HOW                     /* CHECK, but not IN_CLEAR, which lies one bit below */
    lsl     DECRYPTING
    com     DECRYPTING
    and     DECRYPTING, HOW
    sbrs    HOW, CIPHER_IN_CLEAR_BIT
    rjmp    6f
    rcall   .Lduplex                            /* which leaves no message */
    rcall   .Lpermute_block
6:  sbrc    HOW, CIPHER_CHECK_BIT
    rjmp    7f
    movw    r24, IN                             /* sealing goes from the text to the body */
    movw    IN, OUT
    movw    OUT, r24
7:  ldd     r24, Y + STATE_BYTES                /* the associated data has ended */
    subi    r24, 0x80
    std     Y + STATE_BYTES, r24
    rcall   .Lduplex
    ldi     r24, WORD(2)
    rcall   .Lpermute_under_key

    movw    r30, TAG                            /* X is at the state's end */
    sbiw    r26, 16
    ldi     LEFT, 8
    clr     r24
8:  ld      r0, X+
    sbrs    HOW, CIPHER_CHECK_BIT
    st      Z, r0
    ld      r25, Z+
    eor     r25, r0
    or      r24, r25
    dec     LEFT
    brne    8b
    cpi     r24, 1
    sbc     r24, r24
    neg     r24

.Lwipe:
    ldi     LEFT, STATE_BYTES
    adiw    r28, 1
9:  st      Y+, r1
    pop     r0
    dec     LEFT
    brne    9b
    leave_kernel

/* LEN bytes from IN through the rate to OUT, unless that is NULL; then the padding. LEN ends as 0. */
.Lnext_block:
    rcall   .Lpermute_block
.Lduplex:
    rcall   .Lpoint_at_rate
1:  ld      r0, X
    sec
    sbc     LEN, r1
    sbc     LEN + 1, r1
    brcs    3f
    movw    r30, IN
    ld      r18, Z+
    movw    IN, r30
    eor     r0, r18
    movw    r30, OUT
    sbiw    r30, 0
    breq    2f
    st      Z+, r0
    movw    OUT, r30
2:  sbrc    DECRYPTING, CIPHER_CHECK_BIT
    mov     r0, r18
    st      X+, r0
    dec     LEFT
    brne    1b
    rjmp    .Lnext_block
3:  ldi     r18, 1
    eor     r0, r18
    st      X, r0
    clr     LEN
    clr     LEN + 1
    ret

.Lpoint_at_rate:
    movw    r26, r28
    adiw    r26, WORD(0)
    ldi     LEFT, 16
    ret

/* Add the key at r24 from Y, permute, and add it to the last two words. */
.Lpermute_under_key:
    rcall   .Ladd_key
    ldi     r22, 12
    rcall   .Lpermute
    ldi     r24, WORD(3)
.Ladd_key:
    movw    r26, r28
    add     r26, r24
    adc     r27, r1
    movw    r30, KEY
    ldi     LEFT, 16
1:  ld      r0, Z+
    ld      r18, X
    eor     r0, r18
    st      X+, r0
    dec     LEFT
    brne    1b
    ret

.Lpermute_block:
    ldi     r22, 8
.Lpermute:
    movw    r24, r28
    adiw    r24, WORD(0)
    far_jump wattle_ascon_permute
end_routine wattle_node_cipher

/* uint8_t wattle_journal_stamp(uint8_t check[4], const uint8_t *data, uint8_t len)
 *
 * Does       see storage/journal.h.
 * Secret     the data and the check.
 * Registers  r25-r22 are the CRC; X walks the check, and Z the data.
 * Stack      none.
 * Cycles     about 165 a byte.
 */
routine wattle_journal_stamp
    movw    r26, r24
    movw    r30, r22
    ser     r22
    ser     r23
    movw    r24, r22
1:  subi    r20, 1
    brcs    3f
    ld      r0, Z+
    eor     r22, r0
    ldi     r21, 8
2:  shift_right 1, r25, r24, r23, r22
    sbc     r0, r0
    .irp    register, 22, 23, 24, 25
    ldi     r18, (0xedb88320 >> (8 * (\register - 22))) & 0xff
    and     r18, r0
    eor     \register, r18
    .endr
    dec     r21
    brne    2b
    rjmp    1b
3:  ldi     r20, 4                              /* r21 gathers the differences */
    clr     r21
4:  com     r25
    ld      r0, X
    st      X+, r25
    eor     r0, r25
    or      r21, r0
    mov     r25, r24
    mov     r24, r23
    mov     r23, r22
    dec     r20
    brne    4b
    cpi     r21, 1
    sbc     r24, r24
    neg     r24
    ret
end_routine wattle_journal_stamp

/* int wattle_node_draw(void *coder, uint8_t *out, size_t len)
 *
 * Does       see node/node_piece.h.
 * Secret     the coins and the output.
 * Registers  Y is the coder; X walks the output, and r21:r20 counts it.
 * Stack      93 bytes, wattle_node_derive's included.
 * Cycles     about 620 a byte.
 */
routine wattle_node_draw
    save    28, 29
    movw    r28, r24
    movw    r26, r22
1:  subi    r20, 1
    sbci    r21, 0
    brcs    3f
    ldd     r24, Y + CODER_AT_DRAWN
    cpse    r24, r1
    rjmp    2f
    save    20, 21, 26, 27
    movw    r24, r28
    adiw    r24, CODER_AT_NONCE
    movw    r20, r24
    adiw    r24, CODER_AT_COINS - CODER_AT_NONCE
    movw    r22, r24
    adiw    r24, CODER_AT_BLOCK - CODER_AT_COINS
    ldi     r18, 3
    far_call wattle_node_derive
    restore 20, 21, 26, 27
    ldd     r25, Y + CODER_AT_NONCE + 1
    ldd     r24, Y + CODER_AT_NONCE + 2
    adiw    r24, 1
    std     Y + CODER_AT_NONCE + 1, r25
    std     Y + CODER_AT_NONCE + 2, r24
    clr     r24
2:  movw    r30, r28
    add     r30, r24
    adc     r31, r1
    ldd     r0, Z + CODER_AT_BLOCK
    st      X+, r0
    inc     r24
    andi    r24, 15
    std     Y + CODER_AT_DRAWN, r24
    rjmp    1b
3:  clr     r24
    clr     r25
    restore 28, 29
    ret
end_routine wattle_node_draw

/* void wattle_node_encode(wattle_node_coder *coder, const uint8_t *data, size_t len)
 *
 * Does       see node/node_piece.h.
 * Secret     the data and the sums; x is public.
 * Registers  Z is the coder, Y walks the data and X the pieces; r22 counts those, and r23 is their x.
 * Stack      2 bytes.
 * Cycles     at most 130 a byte and piece.
 */
routine wattle_node_encode
    save    28, 29
    movw    r30, r24
    movw    r28, r22
1:  subi    r20, 1
    sbci    r21, 0
    brcs    6f
    ldd     r24, Z + CODER_AT_COLUMN
    ldd     r25, Z + CODER_AT_COLUMN + 1
    ldd     r26, Z + CODER_AT_FRAMES
    ldd     r27, Z + CODER_AT_FRAMES + 1
    add16   26, 24
    ldd     r18, Z + CODER_AT_WIDTH
    ldd     r19, Z + CODER_AT_WIDTH + 1
    adiw    r24, 1
    cp      r24, r18
    cpc     r25, r19
    brne    2f
    clr     r24
    clr     r25
2:  std     Z + CODER_AT_COLUMN, r24
    std     Z + CODER_AT_COLUMN + 1, r25
    ldd     r22, Z + CODER_AT_COUNT
    ldd     r23, Z + CODER_AT_X
3:  adiw    r26, 8                              /* a header */
    ld      r18, X
    ld      r0, Y
    mov     r19, r23
4:  sbrc    r19, 0                              /* r0 += r18 * r19 */
    eor     r0, r18
    lsl     r18
    sbc     r24, r24
    andi    r24, 0x1d
    eor     r18, r24
    lsr     r19
    brne    4b
    st      X, r0
    ldd     r24, Z + CODER_AT_WIDTH
    ldd     r25, Z + CODER_AT_WIDTH + 1
    add16   26, 24
    adiw    r26, 8                              /* a tag */
    inc     r23
    dec     r22
    brne    3b
    adiw    r28, 1
    rjmp    1b
6:  restore 28, 29
    ret
end_routine wattle_node_encode

#endif
