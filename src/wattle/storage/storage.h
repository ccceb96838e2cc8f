/* Public header. */
/* Memory that survives a power cut, as the application describes it. docs/how-it-works/protocol.md has the
 * format. */
#ifndef WATTLE_STORAGE_H
#define WATTLE_STORAGE_H

#include "../core/base.h"

/* Each write of the node's state goes to the next slot, so more slots spread the wear. A slot has this size,
 * or `unit_bytes` if that is larger. */
#define WATTLE_STORAGE_SLOT_BYTES 128

/* Whether storage may be flash that is erased by pages. A sketch for a small AVR, which has an EEPROM and no
 * room to spare, does without that code unless this is defined as 1. */
#ifndef WATTLE_STORAGE_FLASH
#if defined(ARDUINO) && WATTLE_SMALL && WATTLE_8_BIT
#define WATTLE_STORAGE_FLASH 0
#else
#define WATTLE_STORAGE_FLASH 1
#endif
#endif

/* Callbacks return 0 on success, and offsets count from the start of this storage.
 *
 * EEPROM, FRAM or a file: `erase` is NULL, and `len` is at least 256; give it 384 or more if you can.
 * A cut may leave any value in the bytes being written, but must harm no other slot.
 *
 * Flash: `len` is at least one page, plus enough pages for three slots: so two, if a page holds four slots.
 * `page_bytes` and `unit_bytes` are powers of two, and a unit is at most 256. It may erase to 0xff or 0x00.
 */
typedef struct {
    int (*read)(void *ctx, uint8_t *out, size_t offset, size_t len);         /* may fail on a cut write */
    int (*write)(void *ctx, const uint8_t *data, size_t offset, size_t len); /* durable on return */
    int (*erase)(void *ctx, size_t offset); /* one page; NULL where any byte can be rewritten */
    void *ctx;
    size_t len;
    size_t page_bytes;
    size_t unit_bytes; /* with `erase`: writes are whole aligned units, each once between erases */
} wattle_storage;

#endif
