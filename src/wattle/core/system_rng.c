#include "io.h"

#if WATTLE_HAS_SYSTEM_RNG
/* Declared here because the systems disagree on its header, and strict C99 hides it in all of them. */
extern int getentropy(void *out, size_t len);

int wattle_system_fill(void *unused, uint8_t *out, size_t len)
{
    enum { MOST_PER_CALL = 256 };

    (void)unused;
    while (len != 0) {
        size_t take = len < MOST_PER_CALL ? len : MOST_PER_CALL;
        if (getentropy(out, take) != 0) {
            return 1;
        }
        out += take;
        len -= take;
    }
    return 0;
}
#endif
