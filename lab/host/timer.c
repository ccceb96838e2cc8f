/* Time a list of C calls with no Python between them, and give every library the same cheap randomness. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

/* Any function of up to ten words: on 64-bit Unix the caller owns the arguments, so spare ones do no harm. */
typedef struct {
    uint8_t (*function)(size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t);
    size_t arguments[10];
    size_t returns_status;
} call;

/* The thread's own time, which stands still while another process has the core. */
static double seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The seconds that the calls took, or -1 if one of them failed. */
double time_calls(const call *calls, size_t count)
{
    size_t failed = 0;
    double start = seconds();

    for (size_t i = 0; i < count; i++) {
        const size_t *a = calls[i].arguments;
        uint8_t status = calls[i].function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);

        failed |= calls[i].returns_status && status != 0;
    }
    return failed ? -1 : seconds() - start;
}

/* SplitMix64, in the shape that liboqs asks for. It is no cryptographic generator. */
void fill_for_liboqs(uint8_t *out, size_t len)
{
    static uint64_t counter;

    while (len != 0) {
        uint64_t x = counter += 0x9e3779b97f4a7c15;

        x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
        x = (x ^ x >> 27) * 0x94d049bb133111eb;
        x ^= x >> 31;
        if (len < sizeof x) {
            memcpy(out, &x, len);
            return;
        }
        memcpy(out, &x, sizeof x);
        out += sizeof x;
        len -= sizeof x;
    }
}

int fill_for_wattle(void *unused, uint8_t *out, size_t len)
{
    (void)unused;
    fill_for_liboqs(out, len);
    return 0;
}

/* For libntru, 1 is success. */
uint8_t fill_for_libntru(uint8_t *out, uint16_t len, void *unused)
{
    return fill_for_wattle(unused, out, len) == 0;
}
