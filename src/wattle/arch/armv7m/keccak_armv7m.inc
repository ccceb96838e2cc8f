/* The form in which the ARMv7-M kernels hold a Keccak state.
 *
 * A lane is two words, its even bits and then its odd bits, so that rotating it rotates both words (Bertoni
 * et al., "Keccak implementation overview"). No instruction does those rotations. Each word *owes* one to the
 * left, and pays when it next meets another, as the shifted operand. What a word of the state owes is the
 * same after every round, and the assembler works it out here.
 */
#include "../keccak_constants.inc"

#define EVEN 0
#define ODD  1

/* The words of the state are numbered 0 to 49. */
#define WORD(x, y, half) (2 * ((x) + 5 * (y)) + (half))

/* What the ten words of theta's effect owe, column by column. The state inherits its debts from them, and
 * they from the last round's state: these values come back unchanged, which the permutation checks. */
#define EFFECT_DEBTS 5, 17, 27, 11, 22, 14, 18, 26, 14, 0

/* .Lowed = what the effect on this half of column x owes. */
.macro find_debt_of_effect x, half
    .set .Lnumber, 0
    .irp owed, EFFECT_DEBTS
    .if .Lnumber == 2 * (\x) + (\half)
    .set .Lowed, \owed
    .endif
    .set .Lnumber, .Lnumber + 1
    .endr
.endm

/* For the word that rho and pi bring to (x, y, half): .Lsource is its number before them, .Lcolumn its x
 * then, and .Lowed what it owes after them. */
.macro trace_back x, y, half
    .set .Lcolumn, ((\x) + 3 * (\y)) % 5
    .set .Lrho, 0
    .set .Llane, 1
    .set .Lstep, 0
    .rept 24
    .if .Llane == .Lcolumn + 5 * (\x)
    .set .Lrho, RHO_AT(.Lstep)
    .endif
    .set .Llane, PI(.Llane)
    .set .Lstep, .Lstep + 1
    .endr
    .set .Lsource, WORD(.Lcolumn, \x, (\half) ^ (.Lrho % 2))
    find_debt_of_effect .Lcolumn, (.Lsource % 2)
    .set .Lowed, (.Lowed + (.Lrho + 1 - (\half)) / 2) % 32
.endm

/* .Lowed = what a word of the state owes: as much as the input of chi that stood two places on. */
.macro find_debt word
    trace_back (((\word) / 2 + 2) % 5), ((\word) / 10), ((\word) % 2)
.endm

/* A byte for each of `count` words from `first` on: the ROR that incurs its debt (+1) or pays it (-1). */
.macro debts sign, first=0, count=50
    .set .Lword, \first
    .rept \count
    find_debt .Lword
    .byte   (\sign * .Lowed) & 31
    .set .Lword, .Lword + 1
    .endr
.endm

/* Exchange the upper `size` bits of every 2 `size` in a with the lower ones in b. 4 cycles. */
.macro exchange size, a, b, scratch
    eor     \scratch, \b, \a, lsr #\size
    and     \scratch, \scratch, #0xffffffff / ((1 << \size) + 1)
    eor     \b, \b, \scratch
    eor     \a, \a, \scratch, lsl #\size
.endm

/* The same for 16 bits, but a ends in `new_a`. 2 cycles, or 4 without DSP. */
.macro exchange_halves new_a, a, b
#if WATTLE_ARMV7EM
    pkhbt   \new_a, \a, \b, lsl #16
    pkhtb   \b, \b, \a, asr #16
#else
    uxth.w  \new_a, \a
    bfi     \new_a, \b, #16, #16
    lsr     \a, \a, #16
    bfi     \b, \a, #0, #16
#endif
.endm

/* From a lane's even and odd bits, in a and b, to its low and high word, in `low` and b. 18 cycles. */
.macro to_standard_order low, a, b
    .irp size, 1, 2, 4, 8
    exchange \size, \a, \b, \low
    .endr
    exchange_halves \low, \a, \b
.endm

/* From its low and high word, in a and b, to its even and odd bits, in `even` and b. 18 cycles. */
.macro to_interleaved even, a, b
    exchange_halves \even, \a, \b
    .irp size, 8, 4, 2, 1
    exchange \size, \even, \b, \a
    .endr
.endm
