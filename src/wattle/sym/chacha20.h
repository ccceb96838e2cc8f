/* ChaCha20 (RFC 8439). Everything but lengths and addresses may be secret. */
#ifndef WATTLE_CHACHA20_H
#define WATTLE_CHACHA20_H

#include "../core/compiler.h"

#define WATTLE_CHACHA20_KEY_BYTES   32
#define WATTLE_CHACHA20_NONCE_BYTES 12
#define WATTLE_CHACHA20_BLOCK_BYTES 64
/* What is left of one stream after its first block. */
#define WATTLE_CHACHA20_MAX_BYTES ((uint64_t)UINT32_MAX * WATTLE_CHACHA20_BLOCK_BYTES)

/* Words 4 to 15 of the cipher's input. The kernels know this layout. */
typedef struct {
    const uint8_t *key; /* WATTLE_CHACHA20_KEY_BYTES, at any alignment */
    uint32_t counter;
    uint8_t nonce[WATTLE_CHACHA20_NONCE_BYTES];
} wattle_chacha20;

typedef union WATTLE_MAY_ALIAS {
    uint8_t bytes[WATTLE_CHACHA20_BLOCK_BYTES];
    uint32_t words[WATTLE_CHACHA20_BLOCK_BYTES / 4];
} wattle_chacha20_buffer;

/* Kernel: out->bytes = the next block of the key stream. Advances the counter. */
void wattle_chacha20_block(wattle_chacha20 *cipher, wattle_chacha20_buffer *out);

/* out = in ^ key stream, or the key stream itself if `in` is NULL. `out` may be `in`. The rest of the last
 * block is dropped. `scratch` is left holding key stream, for its owner to wipe. */
void wattle_chacha20_xor(wattle_chacha20 *cipher, wattle_chacha20_buffer *scratch, uint8_t *out,
                         const uint8_t *in, size_t len);

#endif
