/* WattleNode on a micro:bit whose heap leaves it ever more stack. For each call, this prints the result that
 * first was not WATTLE_ERR_MEMORY, and the bytes that the call then left above the heap. */
#include <Arduino.h>
#include <wattle.h>

extern "C" {
#include "serial.h"
}

#define PAINT       0xa5
#define CHECK_BYTES 128 /* a stack that is already in the heap passes for an RTOS task's */

static volatile uint8_t *heap_end;

extern "C" void *sbrk(ptrdiff_t)
{
    return const_cast<uint8_t *>(heap_end);
}

unsigned long millis()
{
    return microseconds() / 1000;
}

void yield()
{
}

void delayMicroseconds(unsigned)
{
}

size_t Print::write(uint8_t)
{
    return 1;
}

int Stream::read()
{
    return -1;
}

template <class Call> __attribute__((noinline)) static void squeeze(Call call)
{
    volatile uint8_t *top;
    int16_t report[2] = {WATTLE_ERR_MEMORY, 0};

    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (heap_end = top - CHECK_BYTES; report[0] == WATTLE_ERR_MEMORY;) {
        heap_end -= 8;
        for (volatile uint8_t *byte = heap_end; byte != top; byte++) {
            *byte = PAINT;
        }
        report[0] = static_cast<int16_t>(call());
    }
    while (heap_end[report[1]] == PAINT) {
        report[1]++;
    }
    serial_write(nullptr, reinterpret_cast<uint8_t *>(report), sizeof report);
}

#include "gateway_key.h"

int main()
{
    static Stream line;
    static WattleNode<GATEWAY_KEY_WORK> node(gateway_key, line);

    serial_start();
    squeeze([] { return node.join(); });
    squeeze([] { return node.isDue() ? node.sendDue() : WATTLE_ERR_MEMORY; });
    squeeze([] { return node.forget(); });
}
