/* What the adapters for Cortex-M share. A storage's context is its address. */
#ifndef WATTLE_MAPPED_H
#define WATTLE_MAPPED_H

#include <string.h>

#include "board.h"
#include "chip.h"

static inline int mapped_read(void *start, uint8_t *out, size_t offset, size_t len)
{
    for (uintptr_t from = (uintptr_t)start + offset; len != 0; len--) {
        *out++ = chip_read8(from++);
    }
    return 0;
}

/* `len` if that span is whole pages between the program's end and `limit`, else 0. */
WATTLE_INLINE size_t mapped_room(uintptr_t address, size_t len, size_t page_bytes, uintptr_t limit)
{
    int whole = ((address | len) & (page_bytes - 1)) == 0;

    return whole && address >= chip_program_end() && address <= limit && len <= limit - address ? len : 0;
}

/* The journal's data has no alignment. */
WATTLE_INLINE uint32_t word_at(const uint8_t *data)
{
    uint32_t word;

    memcpy(&word, data, sizeof word);
    return word;
}

/* Whether those bits of a register take that value, within a time that nothing but a fault exceeds. */
WATTLE_INLINE int chip_await(uintptr_t address, uint32_t mask, uint32_t value)
{
    uint32_t patience = UINT32_C(1) << 22;

    while ((chip_read32(address) & mask) != value && --patience != 0) {
    }
    return patience != 0;
}

#endif
