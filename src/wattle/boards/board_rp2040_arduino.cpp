/* What arduino-pico offers only to C++: parking the other core, and the room on the stack. */
#include "board_rp2040.h"

#if defined(WATTLE_BOARD_RP2040) && defined(ARDUINO)
#include <Arduino.h>

int wattle_rp2040_alone(void (*work)(void *), void *argument)
{
#ifndef __FREERTOS /* there, parking masks the interrupts, and needs them until then */
    noInterrupts();
#endif
    rp2040.idleOtherCore();
    work(argument);
    rp2040.resumeOtherCore();
#ifndef __FREERTOS
    interrupts();
#endif
    return 0;
}

size_t wattle_board_stack_left(void)
{
#if ARDUINO_PICO_MAJOR >= 4
    int left = rp2040.getFreeStack();

    return left >= 0 ? static_cast<size_t>(left) : SIZE_MAX; /* else this is an RTOS task's stack */
#else
    return SIZE_MAX;
#endif
}

#endif
