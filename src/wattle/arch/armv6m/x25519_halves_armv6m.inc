/* Products and squares of 128-bit numbers, from a MULS that gives only 32 bits.
 *
 * A number is cut into 16-bit pieces: e0-e3 are its words' low halves, and o0-o3 their high halves. Four
 * pieces of one kind, times any piece, make four adjacent words: a *row*. MOV, LDR and MULS leave the carry
 * flag alone, so a row joins a sum at three cycles a product. Products of an e and an o lie 16 bits off the
 * words; they are summed first, and shifted once.
 *
 * Each macro leaves the low half of its result on the stack, and the high half in r4-r7.
 */
e0      .req r8
e1      .req r9
e2      .req r10
e3      .req r6
o0      .req r11
o1      .req r12
o2      .req lr
o3      .req r7

.macro cut_word word, even, odd
    uxth    \even, \word
    lsrs    \odd, \word, #16
.endm

/* Cut r4-r7 into e0-e3 and o0-o3. 14 cycles. */
.macro cut_into_registers
    cut_word r4, r0, r1
    mov     e0, r0
    mov     o0, r1
    cut_word r5, r0, r1
    mov     e1, r0
    mov     o1, r1
    cut_word r6, r0, r1
    mov     e2, r0
    mov     o2, r1
    cut_word r7, e3, o3
.endm

/* Push the pieces of r4-r7, a word each: those of r6 and r7 below those of r4 and r5. 17 cycles. */
.macro cut_onto_stack
    cut_word r6, r0, r1
    cut_word r7, r2, r3
    cut_word r5, r6, r7
    lsrs    r5, r4, #16
    uxth    r4, r4
    push    {r0-r7}
.endm

.macro product to, piece, factor
    mov     \to, \piece
    muls    \to, \factor
.endm

/* sum += piece * factor, by `add`, which is adds or adcs. */
.macro add_product add, sum, piece, factor, temp=r5
    product \temp, \piece, \factor
    \add    \sum, \temp
.endm

/* x += the carry flag. */
.macro add_carry x, temp=r5
    movs    \temp, #0
    adcs    \x, \temp
.endm

/* high = the upper word of high:low << count. Clobbers r5. */
.macro shift_in high, low, count
    lsls    \high, #\count
    lsrs    r5, \low, #32 - \count
    orrs    \high, r5
.endm

/* x2:x1:x0 += factor times the first three pieces of a kind, with the carry left in the flag. */
.macro add_three kind, factor, x0, x1, x2
    add_product adds, \x0, \kind\()0, \factor
    add_product adcs, \x1, \kind\()1, \factor
    add_product adcs, \x2, \kind\()2, \factor
.endm

/* r4 = piece n, from the low end, of the number that cut_onto_stack left at sp + pieces_at. */
.macro load_piece n
    ldr     r4, [sp, #pieces_at + 4 * ((\n) ^ 4)]
.endm

/* x3:x2:x1:x0 += piece n times the pieces of a kind. No carry arises if x3 <= 1. 13 cycles. */
.macro add_row kind, n, x0, x1, x2, x3
    load_piece \n
    add_three \kind, r4, \x0, \x1, \x2
    muls    r4, \kind\()3
    adcs    \x3, r4
.endm

/* Store the sum's lowest word. Its register becomes the highest, and takes the carry. */
.macro retire x, at
    str     \x, [sp, #\at]
    movs    \x, #0
    adcs    \x, \x
.endm

/* Multiply the pieces in registers by those on the stack, which lie above `below` bytes whose first 12 are
 * scratch. The low half replaces the upper four of those pieces. 276 cycles, with 64 MULS. */
.macro multiply_pieces below
    .set pieces_at, \below
    load_piece 1
    product r0, e0, r4
    product r1, e1, r4
    product r2, e2, r4
    product r3, e3, r4
    add_row o, 0, r0, r1, r2, r3
    retire  r0, 0
    add_row e, 3, r1, r2, r3, r0
    add_row o, 2, r1, r2, r3, r0
    retire  r1, 4
    add_row e, 5, r2, r3, r0, r1
    add_row o, 4, r2, r3, r0, r1
    retire  r2, 8
    add_row e, 7, r3, r0, r1, r2
    add_row o, 6, r3, r0, r1, r2
    movs    r4, #0
    adcs    r4, r4

    shift_in r4, r2, 16             /* the shifted sum's high half waits on the stack */
    shift_in r2, r1, 16
    shift_in r1, r0, 16
    shift_in r0, r3, 16
    push    {r0-r2, r4}
    .set pieces_at, \below + 16
    add     r0, sp, #16
    ldm     r0, {r0-r2}
    shift_in r3, r2, 16             /* and its low half starts the other sum */
    shift_in r2, r1, 16
    shift_in r1, r0, 16
    lsls    r0, #16

    add_row e, 0, r0, r1, r2, r3
    retire  r0, pieces_at + 16
    add_row o, 1, r1, r2, r3, r0
    add_row e, 2, r1, r2, r3, r0
    retire  r1, pieces_at + 20
    add_row o, 3, r2, r3, r0, r1
    add_row e, 4, r2, r3, r0, r1
    retire  r2, pieces_at + 24
    add_row o, 5, r3, r0, r1, r2
    add_row e, 6, r3, r0, r1, r2
    retire  r3, pieces_at + 28
    add_row o, 7, r0, r1, r2, r3
    pop     {r4-r7}
    adds    r4, r0
    adcs    r5, r1
    adcs    r6, r2
    adcs    r7, r3
.endm

/* A row of a square: x3:x2:x1:x0 = x2:x1:x0 + o<n> times the e's. Word n of that sum times 2^17 is then
 * complete, and is stored; r4 carries the bits that the shift moves from word to word. 18 cycles. */
.macro square_row n, x0, x1, x2, x3
    mov     \x3, o\n
    add_three e, \x3, \x0, \x1, \x2
    muls    \x3, e3
    add_carry \x3
    lsls    r5, \x0, #17
    orrs    r5, r4
    str     r5, [sp, #4 * \n]
    lsrs    r4, \x0, #15
.endm

.macro add_square add, sum, piece
    add_product \add, \sum, \piece, r0, r0
.endm

/* Square r4-r7. 189 cycles, with 37 MULS. */
.macro square_words
    product r3, r4, r3              /* word 0 needs no more than this */
    sub     sp, #16
    str     r3, [sp]
    cut_into_registers

    mov     r3, o0                  /* twice the products of an e and an o */
    product r0, e0, r3
    product r1, e1, r3
    product r2, e2, r3
    muls    r3, e3
    product r5, e0, r5
    lsrs    r5, #17
    adds    r0, r5
    lsrs    r4, r0, #15             /* all that word 0 carries, e0^2 included */
    square_row 1, r1, r2, r3, r0
    square_row 2, r2, r3, r0, r1
    square_row 3, r3, r0, r1, r2
    lsrs    r3, r2, #15
    shift_in r2, r1, 17
    shift_in r1, r0, 17
    lsls    r0, #17
    orrs    r0, r4
    push    {r0-r3}

    mov     r1, e1                  /* the products of two of a kind, with word k in r<k>: two words, */
    product r3, e2, r1
    mov     r2, o1
    product r4, o2, r2
    mov     r5, o0                  /* then four around them, */
    muls    r2, r5
    add_product adds, r3, o2, r5, r0
    muls    r1, e3
    adcs    r4, r1
    product r5, e2, e3
    add_carry r5, r0
    mov     r1, e0                  /* then six */
    add_product adds, r2, e2, r1, r0
    mov     r0, e1
    muls    r1, r0
    add_product adcs, r3, e0, e3, r0
    add_product adcs, r4, o0, o3, r0
    add_product adcs, r5, o1, o3, r0
    mov     e0, e3                  /* e0 is done with, and r6 is needed */
    product r6, o2, o3
    add_carry r6, r0

    adds    r1, r1                  /* double them, and add the squares */
    .irp word, r2, r3, r4, r5, r6
    adcs    \word, \word
    .endr
    muls    r7, o3
    adcs    r7, r0
    add_square adds, r1, o0
    add_square adcs, r2, e1
    add_square adcs, r3, o1
    add_square adcs, r4, e2
    add_square adcs, r5, o2
    add_square adcs, r6, e0
    add_carry r7, r0

    ldr     r0, [sp, #16 + 4]       /* join the two sums */
    adds    r1, r0
    ldr     r0, [sp, #16 + 8]
    adcs    r2, r0
    ldr     r0, [sp, #16 + 12]
    adcs    r3, r0
    add     r0, sp, #16 + 4
    stm     r0!, {r1-r3}
    pop     {r0-r3}
    adcs    r4, r0
    adcs    r5, r1
    adcs    r6, r2
    adcs    r7, r3
.endm
