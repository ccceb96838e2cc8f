/* The frame around every prepared key, which is the same on all targets:
 *
 *     'P'   version   the set's HPKE id, 2 bytes   the scheme's own bytes   CRC-32 of all before, 4 bytes
 *
 * Numbers are little-endian. Public and private keys differ in their lengths.
 */
#ifndef WATTLE_PREPARED_H
#define WATTLE_PREPARED_H

#include "compiler.h"

#define WATTLE_PREPARED_VERSION        1
#define WATTLE_PREPARED_HEADER_BYTES   4
#define WATTLE_PREPARED_CHECKSUM_BYTES 4

/* Put the frame around the scheme's bytes. `len` includes it. */
void wattle_prepared_frame(uint8_t *key, size_t len, uint16_t id);

/* The check that every operation makes: the length and the header. Returns WATTLE_OK, WATTLE_ERR_SIZE,
 * WATTLE_ERR_KEY or WATTLE_ERR_IO. */
WATTLE_MUST_CHECK int wattle_prepared_check_header(const wattle_source *key, size_t len, uint16_t id);

/* The same, and the checksum. Only the verdict depends on the key's bytes. */
WATTLE_MUST_CHECK int wattle_prepared_check(const wattle_source *key, size_t len, uint16_t id);

#endif
