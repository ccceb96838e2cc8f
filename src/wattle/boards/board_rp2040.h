/* What the RP2040's adapter needs of its surroundings: arduino-pico, or else the Pico SDK alone. */
#ifndef WATTLE_BOARD_RP2040_H
#define WATTLE_BOARD_RP2040_H

#include "board.h"

/* Call `work` while no interrupt and no other core can read the flash. Returns 0 if that was done. */
WATTLE_EXTERN int wattle_rp2040_alone(void (*work)(void *), void *argument);

#endif
