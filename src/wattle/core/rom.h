/* Reading constants declared with WATTLE_FLASH. A secret may not index them, except on AVR. */
#ifndef WATTLE_ROM_H
#define WATTLE_ROM_H

#include <string.h>

#include "compiler.h"

#define WATTLE_ROM_INDEXING (WATTLE_SEPARATE_FLASH && WATTLE_SECRET_INDEXING)

#if WATTLE_SEPARATE_FLASH
#include <avr/pgmspace.h>
#define wattle_rom_u8(address)          pgm_read_byte(address)
#define wattle_rom_u16(address)         pgm_read_word(address)
#define wattle_rom_word(type, address)  ((type)pgm_read_word(address)) /* a size or a pointer */
#define wattle_rom_copy(out, from, len) memcpy_P(out, from, len)
#ifdef __clang__ /* pgm_read_dword's assembly needs an operand of 32 bits */
WATTLE_INLINE uint32_t wattle_rom_u32(const void *address)
{
    return pgm_read_word(address) | (uint32_t)pgm_read_word((const uint8_t *)address + 2) << 16;
}
#else
#define wattle_rom_u32(address) pgm_read_dword(address)
#endif
#else
#define wattle_rom_u8(address)          (*(address))
#define wattle_rom_u16(address)         (*(address))
#define wattle_rom_u32(address)         (*(address))
#define wattle_rom_word(type, address)  (*(address))
#define wattle_rom_copy(out, from, len) memcpy(out, from, len)
#endif

/* Whether a 16-bit address reaches every WATTLE_FLASH constant. It does unless the program starts high in
 * flash, as a boot loader does. The linker puts __trampolines_start right after the last of them. */
WATTLE_INLINE int wattle_rom_in_reach(void)
{
#ifdef __AVR_HAVE_ELPM__
    uint8_t page;
    __asm__("ldi %0, hh8(__trampolines_start)" : "=d"(page));
    return page == 0;
#else
    return 1;
#endif
}

#endif
