/* Chi, x[i] ^= ~x[i + 1] & x[i + 2] on five words, which Keccak and Ascon share.
 *
 * RV32I has no AND NOT, so some words are held complemented (Bertoni et al., "Keccak implementation overview").
 * A term is then one AND if only x[i + 1] is, and one OR, which complements x[i] too, if only x[i + 2] is. Any
 * other case costs a NOT. Chi runs in place, since a term is the same with the new x[i + 1] as with the old.
 * That lets a word serve in both forms, so that a row may need no NOT at all.
 *
 * Bit i of .Lbefore and of .Lafter says whether x[i] is complemented before and after.
 */
#define IS_SET(mask, i) (((mask) >> ((i) % 5)) & 1)

.macro either operation, opposite, to, next, after_next, next_is_wrong, after_next_is_wrong
    .if \next_is_wrong && \after_next_is_wrong
    \opposite \to, \next, \after_next
    not     \to, \to
    .elseif \next_is_wrong
    not     \to, \next
    \operation \to, \to, \after_next
    .elseif \after_next_is_wrong
    not     \to, \after_next
    \operation \to, \to, \next
    .else
    \operation \to, \next, \after_next
    .endif
.endm

/* What x[i] is to be XORed with. `next_as` is the mask that holds for x[i + 1] by now. */
.macro term to, i, next, after_next, next_as
    .set .Lnext, IS_SET(\next_as, \i + 1)
    .set .Lafter_next, IS_SET(.Lbefore, \i + 2)
    .if IS_SET(.Lbefore ^ .Lafter, \i)
    either  or, and, \to, \next, \after_next, .Lnext, !.Lafter_next
    .else
    either  and, or, \to, \next, \after_next, !.Lnext, .Lafter_next
    .endif
.endm

/* Word `first` is the first to change, which decides how many NOTs it takes. 10 instructions, and those. */
.macro chi first, x0, x1, x2, x3, x4, one, other, i=0
    .if \i < \first
    chi     \first, \x1, \x2, \x3, \x4, \x0, \one, \other, (\i+1)
    .else
    term    \other, (\i+3), \x4, \x0, .Lbefore
    term    \one, \i, \x1, \x2, .Lbefore
    xor     \x0, \x0, \one
    term    \one, (\i+2), \x3, \x4, .Lbefore
    xor     \x2, \x2, \one
    term    \one, (\i+4), \x0, \x1, .Lafter
    xor     \x4, \x4, \one
    term    \one, (\i+1), \x2, \x3, .Lafter
    xor     \x1, \x1, \one
    xor     \x3, \x3, \other
    .endif
.endm
