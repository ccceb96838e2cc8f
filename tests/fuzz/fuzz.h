/* What the libFuzzer harnesses share. */
#ifndef FUZZ_H
#define FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wattle.h"

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t len);

#define REQUIRE(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            (void)fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition);                    \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

/* A heap block of exactly `len` bytes, so that ASan sees any overrun: a copy of `data`, or zeros for NULL. */
static inline uint8_t *exact(const uint8_t *data, size_t len)
{
    uint8_t *block = calloc(len, 1); /* NOLINT(clang-analyzer-optin.portability.UnixAPI): zero is meant */

    REQUIRE(block != NULL);
    return data == NULL ? block : memcpy(block, data, len);
}

static inline int is_zero(const uint8_t *data, size_t len)
{
    return len == 0 || (data[0] == 0 && memcmp(data, data + 1, len - 1) == 0);
}

#endif
