#include "serial.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define UART_START_RECEIVING REGISTER(0x40002000)
#define UART_START_SENDING   REGISTER(0x40002008)
#define UART_RECEIVED        REGISTER(0x40002108)
#define UART_SENT            REGISTER(0x4000211c)
#define UART_ENABLE          REGISTER(0x40002500)
#define UART_PIN_OUT         REGISTER(0x4000250c)
#define UART_PIN_IN          REGISTER(0x40002514)
#define UART_DATA_IN         REGISTER(0x40002518)
#define UART_DATA_OUT        REGISTER(0x4000251c)
#define UART_BAUD_RATE       REGISTER(0x40002524)

#define TIMER_START    REGISTER(0x40008000)
#define TIMER_CAPTURE  REGISTER(0x40008040)
#define TIMER_WIDTH    REGISTER(0x40008508)
#define TIMER_DIVIDER  REGISTER(0x40008510)
#define TIMER_CAPTURED REGISTER(0x40008540)

enum { TO_BRIDGE = 24, FROM_BRIDGE = 25, BAUD_115200 = 0x01d7e000, UART_ON = 4, BITS_32 = 3, BY_16 = 4 };

void serial_start(void)
{
    UART_PIN_OUT = TO_BRIDGE;
    UART_PIN_IN = FROM_BRIDGE;
    UART_BAUD_RATE = BAUD_115200;
    UART_ENABLE = UART_ON;
    UART_START_SENDING = UART_START_RECEIVING = 1;
    TIMER_WIDTH = BITS_32;
    TIMER_DIVIDER = BY_16;
    TIMER_START = 1;
}

int serial_write(void *unused, const uint8_t *data, size_t len)
{
    (void)unused;
    for (; len != 0; len--) {
        UART_SENT = 0;
        UART_DATA_OUT = *data++;
        while (!UART_SENT) {
        }
    }
    return 0;
}

int serial_read(void)
{
    if (!UART_RECEIVED) {
        return -1;
    }
    UART_RECEIVED = 0;
    return (uint8_t)UART_DATA_IN;
}

uint32_t microseconds(void)
{
    TIMER_CAPTURE = 1;
    return TIMER_CAPTURED;
}
