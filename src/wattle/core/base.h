/* Public header. */
/* What every Wattle call shares: result codes, callbacks, workspaces and sizes.
 *
 * Byte buffers may have any alignment and must not overlap. An argument that ends in `_cap` is the size of an
 * output buffer, which may be larger than needed. The length of a key or a ciphertext that is passed in must
 * be exact. After an error no output holds a secret.
 */
#ifndef WATTLE_BASE_H
#define WATTLE_BASE_H

#include <stddef.h>
#include <stdint.h>

#include "target.h"

#define WATTLE_VERSION "0.1.0"

#ifdef __cplusplus
#define WATTLE_EXTERN extern "C"
#else
#define WATTLE_EXTERN extern
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define WATTLE_API        WATTLE_EXTERN __attribute__((visibility("default")))
#define WATTLE_MUST_CHECK __attribute__((warn_unused_result))
#else
#define WATTLE_API WATTLE_EXTERN
#define WATTLE_MUST_CHECK
#endif

/* What a call returns. A KEM does not refuse a forged ciphertext: it gives an unrelated secret. After
 * WATTLE_ERR_IO, discard what the sink has received. */
enum {
    WATTLE_OK = 0,
    WATTLE_ERR_SIZE = -1,    /* a wrong length, too little room, or a short or misaligned workspace */
    WATTLE_ERR_KEY = -2,     /* a malformed key, or one of another set */
    WATTLE_ERR_DECRYPT = -3, /* the ciphertext was refused; the reason stays secret */
    WATTLE_ERR_RNG = -4,     /* the generator failed, or is stuck or NULL */
    WATTLE_ERR_IO = -5,      /* a source or a sink failed, or is NULL */
    WATTLE_ERR_FLASH = -6,   /* AVR: the library's tables were linked beyond the first 64 KB of flash */
    WATTLE_ERR_STORE = -7,   /* the device's store is blank or damaged, or did not keep a write */
    WATTLE_ERR_LIMIT = -8,   /* a counter has run out */
    WATTLE_ERR_MEMORY = -9   /* Arduino: too little free RAM for the call */
};

/* A random generator: `fill` writes `len` random bytes to `out`.
 *
 * Every callback gets its structure's `ctx`, and returns 0 on success. The offsets and lengths that it sees
 * never depend on a secret. A NULL structure or function counts as a callback that fails, unless the call
 * says that it is optional. */
typedef struct {
    int (*fill)(void *ctx, uint8_t *out, size_t len);
    void *ctx;
} wattle_rng;

/* Takes a call's output, a part at a time. A write of length zero is a heartbeat, for feeding a watchdog. */
typedef struct {
    int (*write)(void *ctx, const uint8_t *data, size_t len);
    void *ctx;
} wattle_sink;

/* An input of `len` bytes that need not be in RAM: `read` copies a part of it to `out`. A part may be read
 * several times, and must have the same bytes each time. */
typedef struct {
    int (*read)(const void *ctx, uint8_t *out, size_t offset, size_t len);
    const void *ctx;
    size_t len;
} wattle_source;

#if WATTLE_8_BIT
#define WATTLE_WORK_ALIGN 1
#else
#define WATTLE_WORK_ALIGN 8
#endif

/* Declare `name`, an array of `bytes` bytes that is aligned for use as a workspace. */
#ifdef _MSC_VER
#define WATTLE_WORKSPACE(name, bytes) __declspec(align(WATTLE_WORK_ALIGN)) uint8_t name[bytes]
#else
#define WATTLE_WORKSPACE(name, bytes) uint8_t name[bytes] __attribute__((aligned(WATTLE_WORK_ALIGN)))
#endif

/* Keep the constant `name` in flash, within reach of wattle_flash_read. It stands after the name.
 *
 *     static const uint8_t key[] WATTLE_FLASH(key) = {...};
 *
 * The AVR linker puts .progmem.gcc* sections ahead of all PROGMEM data, so these stay in the first 64 KB
 * however many other constants the program has. */
#if WATTLE_SEPARATE_FLASH
#define WATTLE_FLASH(name) __attribute__((section(".progmem.gcc_wattle." #name)))
#else
#define WATTLE_FLASH(name)
#endif

/* What wattle_<scheme>_size can tell: the values of the WATTLE_<SET>_* macros. A KEM has no message, and
 * its ENCAPS and DECAPS workspaces are the ENCRYPT and DECRYPT ones here. */
typedef enum {
    WATTLE_PUBLIC_KEY_BYTES = 0,
    WATTLE_PRIVATE_KEY_BYTES = 1,
    WATTLE_CIPHERTEXT_BYTES = 2,
    WATTLE_MESSAGE_BYTES = 3,
    WATTLE_KEYGEN_WORK = 4,
    WATTLE_ENCRYPT_WORK = 5,
    WATTLE_DECRYPT_WORK = 6,
    WATTLE_STREAM_WORK = 7
} wattle_size;

/* Zero memory in a way that the compiler cannot drop. */
WATTLE_API void wattle_wipe(void *data, size_t len);

#endif
