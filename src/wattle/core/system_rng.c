#include "io.h"

#if WATTLE_HAS_SYSTEM_RNG
#ifdef _WIN32
/* RtlGenRandom, by the name that advapi32 exports. Unlike bcrypt, that library is linked by default. */
__declspec(dllimport) unsigned char __stdcall SystemFunction036(void *out, unsigned long len);

static int getentropy(void *out, size_t len)
{
    return !SystemFunction036(out, (unsigned long)len);
}
#else
/* Declared here because the systems disagree on its header, and strict C99 hides it in all of them. */
extern int getentropy(void *out, size_t len);
#endif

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
