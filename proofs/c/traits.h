/* Comes before every file. It gives the portable C the traits of a processor with this size of `int`. */
#include "wattle/core/target.h"

/* ML-KEM's workspace on an AVR needs pointers of two bytes, which Frama-C lacks: WIDE_POINTERS does without.
 */
#if INT_BITS == 16 && !defined(WIDE_POINTERS) /* an AVR */
#undef WATTLE_8_BIT
#define WATTLE_8_BIT 1
#elif defined(UNALIGNED_WORDS) /* a Cortex-M4 */
#undef WATTLE_UNALIGNED_WORDS
#define WATTLE_UNALIGNED_WORDS 1
#endif
