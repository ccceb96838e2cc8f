#include "set.h"

size_t wattle_set_size(const void *set, wattle_size what)
{
    const wattle_sizes *sizes = set;
    size_t size = 0;

    if ((unsigned)what <= WATTLE_STREAM_WORK && wattle_rom_in_reach()) {
        wattle_rom_copy(&size, &sizes->of[what], sizeof size);
    }
    return size;
}

int wattle_set_open(void *copy, const void *set, size_t set_len, wattle_size need, const void *work,
                    size_t work_len)
{
    const wattle_sizes *sizes = copy;

    if (!wattle_rom_in_reach()) {
        return WATTLE_ERR_FLASH;
    }
    wattle_rom_copy(copy, set, set_len);
    return wattle_check_work(sizes->of[need], work, work_len);
}
