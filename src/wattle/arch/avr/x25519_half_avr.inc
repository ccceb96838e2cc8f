/* Products of 16-byte halves, for x25519_avr.S. Each leaves its low 16 bytes at Y + LOW and its high 16 in
 * HALF, may use the next 16 bytes of the frame, keeps Y and ZERO, and clobbers every other register. */

/* ---- A product: Karatsuba's method on quarters of 8 bytes ----
 *
 * A quarter of b lies in FACTOR, and each byte of a quarter of a adds a row to a window on the product. Byte
 * n of the product has the register WINDOW(n), in a ring of ten that is turned to end in HALF's low quarter.
 */
#define WINDOW(n) (4 + ((n) + 4) % 10)
    .set FACTOR, HALF + 8
    .set MIDDLE, 22                             /* a pair: a row's carry after five products */
    .set TOP, 24                                /* a pair: an even row's top byte waits here */
    .set NEGATE, 26                             /* a mask */
    .set CARRIES, 27                            /* a stack of bits */

/* Bytes 0 to 8 = DIGIT FACTOR. 31 cycles. */
.macro first_row
    .irp i, 0, 2, 4, 6
    product WINDOW(\i), (FACTOR + \i)
    .endr
    product TOP, (FACTOR + 7)
    product MIDDLE, (FACTOR + 5)
    product WINDOW(8), (FACTOR + 3)
    mul     DIGIT, FACTOR + 1
    add     WINDOW(1), r0
    adc     WINDOW(2), r1
    adc     WINDOW(3), WINDOW(8)
    adc     WINDOW(4), WINDOW(9)
    adc     WINDOW(5), MIDDLE
    adc     WINDOW(6), MIDDLE + 1
    adc     WINDOW(7), TOP
    adc     TOP + 1, ZERO
.endm

/* Bytes n to n + 8 = bytes n to n + 7 + DIGIT FACTOR. 39 cycles. */
.macro row n
    .set .Lfree, WINDOW((\n + 8) & ~1)
    add_five_products WINDOW(\n), WINDOW(\n + 1), WINDOW(\n + 2), WINDOW(\n + 3), WINDOW(\n + 4), \
        FACTOR, MIDDLE, .Lfree
    .if \n % 2 == 0
    add_three_products WINDOW(\n + 5), WINDOW(\n + 6), WINDOW(\n + 7), (FACTOR + 5), TOP, (MIDDLE + 1)
    .else
    add_three_products WINDOW(\n + 5), WINDOW(\n + 6), .Lfree, (FACTOR + 5), .Lfree, (MIDDLE + 1), (TOP + 1)
    .endif
.endm

.macro load_factor
    .irp i, EIGHT
    ld      FACTOR + \i, X+
    .endr
.endm

/* The product of a at Z and b at X. With w = 2^64, it is
 *
 *     (1 + w) (a0 b0 + w a1 b1) + w (a0 - a1) (b1 - b0)
 *
 * and the first bracket is q0 + w q1 + w^2 q2. */
    .set Q0, LOW
    .set Q1, LOW + 16
    .set Q2, LOW + 24

subroutine multiply_halves
    load_factor
    ld      DIGIT, Z
    first_row
    std     Y + Q0, WINDOW(0)
    .irp i, 1, 2, 3, 4, 5, 6, 7
    ldd     DIGIT, Z + \i
    row     \i
    std     Y + Q0 + \i, WINDOW(\i)
    .endr
    load_factor
    .irp i, EIGHT
    ldd     DIGIT, Z + 8 + \i
    row     (8 + \i)
    std     Y + Q1 + \i, WINDOW(8 + \i)
    .endr
    .irp i, EIGHT
    std     Y + Q2 + \i, WINDOW(16 + \i)
    .endr

    sbiw    r26, 16                             /* FACTOR = |b1 - b0| */
    .irp i, EIGHT
    ld      r0, X+
    chain   sub, \i, (FACTOR + \i), r0
    .endr
    sbc     NEGATE, NEGATE
    negate_if NEGATE, FACTOR, EIGHT

    .irp i, EIGHT                               /* the window starts as q0 + q1 */
    ldd     WINDOW(\i), Y + Q0 + \i
    ldd     r0, Y + Q1 + \i
    add_byte \i, WINDOW(\i), r0
    .endr
    rol     CARRIES

/* The digits are those of a0 - a1, or of a1 - a0 = ~(a0 - a1 - 1), modulo w. */
    cp      ZERO, NEGATE
    .irp i, EIGHT
    ldd     DIGIT, Z + \i
    ldd     r0, Z + 8 + \i
    sbc     DIGIT, r0
    rol     CARRIES
    eor     DIGIT, NEGATE
    row     \i
    std     Y + LOW + 8 + \i, WINDOW(\i)
    lsr     CARRIES
    .endr
    sbc     r0, r0                              /* if that difference is negative, they were w too large */
    eor     NEGATE, r0
    .irp i, EIGHT
    and     FACTOR + \i, NEGATE
    chain   sub, \i, (HALF + \i), (FACTOR + \i)
    .endr
    sbc     TOP, TOP

    lsr     CARRIES                             /* add q1 + q2 + w q2 */
    .irp i, EIGHT
    ldd     r0, Y + Q1 + \i
    adc     HALF + \i, r0
    .endr
    adc     TOP, ZERO
    .irp i, EIGHT
    ldd     HALF + 8 + \i, Y + Q2 + \i
    add_byte \i, (HALF + \i), (HALF + 8 + \i)
    .endr
    adc     TOP, ZERO
    sign_of r0, TOP
    add_signed (HALF + 8), 8, TOP, r0
    ret
end_routine multiply_halves

/* ---- A square, column by column ----
 *
 * The products of two different bytes are summed once, byte n of their sum in COLUMN(n). Every four finished
 * bytes are doubled, and join the squares of two bytes.
 */
#define COLUMN(n) (22 + (n) % 6)
    .set ZEROS, ZERO - 1                        /* a pair */
    .set SQUARE, 4                              /* a pair */
    .set OWED, 30                               /* minus the carries out of the last four bytes */

.macro column n
    .if \n % 2 == 0 && \n < 30
    movw    COLUMN(\n + 2), ZEROS
    .endif
    .irp i, SIXTEEN
    .if \i < \n - \i && \n - \i < 16
    mul     HALF + \i, HALF + \n - \i
    .if \n == 1
    mov     COLUMN(1), r0
    mov     COLUMN(2), r1
    .else
    add     COLUMN(\n), r0
    adc     COLUMN(\n + 1), r1
    adc     COLUMN(\n + 2), ZERO
    .endif
    .endif
    .endr
.endm

/* Bytes n to n + 3. The high ones replace bytes of the operand that no later column needs. The low byte of a
 * square is at most 249, so it takes the carries without one of its own. */
.macro four_columns n
    .irp j, 0, 1, 2, 3
    column  (\n + \j)
    .endr
    .if \n < 16
    .set .Lfirst, SQUARE
    .set .Lsecond, 0
    .else
    .set .Lfirst, HALF + \n - 16
    .set .Lsecond, .Lfirst + 2
    .endif
    mul     HALF + \n / 2, HALF + \n / 2
    movw    .Lfirst, r0
    mul     HALF + \n / 2 + 1, HALF + \n / 2 + 1
    .if .Lsecond
    movw    .Lsecond, r0
    .endif
    .if \n > 0
    sub     .Lfirst, OWED
    .endif
    shift_left 1, COLUMN(\n), COLUMN(\n + 1), COLUMN(\n + 2), COLUMN(\n + 3)
    sbc     OWED, OWED
    add16   .Lfirst, COLUMN(\n)
    adc     .Lsecond, COLUMN(\n + 2)
    adc     .Lsecond + 1, COLUMN(\n + 3)
    sbc     OWED, ZERO
    .if \n < 16
    store16 .Lfirst, Y, (LOW + \n)
    store16 .Lsecond, Y, (LOW + \n + 2)
    .endif
.endm

/* The square of the half at Z, or from the second entry of HALF. */
subroutine square_half
    .irp i, SIXTEEN
    ld      HALF + \i, Z+
    .endr
square_loaded_half:
    clr     ZEROS
    clr     COLUMN(0)
    .irp n, 0, 4, 8, 12, 16, 20, 24, 28
    four_columns \n
    .endr
    ret
end_routine square_half
