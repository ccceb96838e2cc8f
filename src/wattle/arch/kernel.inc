/* The first include of every assembly file, outside its guard. */
#include "back_ends.h"

/* A file that its guard empties would otherwise make the stack executable. */
#if defined(__linux__) && defined(__ELF__)
    .section .note.GNU-stack, "", %progbits
#endif

#if WATTLE_AVR
#include "avr/avr.inc"
#elif WATTLE_ARMV6M
#include "armv6m/armv6m.inc"
#elif WATTLE_RV32
#include "rv32/rv32.inc"
#endif
