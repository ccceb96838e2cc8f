/* The room on the stack of a Cortex-M's sketch. */
#include "board.h"

#ifdef WATTLE_BOARD_CORTEX_STACK

#ifdef ARDUINO_NRF52_ADAFRUIT
#include <FreeRTOS.h>
#include <task.h>

static uintptr_t stack_floor(void)
{
    TaskStatus_t task;

    if (xTaskGetSchedulerState() == taskSCHEDULER_NOT_STARTED) {
        return UINTPTR_MAX;
    }
    vTaskGetInfo(NULL, &task, pdFALSE, eRunning);
    return (uintptr_t)task.pxStackBase;
}
#else
extern void *sbrk(ptrdiff_t increment);

static uintptr_t stack_floor(void)
{
    return (uintptr_t)sbrk(0);
}
#endif

size_t wattle_board_stack_left(void)
{
    uintptr_t floor = stack_floor(), top = (uintptr_t)__builtin_frame_address(0);

    /* A stack below the heap's end is an RTOS task's, whose bounds are not known here. */
    return top < floor ? SIZE_MAX : top - floor;
}

#endif
