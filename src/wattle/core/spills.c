#include "spills.h"

#if WATTLE_WIPES_SPILLS
WATTLE_NOINLINE void wattle_wipe_spills(size_t len)
{
    uint8_t frames[WATTLE_ALL_SPILLS];

    wattle_wipe(frames + sizeof frames - len, len);
}
#endif
