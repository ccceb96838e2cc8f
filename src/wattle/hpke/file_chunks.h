/* Header for the Python package alone. */
/* The chunks of an encrypted file, many at a call, for the Python package. These calls keep no state, so
 * threads may share a key. They are exported, but are not part of the public interface.
 * docs/reference/formats.md has the bytes. */
#ifndef WATTLE_FILE_CHUNKS_H
#define WATTLE_FILE_CHUNKS_H

#include "hpke.h"

#if SIZE_MAX > UINT16_MAX
#define WATTLE_FILE_CHUNK_BYTES ((size_t)65536)

/* Secret; its owner wipes it. The two formats differ only in where a chunk's number and the end mark go. */
typedef struct {
    uint8_t key[32];
    uint8_t nonce[12];
    uint8_t is_age;
} wattle_file_key;

/* For Wattle's own format, from a context after its schedule; for age's, from the payload key. */
WATTLE_API void wattle_file_key_from_hpke(wattle_file_key *key, const wattle_hpke *ctx);
WATTLE_API void wattle_file_key_for_age(wattle_file_key *key, const uint8_t payload_key[32]);

/* Seal `len` bytes as chunks number `first` and up; each grows by a tag. If `ends`, the file ends with these
 * bytes. If not, `len` is a multiple of the chunk's size. */
WATTLE_API void wattle_file_seal(const wattle_file_key *key, uint64_t first, int ends, uint8_t *out,
                                 const uint8_t *in, size_t len);

/* The reverse. Returns how many chunks opened before the first that did not, and leaves no other data. */
WATTLE_API WATTLE_MUST_CHECK size_t wattle_file_open(const wattle_file_key *key, uint64_t first, int ends,
                                                     uint8_t *out, const uint8_t *in, size_t len);
#endif

#endif
