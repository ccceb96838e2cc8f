/* Serves lab/machines/monitored.py on targets that the lab does not simulate itself: it reads and writes
 * memory and calls functions by address. Every number on the wire has 64 bits, the low byte first.
 */
#include <string.h>

#include "monitor.h"

#ifdef WATTLE_VALGRIND
#include <valgrind/memcheck.h>
#define OPEN(data, len)   ((void)VALGRIND_MAKE_MEM_DEFINED(data, len))
#define CLOSE(data, len)  ((void)VALGRIND_MAKE_MEM_NOACCESS(data, len))
#define SECRET(data, len) ((void)VALGRIND_MAKE_MEM_UNDEFINED(data, len))
#define ERRORS()          VALGRIND_COUNT_ERRORS
#else
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define OPEN(data, len)  ASAN_UNPOISON_MEMORY_REGION(data, len)
#define CLOSE(data, len) ASAN_POISON_MEMORY_REGION(data, len)
#else
#define OPEN(data, len)  ((void)0)
#define CLOSE(data, len) ((void)0)
#endif
#define SECRET(data, len) ((void)0)
#define ERRORS()          0
#endif

enum { DO_WRITE, DO_READ, DO_OPEN, DO_CLOSE, DO_SECRET, DO_CALL, DO_RETURN };
enum { RETURNED = 0, ARGUMENTS = 14, CALLBACK_ARGUMENTS = 6 };

/* On all these ABIs a function may be given more words than it takes. */
typedef uintptr_t word;
typedef word (*any_function)(word, word, word, word, word, word, word, word, word, word, word, word, word,
                             word);

static word receive_word(void)
{
    uint8_t bytes[8];
    word value = 0;

    monitor_receive(bytes, sizeof bytes);
    for (size_t i = sizeof value; i-- > 0;) {
        value = value << 8 | bytes[i];
    }
    return value;
}

static void send_word(word value)
{
    uint8_t bytes[8];

    OPEN(&value, sizeof value);
    for (size_t i = 0; i < sizeof bytes; i++, value >>= 8) {
        bytes[i] = (uint8_t)value;
    }
    monitor_send(bytes, sizeof bytes);
}

/* Through a copy, so that looking at a secret does not release it. */
static void send_memory(const uint8_t *data, size_t len)
{
    uint8_t copy[32];

    for (size_t done = 0; done < len; done += sizeof copy) {
        size_t take = len - done < sizeof copy ? len - done : sizeof copy;
        memcpy(copy, data + done, take);
        OPEN(copy, take);
        monitor_send(copy, take);
    }
}

static void call(any_function function, size_t count)
{
    word a[ARGUMENTS] = {0};
    word value;

    for (size_t i = 0; i < count; i++) {
        a[i] = receive_word();
    }
    value = function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
    send_word(RETURNED);
    send_word(value);
    send_word(ERRORS());
}

word monitor_serve(void)
{
    for (;;) {
        word command = receive_word();
        word address = receive_word();
        size_t len = receive_word();
        uint8_t *data = (uint8_t *)address;

        if (command == DO_WRITE) {
            monitor_receive(data, len);
        } else if (command == DO_READ) {
            send_memory(data, len);
        } else if (command == DO_OPEN) {
            OPEN(data, len);
        } else if (command == DO_CLOSE) {
            CLOSE(data, len);
        } else if (command == DO_SECRET) {
            SECRET(data, len);
        } else if (command == DO_CALL) {
            call((any_function)address, len);
        } else {
            return address;
        }
    }
}

static word call_back(word slot, const word arguments[CALLBACK_ARGUMENTS])
{
    send_word(slot);
    for (size_t i = 0; i < CALLBACK_ARGUMENTS; i++) {
        send_word(arguments[i]);
    }
    return monitor_serve();
}

#define SLOT(number)                                                                                         \
    word lab_callback_##number(word a, word b, word c, word d, word e, word f);                              \
    word lab_callback_##number(word a, word b, word c, word d, word e, word f)                               \
    {                                                                                                        \
        const word arguments[CALLBACK_ARGUMENTS] = {a, b, c, d, e, f};                                       \
        return call_back(number, arguments);                                                                 \
    }

/* clang-format off */
SLOT(1) SLOT(2) SLOT(3) SLOT(4) SLOT(5) SLOT(6) SLOT(7) SLOT(8)
SLOT(9) SLOT(10) SLOT(11) SLOT(12) SLOT(13) SLOT(14) SLOT(15) SLOT(16)
