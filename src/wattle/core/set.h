/* What the parameter sets of all schemes share.
 *
 * A set is a struct declared with WATTLE_FLASH whose first member is a wattle_sizes. A public call copies
 * it to RAM with wattle_set_open, and wipes the workspace on every path that has written to it.
 */
#ifndef WATTLE_SET_H
#define WATTLE_SET_H

#include "rom.h"

typedef struct {
    size_t of[WATTLE_STREAM_WORK + 1]; /* indexed by wattle_size */
} wattle_sizes;

/* Initialisers from a set's public macros, as in WATTLE_KEM_SIZES(WATTLE_MLKEM768). */
/* clang-format off */
#define WATTLE_PKE_SIZES(SET)                                                                        \
    {{SET##_PUBLIC_KEY_BYTES, SET##_PRIVATE_KEY_BYTES, SET##_CIPHERTEXT_BYTES, SET##_MESSAGE_BYTES,  \
      SET##_KEYGEN_WORK, SET##_ENCRYPT_WORK, SET##_DECRYPT_WORK, SET##_STREAM_WORK}}
#define WATTLE_KEM_SIZES(SET)                                                                        \
    {{SET##_PUBLIC_KEY_BYTES, SET##_PRIVATE_KEY_BYTES, SET##_CIPHERTEXT_BYTES, 0,                    \
      SET##_KEYGEN_WORK, SET##_ENCAPS_WORK, SET##_DECAPS_WORK, SET##_STREAM_WORK}}
/* clang-format on */

/* One of a set's sizes; 0 if `what` names none or the set is out of reach. `set` is in flash. */
size_t wattle_set_size(const void *set, wattle_size what);

/* Returns WATTLE_OK, WATTLE_ERR_FLASH, or WATTLE_ERR_SIZE unless `work` is aligned and has `need` bytes. */
WATTLE_INLINE int wattle_check_work(size_t need, const void *work, size_t work_len)
{
    if (!wattle_rom_in_reach()) {
        return WATTLE_ERR_FLASH;
    }
    if (work == NULL || work_len < need || (uintptr_t)work % WATTLE_WORK_ALIGN != 0) {
        return WATTLE_ERR_SIZE;
    }
    return WATTLE_OK;
}

/* Copy the `set_len` bytes of a set from flash to `copy`, and check the workspace against the size `need`.
 * Returns WATTLE_OK, WATTLE_ERR_SIZE or WATTLE_ERR_FLASH. */
WATTLE_MUST_CHECK int wattle_set_open(void *copy, const void *set, size_t set_len, wattle_size need,
                                      const void *work, size_t work_len);

#endif
