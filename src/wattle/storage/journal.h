/* A power-safe journal: it keeps one record, and writes each new value to the next slot of a ring.
 * docs/how-it-works/protocol.md has the format, and says why no power cut can hurt.
 *
 * A wattle_journal lives for one operation: open it, change slot.record, append it, and wipe it. The record
 * may be secret; its length may not. All of an operation's variables lie in the structure, the small ones
 * first, and numbers stay as bytes: that keeps an 8-bit chip's code small.
 */
#ifndef WATTLE_JOURNAL_H
#define WATTLE_JOURNAL_H

#include "../core/compiler.h"
#include "storage.h"

#define JOURNAL_HEAD_BYTES   10
#define JOURNAL_RECORD_BYTES (WATTLE_STORAGE_SLOT_BYTES - JOURNAL_HEAD_BYTES)
#define JOURNAL_NUMBER_BYTES 4 /* of a check or a generation */

/* On EEPROM an append destroys this much of older records, from their start. Only a purge destroys all. */
#define JOURNAL_RETIRED_BYTES 32

/* WATTLE_OK or an error, in one register. */
typedef int_fast8_t wattle_outcome;

typedef struct {
    uint8_t version;
    uint8_t check[JOURNAL_NUMBER_BYTES];
    uint8_t length;
    uint8_t generation[JOURNAL_NUMBER_BYTES];
    uint8_t record[JOURNAL_RECORD_BYTES];
} wattle_journal_slot;

typedef struct WATTLE_MAY_ALIAS {
    const wattle_storage *storage; /* the caller sets these two */
    const wattle_sink *heartbeat;  /* may be NULL */
    size_t end;                    /* of the last whole page */
#if WATTLE_STORAGE_FLASH
    size_t slot_bytes;
    size_t page_mask; /* of what is retired as one: a slot of EEPROM, or a page of flash */
    uint8_t is_flash;
#endif
    size_t newest;  /* the offset of that record's slot */
    size_t at;      /* the slot in hand */
    uint8_t spoilt; /* slots after the newest that may once have held a record; at most 255 */
    uint8_t empty;  /* there is no record */
    uint8_t reach;  /* how much of a slot is retired */
    uint8_t generation[JOURNAL_NUMBER_BYTES]; /* the highest that any record may have */
    uint8_t ceiling[JOURNAL_NUMBER_BYTES];    /* of the search for the newest */
    uint8_t check[JOURNAL_NUMBER_BYTES];      /* of the newest, or zeros */
    wattle_journal_slot slot;
    uint8_t chunk[16];
} wattle_journal;

/* Read the newest record into `slot`, unless the storage is empty. Bytes past its end mean nothing.
 * Returns WATTLE_OK, WATTLE_ERR_SIZE for an unusable geometry, or WATTLE_ERR_STORE for damaged storage. */
WATTLE_MUST_CHECK wattle_outcome wattle_journal_open(wattle_journal *journal);

/* Straight after opening: replace the record with the one that was appended just before it. If that is gone,
 * or a slot is spoilt, this returns 0, and the journal must be opened again. */
WATTLE_MUST_CHECK uint8_t wattle_journal_step_back(wattle_journal *journal);

/* Write the first slot.length bytes of slot.record to the next slot that keeps them, and retire all records
 * but this and the one before. The rest of slot.record is overwritten. Returns WATTLE_OK or WATTLE_ERR_STORE.
 */
WATTLE_MUST_CHECK wattle_outcome wattle_journal_append(wattle_journal *journal);

/* Append the record so often that, after one more append, no byte of an earlier one remains. */
WATTLE_MUST_CHECK wattle_outcome wattle_journal_purge(wattle_journal *journal);

/* After an opening that found damage: try to make the storage blank. A cut may leave any record. */
void wattle_journal_clear(wattle_journal *journal);

void wattle_journal_heartbeat(const wattle_journal *journal);

/* Whether a > b, for public big-endian numbers of JOURNAL_NUMBER_BYTES. */
uint8_t wattle_journal_above(const uint8_t *a, const uint8_t *b);

/* Copy such a number. */
void wattle_journal_copy(uint8_t *to, const uint8_t *from);

/* Kernel: put the CRC-32 of `data` at `check`, and return whether it was there already. Only that is
 * released. */
uint8_t wattle_journal_stamp(uint8_t check[JOURNAL_NUMBER_BYTES], const uint8_t *data, uint8_t len);

#endif
