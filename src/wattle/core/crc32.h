/* The CRC-32 of Ethernet and zlib. It finds damage, not forgery. */
#ifndef WATTLE_CRC32_H
#define WATTLE_CRC32_H

#include "compiler.h"

/* The CRC of any bytes followed by their own CRC, least significant byte first. */
#define WATTLE_CRC32_RESIDUE 0x2144df1cUL

/* Continue `crc`, which is 0 at first, over `len` more bytes. They may be secret. */
uint32_t wattle_crc32(uint32_t crc, const void *data, size_t len);

#endif
