/* A power-safe journal: it keeps one record, and writes each new value to the next slot of a ring.
 * docs/protocol.md has the format, and says why no power cut can hurt.
 *
 * A wattle_journal lives for one operation: open it, change slot.record, append it, and wipe it. The record
 * may be secret; its length may not.
 */
#ifndef WATTLE_JOURNAL_H
#define WATTLE_JOURNAL_H

#include "../core/compiler.h"
#include "storage.h"

#define JOURNAL_HEAD_BYTES   10
#define JOURNAL_RECORD_BYTES (WATTLE_STORAGE_SLOT_BYTES - JOURNAL_HEAD_BYTES)
#define JOURNAL_CHECK_BYTES  4

/* On EEPROM an append destroys this much of older records, from their start. Only a purge destroys all. */
#define JOURNAL_RETIRED_BYTES 32

typedef struct {
    uint8_t version;
    uint8_t length;
    uint8_t generation[4];
    uint8_t check[JOURNAL_CHECK_BYTES];
    uint8_t record[JOURNAL_RECORD_BYTES];
} wattle_journal_slot;

typedef struct WATTLE_MAY_ALIAS {
    const wattle_storage *storage;
    const wattle_sink *heartbeat; /* may be NULL; the caller sets this and `storage` */
    size_t slot_bytes;
    size_t page_bytes; /* what is retired as one: a slot of EEPROM, or a page of flash */
    size_t end;        /* of the last whole page */
    size_t newest;     /* the offset of that record's slot */
    uint8_t spoilt;    /* slots after it that may once have held a record; at most 255 */
    uint8_t empty;     /* there is no record */
    uint8_t reach;     /* how much of a slot is retired */
    wattle_journal_slot slot;
} wattle_journal;

/* Read the newest record into `slot`, which is all zeros if the storage is empty.
 * Returns WATTLE_OK, WATTLE_ERR_SIZE for an unusable geometry, or WATTLE_ERR_STORE for damaged storage. */
WATTLE_MUST_CHECK int wattle_journal_open(wattle_journal *journal);

/* Straight after opening: replace the record with the one that was appended just before it. If that is gone,
 * this returns 0, and the journal must be opened again. */
WATTLE_MUST_CHECK uint8_t wattle_journal_step_back(wattle_journal *journal);

/* Write the first slot.length bytes of slot.record to the next slot that keeps them, and retire all records
 * but this and the one before. The rest of slot.record is overwritten. Returns WATTLE_OK or WATTLE_ERR_STORE.
 */
WATTLE_MUST_CHECK int wattle_journal_append(wattle_journal *journal);

/* Append the record so often that, after one more append, no byte of an earlier one remains. */
WATTLE_MUST_CHECK int wattle_journal_purge(wattle_journal *journal);

/* After an opening that gave WATTLE_ERR_STORE: try to make the storage blank. A cut may leave any record. */
void wattle_journal_clear(wattle_journal *journal);

#endif
