/* Consecutive words, by single loads and stores. N such loads take N + 1 cycles, as LDM does, but allow any
 * alignment and any order of registers; N stores take N, and one less straight after a load. That holds while
 * none straddles two words, so code around them keeps to 32-bit instructions.
 */
#include "armv7m.inc"

.macro transfer_words instruction, from, at, words:vararg
    .set word_at, \at
    .irp word, \words
    \instruction\().w \word, [\from, #word_at]
    .set word_at, word_at + 4
    .endr
.endm

.macro load_words from, at, words:vararg
    transfer_words ldr, \from, \at, \words
.endm

.macro store_words to, at, words:vararg
    transfer_words str, \to, \at, \words
.endm
