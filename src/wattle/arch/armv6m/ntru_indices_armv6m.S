/* Choosing distinct indices. ntru_secret.h has the contract. */
#include "../kernel.inc"
#if WATTLE_ARMV6M && WATTLE_SECRET_INDEXING
#include "../../ntru/ntru_offsets.h"

#define indices r0
#define bits   r1
#define kept   r2
#define recent r3 /* the last bytes read */
#define unread r4 /* its bits that belong to later candidates */
#define index  r5
#define width  r8
#define field  r9 /* 2^width - 1 */
#define n      r10
#define valid  r11
#define count  r12

/* void wattle_ntru_indices_offer(wattle_ntru_indices *indices, const uint8_t *bits, uint16_t count)
 *
 * Needs      9 <= width <= 15.
 * Secret     the bits, `kept`, and so the addresses in seen and list. The position in `bits` is public.
 * Registers  as named above; r6 and r7 are temporaries.
 * Stack      36 bytes.
 * Cycles     about 70 a candidate, and 10 more for each halving of the stride.
 */
routine wattle_ntru_indices_offer
    save_all
    mov     count, r2
    ldrb    r6, [indices, #NTRU_AT_WIDTH]
    mov     width, r6
    movs    r7, #1
    lsls    r7, r6
    subs    r7, #1
    mov     field, r7
    ldrh    r6, [indices, #NTRU_AT_N]
    mov     n, r6
    ldrh    kept, [indices, #NTRU_AT_KEPT]
    movs    unread, #0

.Lcandidate:
    mov     r6, width
    subs    unread, r6
1:  ldrb    r6, [bits]
    adds    bits, #1
    lsls    recent, #8
    orrs    recent, r6
    adds    unread, #8
    bmi     1b
    movs    index, recent
    lsrs    index, unread
    mov     r6, field
    ands    index, r6

    ldrh    r6, [indices, #NTRU_AT_LIMIT]
    cmp     index, r6
    sbcs    r6, r6
    mov     valid, r6
    ands    index, r6
    ldrh    r7, [indices, #NTRU_AT_STRIDE]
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
    ldrh    r6, [indices, #NTRU_AT_SECOND]
    cmp     kept, r6
    adcs    r7, r7
    ldrh    r6, [indices, #NTRU_AT_THIRD]
    cmp     kept, r6
    adcs    r7, r7
    ldr     r6, [indices, #NTRU_AT_LIST]
    adds    r6, kept
    strh    index, [r6, kept]
    ldr     r6, [indices, #NTRU_AT_SEEN]
    adds    index, r6
    ldrb    r6, [index]
    eors    r7, r6
    mov     r6, valid
    ands    r7, r6                  /* nonzero: valid, and new to this factor */
    ldrb    r6, [index]
    eors    r6, r7
    strb    r6, [index]

    ldrh    r6, [indices, #NTRU_AT_FULL]
    subs    r6, kept
    asrs    r6, #31
    bics    r7, r6                  /* and there is room */
    negs    r7, r7
    lsrs    r7, #31
    adds    kept, r7
    mov     r6, count
    subs    r6, #1
    mov     count, r6
    bne     .Lcandidate

    strh    kept, [indices, #NTRU_AT_KEPT]
    restore_all_and_return
end_routine wattle_ntru_indices_offer

#endif
