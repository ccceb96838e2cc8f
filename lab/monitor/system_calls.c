/* The monitor where qemu serves system calls but there is no C library to make them: see start.S. */
#include "monitor.h"

long lab_read(int stream, void *out, size_t len);
long lab_write(int stream, const void *data, size_t len);
void lab_exit(int status);

/* Where the lab places buffers. */
uint8_t lab_arena[64 * 1024] __attribute__((aligned(16)));

static size_t moved(long result)
{
    if (result <= 0) {
        lab_exit(0);
    }
    return (size_t)result;
}

void monitor_receive(uint8_t *out, size_t len)
{
    for (size_t done = 0; done < len;) {
        done += moved(lab_read(0, out + done, len - done));
    }
}

void monitor_send(const uint8_t *data, size_t len)
{
    for (size_t done = 0; done < len;) {
        done += moved(lab_write(1, data + done, len - done));
    }
}
