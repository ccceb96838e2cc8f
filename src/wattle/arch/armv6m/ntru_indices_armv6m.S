/* Choosing distinct indices. ntru_secret.h has the contract. */
#include "../kernel.inc"
#if WATTLE_ARMV6M && WATTLE_SECRET_INDEXING
#include "../../ntru/ntru_offsets.h"

#define valid  r0
#define bits   r1
#define kept   r2
#define recent r3 /* the last bytes read */
#define unread r4 /* its bits that belong to later candidates */
#define index  r5
#define back   r8 /* minus the width */
#define limit  r9
#define second r10
#define third  r11
#define n      r12
#define count  lr

    .set FIELD, 0                   /* the frame: 2^width - 1, then members of `indices`, and that itself */
    .set STRIDE, 4
    .set SEEN, 8
    .set FULL, 12
    .set LIST, 16
    .set INDICES, 20
    .set FRAME, 24

.macro load_high register, offset
    ldrh    r6, [r0, #\offset]
    mov     \register, r6
.endm

/* void wattle_ntru_indices_offer(wattle_ntru_indices *indices, const uint8_t *bits, uint16_t count)
 *
 * Needs      9 <= width <= 15.
 * Secret     the bits, `kept`, and so the addresses in seen and list. The position in `bits` is public.
 * Registers  as named above; r6 and r7 are temporaries.
 * Stack      60 bytes.
 * Cycles     about 57 a candidate, and 9 more for each halving of the stride.
 */
routine wattle_ntru_indices_offer
    save_all
    mov     count, r2
    load_high limit, NTRU_AT_LIMIT
    load_high second, NTRU_AT_SECOND
    load_high third, NTRU_AT_THIRD
    load_high n, NTRU_AT_N
    ldrb    r6, [r0, #NTRU_AT_WIDTH]
    movs    r2, #1
    lsls    r2, r6
    subs    r2, #1
    negs    r6, r6
    mov     back, r6
    ldrh    r3, [r0, #NTRU_AT_STRIDE]
    ldr     r4, [r0, #NTRU_AT_SEEN]
    ldrh    r5, [r0, #NTRU_AT_FULL]
    ldr     r6, [r0, #NTRU_AT_LIST]
    movs    r7, r0
    push    {r2-r7}
    ldrh    kept, [r0, #NTRU_AT_KEPT]
    movs    unread, #0

.Lcandidate:
    add     unread, back
1:  ldrb    r6, [bits]
    adds    bits, #1
    lsls    recent, #8
    orrs    recent, r6
    adds    unread, #8
    bmi     1b
    movs    index, recent
    lsrs    index, unread
    ldr     r6, [sp, #FIELD]
    ands    index, r6

    cmp     index, limit
    sbcs    valid, valid
    ands    index, valid
    ldr     r7, [sp, #STRIDE]
    cmp     r7, n
    blo     3f
2:  subs    index, r7               /* take the multiple of N, and give it back on a borrow */
    sbcs    r6, r6
    ands    r6, r7
    adds    index, r6
    lsrs    r7, #1
    cmp     r7, n
    bhs     2b

3:  movs    r7, #1                  /* a nonzero number for the factor */
    cmp     kept, second
    adcs    r7, r7
    cmp     kept, third
    adcs    r7, r7
    ldr     r6, [sp, #LIST]
    adds    r6, kept
    strh    index, [r6, kept]
    ldr     r6, [sp, #SEEN]
    adds    index, r6
    ldrb    r6, [index]
    eors    r7, r6
    ands    r7, valid               /* nonzero: valid, and new to this factor */
    eors    r6, r7
    strb    r6, [index]

    ldr     r6, [sp, #FULL]
    subs    r6, kept
    negs    r7, r7
    bics    r7, r6                  /* negative: that, and there is room */
    lsrs    r7, #31
    adds    kept, r7
    mov     r6, count
    subs    r6, #1
    mov     count, r6
    bne     .Lcandidate

    ldr     r0, [sp, #INDICES]
    strh    kept, [r0, #NTRU_AT_KEPT]
    add     sp, #FRAME
    restore_all_and_return
end_routine wattle_ntru_indices_offer

#endif
