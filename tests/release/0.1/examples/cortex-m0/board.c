/* The serial port and the random generator of the nRF51, wired as on a BBC micro:bit. */
#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define UART_START_SENDING REGISTER(0x40002008)
#define UART_SENT          REGISTER(0x4000211c)
#define UART_ENABLE        REGISTER(0x40002500)
#define UART_PIN           REGISTER(0x4000250c)
#define UART_DATA          REGISTER(0x4000251c)
#define UART_BAUD_RATE     REGISTER(0x40002524)

#define RNG_START        REGISTER(0x4000d000)
#define RNG_STOP         REGISTER(0x4000d004)
#define RNG_READY        REGISTER(0x4000d100)
#define RNG_CORRECT_BIAS REGISTER(0x4000d504)
#define RNG_VALUE        REGISTER(0x4000d508)

enum { USB_BRIDGE_PIN = 24, BAUD_115200 = 0x01d7e000, UART_ON = 4 };

void board_start(void)
{
    UART_PIN = USB_BRIDGE_PIN;
    UART_BAUD_RATE = BAUD_115200;
    UART_ENABLE = UART_ON;
    UART_START_SENDING = 1;
}

void board_write(const uint8_t *data, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        UART_SENT = 0;
        UART_DATA = data[i];
        while (!UART_SENT) {
        }
    }
}

void board_random(uint8_t *out, size_t len)
{
    RNG_CORRECT_BIAS = 1;
    RNG_START = 1;
    for (size_t i = 0; i < len; i++) {
        RNG_READY = 0;
        while (!RNG_READY) {
        }
        out[i] = (uint8_t)RNG_VALUE;
    }
    RNG_STOP = 1;
}
