/* The monitor on standard input and output. */
#include <stdio.h>
#include <stdlib.h>

#include "monitor.h"

/* Where the lab places buffers. */
uint8_t lab_arena[1 << 24] __attribute__((aligned(64)));

void monitor_receive(uint8_t *out, size_t len)
{
    if (fflush(stdout) != 0 || fread(out, 1, len, stdin) != len) {
        _Exit(0);
    }
}

void monitor_send(const uint8_t *data, size_t len)
{
    if (fwrite(data, 1, len, stdout) != len) {
        _Exit(0);
    }
}

int main(void)
{
    return (int)monitor_serve();
}
