#include "journal.h"

#include <string.h>

#include "../core/callback.h"
#include "../core/crc32.h"
#include "../core/ct.h"

#define VERSION        0x4a
#define SLOT_BYTES     WATTLE_STORAGE_SLOT_BYTES
#define MAX_UNIT_BYTES 256
#define LEAD_BYTES     (JOURNAL_HEAD_BYTES + JOURNAL_RETIRED_BYTES)
#define CHECKED_HEAD   (JOURNAL_HEAD_BYTES - offsetof(wattle_journal_slot, length))
#define FILLER         0xff
#define NOWHERE        1 /* no page starts there */

/* A torn write may look blank and yet refuse the next one. The search for spoilt slots passes this many. */
#define TORN_BLANKS 3

#if WATTLE_STORAGE_FLASH
#define IS_FLASH(journal)    ((journal)->is_flash)
#define STRIDE(journal)      ((journal)->slot_bytes)
#define PAGE_OF(journal, at) ((at) & (journal)->page_mask)
#define PAGE_BYTES(journal)  (0 - (journal)->page_mask)
#define READ_AT_ONCE         16 /* a chunk */
#else
#define IS_FLASH(journal)    0
#define STRIDE(journal)      SLOT_BYTES
#define PAGE_OF(journal, at) (at)
#define PAGE_BYTES(journal)  SLOT_BYTES
#define READ_AT_ONCE         1
#endif

WATTLE_STATIC_ASSERT(slot_has_no_padding, sizeof(wattle_journal_slot) == SLOT_BYTES);

/* Numbers. */

WATTLE_NOINLINE uint8_t wattle_journal_above(const uint8_t *a, const uint8_t *b)
{
    uint8_t left = JOURNAL_NUMBER_BYTES, x, y;

    do {
        x = *a++;
        y = *b++;
    } while (x == y && --left != 0);
    return x > y;
}

WATTLE_NOINLINE static void count(uint8_t *number)
{
    for (uint8_t *digit = number + JOURNAL_NUMBER_BYTES; digit != number && ++*--digit == 0;) {
    }
}

WATTLE_NOINLINE void wattle_journal_copy(uint8_t *to, const uint8_t *from)
{
    for (uint8_t left = JOURNAL_NUMBER_BYTES; left != 0; left--) {
        *to++ = *from++;
    }
}

/* Whether no bit differed, which is released: it says whether the medium is sound. */
WATTLE_INLINE uint8_t none(uint8_t differences)
{
    uint8_t differ = wattle_ct_nonzero8(differences);

    WATTLE_DECLASSIFY(&differ, sizeof differ);
    return (uint8_t)(differ + 1);
}

#if WATTLE_NEEDS_TWIN(wattle_journal_stamp)
WATTLE_NOINLINE uint8_t WATTLE_TWIN(wattle_journal_stamp)(uint8_t check[JOURNAL_NUMBER_BYTES],
                                                          const uint8_t *data, uint8_t len)
{
    uint32_t crc = wattle_crc32(0, data, len);
    uint8_t differences = 0;

    for (uint8_t *digit = check + JOURNAL_NUMBER_BYTES; digit != check; crc >>= 8) {
        differences |= *--digit ^ (uint8_t)crc;
        *digit = (uint8_t)crc;
    }
    return none(differences);
}
#endif

/* The slot in hand. Each function that talks to the medium returns whether it succeeded. */

WATTLE_NOINLINE void wattle_journal_heartbeat(const wattle_journal *journal)
{
    (void)wattle_heartbeat(journal->heartbeat);
}

/* Move on round the ring. Returns 0 on reaching the newest record. */
WATTLE_NOINLINE static uint8_t advance(wattle_journal *journal)
{
    size_t at = journal->at + STRIDE(journal);

    journal->at = at = at == journal->end ? 0 : at;
    return at != journal->newest;
}

WATTLE_NOINLINE static uint8_t read_slot(const wattle_journal *journal, void *out, uint8_t from, uint8_t len)
{
    const wattle_storage *storage = journal->storage;

    return storage->read(storage->ctx, out, journal->at + from, len) == 0;
}

WATTLE_NOINLINE static uint8_t write_slot(const wattle_journal *journal, const void *data, uint8_t from,
                                          size_t len)
{
    const wattle_storage *storage = journal->storage;

    return storage->write(storage->ctx, data, journal->at + from, len) == 0;
}

/* A failure shows when a slot is not blank, or does not keep a write. */
static void erase_page(const wattle_journal *journal, size_t page)
{
    const wattle_storage *storage = journal->storage;

    for (size_t done = 0; done < PAGE_BYTES(journal); done += storage->page_bytes) {
        wattle_journal_heartbeat(journal);
        (void)storage->erase(storage->ctx, page + done);
    }
}

/* Whether the slot's first `len` bytes are those of journal->slot or, with `blank`, each 0x00 or 0xff. */
WATTLE_NOINLINE static uint8_t holds(wattle_journal *journal, uint8_t len, uint8_t blank)
{
    uint8_t differences = 0;

    for (uint8_t i = 0; i < len; i++) {
        uint8_t within = i % READ_AT_ONCE;

        if (within == 0 && !read_slot(journal, journal->chunk, i, READ_AT_ONCE)) {
            return 0;
        }
        uint8_t byte = journal->chunk[within];
        differences |= blank ? (uint8_t)(byte + 1) & 0xfe : byte ^ ((const uint8_t *)&journal->slot)[i];
    }
    return none(differences);
}

#define is_blank(journal, len) holds(journal, len, 1)

WATTLE_NOINLINE static uint8_t stamp(wattle_journal_slot *slot)
{
    return wattle_journal_stamp(slot->check, &slot->length, (uint8_t)(CHECKED_HEAD + slot->length));
}

/* Reading a record takes two steps, so that the search can skip the second. */
WATTLE_NOINLINE static uint8_t read_head(wattle_journal *journal)
{
    return read_slot(journal, &journal->slot, 0, JOURNAL_HEAD_BYTES) && journal->slot.version == VERSION;
}

WATTLE_NOINLINE static uint8_t read_record(wattle_journal *journal)
{
    if (journal->slot.length > JOURNAL_RECORD_BYTES) {
        return 0;
    }
    return read_slot(journal, journal->slot.record, JOURNAL_HEAD_BYTES, journal->slot.length)
               ? stamp(&journal->slot)
               : 0;
}

WATTLE_NOINLINE static uint8_t is_older(const wattle_journal *journal)
{
    return wattle_journal_above(journal->generation, journal->slot.generation);
}

/* Opening. */

WATTLE_INLINE uint8_t is_power_of_two(size_t x)
{
    return x != 0 && (x & (x - 1)) == 0;
}

/* Returns whether the geometry will do. */
static uint8_t measure(wattle_journal *journal)
{
    const wattle_storage *storage = journal->storage;
    size_t slot = SLOT_BYTES, page = SLOT_BYTES, spare = SLOT_BYTES;

    if (storage->erase != NULL) {
        size_t unit = storage->unit_bytes;

        page = storage->page_bytes;
        if (!WATTLE_STORAGE_FLASH || !is_power_of_two(page) || !is_power_of_two(unit) ||
            unit > MAX_UNIT_BYTES || unit > page) {
            return 0;
        }
        slot = unit > slot ? unit : slot;
        page = page > slot ? page : slot;
        spare = 3 * slot; /* while a page is erased, two records stay and one slot is about to be written */
    }
#if WATTLE_STORAGE_FLASH
    journal->slot_bytes = slot;
    journal->page_mask = 0 - page;
    journal->is_flash = storage->erase != NULL;
#endif
    journal->end = storage->len & (0 - page);
    return journal->end >= page + spare;
}

/* The valid record with the highest generation below the ceiling. Backwards, so that few are read whole. */
static void find_newest(wattle_journal *journal)
{
    wattle_wipe(journal->generation, sizeof journal->generation);
    journal->empty = 1;
    journal->at = journal->end;
    do {
        journal->at -= STRIDE(journal);
        if (read_head(journal) && !is_older(journal) &&
            wattle_journal_above(journal->ceiling, journal->slot.generation) && read_record(journal)) {
            wattle_journal_copy(journal->generation, journal->slot.generation);
            journal->newest = journal->at;
            journal->empty = 0;
        }
    } while (journal->at != 0);
}

/* There is no valid record. A cut in the first append explains anything from that slot's page on. */
static wattle_outcome open_empty(wattle_journal *journal)
{
    size_t first = journal->end - STRIDE(journal);

    if (IS_FLASH(journal)) {
        first -= STRIDE(journal); /* so that two records end a page */
    }
    journal->newest = first - STRIDE(journal);
    for (journal->at = PAGE_OF(journal, first); journal->at != 0;) {
        journal->at -= STRIDE(journal);
        if (!is_blank(journal, SLOT_BYTES)) {
            return WATTLE_ERR_STORE;
        }
    }
    return WATTLE_OK;
}

/* Walk on from the newest record, up to blank slots or an older record. */
static void count_spoilt(wattle_journal *journal)
{
    uint8_t blanks = 0;

    journal->at = journal->newest;
    while (advance(journal) && journal->spoilt != UINT8_MAX) {
        if (is_blank(journal, IS_FLASH(journal) ? SLOT_BYTES : LEAD_BYTES)) {
            if (!IS_FLASH(journal) || ++blanks > TORN_BLANKS) {
                return;
            }
        } else if (read_head(journal) && is_older(journal) && read_record(journal)) {
            return;
        } else {
            journal->spoilt++;
            blanks = 0;
        }
    }
}

WATTLE_NOINLINE wattle_outcome wattle_journal_open(wattle_journal *journal)
{
    /* A failed reading, or a record that is shorter than its reader expects, must leave no byte unset. */
    wattle_wipe((uint8_t *)journal + offsetof(wattle_journal, end),
                sizeof *journal - offsetof(wattle_journal, end));
    if (journal->storage->read == NULL || journal->storage->write == NULL) {
        return WATTLE_ERR_STORE; /* with `end` at 0, there is nothing to clear */
    }
    if (!measure(journal)) {
        return WATTLE_ERR_SIZE;
    }
    journal->reach = LEAD_BYTES;
    memset(journal->ceiling, UINT8_MAX, sizeof journal->ceiling);
    do { /* a torn record may be valid at one reading and not at the next: then search again, below it */
        journal->spoilt = 0;
        find_newest(journal);
        if (journal->empty) {
            return open_empty(journal);
        }
        count_spoilt(journal);
        wattle_journal_copy(journal->ceiling, journal->generation);
        journal->at = journal->newest;
    } while (!read_head(journal) || !read_record(journal));
    wattle_journal_copy(journal->check, journal->slot.check);
    if (journal->spoilt != 0) {
        count(journal->generation); /* the newest record no longer has a predecessor to step back to */
    }
    return WATTLE_OK;
}

WATTLE_NOINLINE uint8_t wattle_journal_step_back(wattle_journal *journal)
{
    journal->at = (journal->newest != 0 ? journal->newest : journal->end) - STRIDE(journal);
    if (!read_head(journal) || !is_older(journal) || !read_record(journal)) {
        return 0;
    }
    count(journal->slot.generation); /* spoilt slots have raised the generation further than this */
    return is_older(journal) ^ 1;
}

/* Appending. */

WATTLE_NOINLINE static void overwrite(const wattle_journal *journal)
{
    uint8_t filler[LEAD_BYTES];
    uint8_t from = 0;

    memset(filler, FILLER, sizeof filler);
    do {
        uint8_t len = journal->reach - from;

        wattle_journal_heartbeat(journal);
        (void)write_slot(journal, filler, from, len < sizeof filler ? len : sizeof filler);
        from += sizeof filler;
    } while (from < journal->reach);
}

/* Destroy the records outside the newest one's page and another. What is too worn to change is left. */
static void retire(wattle_journal *journal, size_t kept)
{
    for (size_t erased = NOWHERE; journal->at != journal->end; journal->at += STRIDE(journal)) {
        size_t page = PAGE_OF(journal, journal->at);

        if (page == kept || page == PAGE_OF(journal, journal->newest) ||
            (IS_FLASH(journal) && page == erased) || is_blank(journal, journal->reach)) {
            continue;
        }
        if (IS_FLASH(journal)) {
            erase_page(journal, page);
            erased = page;
        } else {
            overwrite(journal);
        }
    }
}

void wattle_journal_clear(wattle_journal *journal)
{
    journal->reach = SLOT_BYTES;
    journal->newest = journal->end;
    journal->at = 0;
    retire(journal, NOWHERE);
}

/* Apart, so that only storage with such units pays this stack. */
WATTLE_NOINLINE static uint8_t write_large_unit(const wattle_journal *journal)
{
    uint8_t unit[MAX_UNIT_BYTES];

    memset(unit, FILLER, sizeof unit);
    memcpy(unit, &journal->slot, SLOT_BYTES);
    uint8_t written = write_slot(journal, unit, 0, sizeof unit);
    wattle_wipe(unit, SLOT_BYTES);
    return written;
}

/* Write the record under the next generation, and read it back. */
WATTLE_NOINLINE static uint8_t write_record(wattle_journal *journal)
{
    wattle_journal_slot *slot = &journal->slot;

    //@ split slot->length;
    memset(slot->record + slot->length, FILLER, (uint8_t)(JOURNAL_RECORD_BYTES - slot->length));
    //@ merge slot->length;
    slot->version = VERSION;
    count(journal->generation);
    wattle_journal_copy(slot->generation, journal->generation);
    (void)stamp(slot);
    wattle_journal_heartbeat(journal);

    uint8_t len = JOURNAL_HEAD_BYTES + slot->length;
    if (IS_FLASH(journal)) {
        if (journal->storage->unit_bytes > SLOT_BYTES) {
            return write_large_unit(journal) && holds(journal, SLOT_BYTES, 0);
        }
        len = (uint8_t)(((len - 1u) | (journal->storage->unit_bytes - 1)) + 1);
    } else if (journal->reach == SLOT_BYTES) {
        len = SLOT_BYTES;
    }
    return write_slot(journal, slot, 0, len) ? holds(journal, len, 0) : 0;
}

/* Do the erasing that must come before a write to the slot in hand. Returns 0 if there is nowhere to go. */
static uint8_t prepare_page(wattle_journal *journal, uint8_t *went_back)
{
    size_t next = journal->at + STRIDE(journal);

    next = next == journal->end ? 0 : next;
    if (next == PAGE_OF(journal, journal->newest)) { /* every slot since is spoilt: start this page again */
        if ((*went_back)++) {
            return 0;
        }
        next = journal->at = PAGE_OF(journal, journal->at);
    }
    if ((next & (PAGE_BYTES(journal) - 1)) == 0) {
        erase_page(journal, next); /* a valid record in a page's last slot proves that this ended */
    }
    return 1;
}

WATTLE_NOINLINE wattle_outcome wattle_journal_append(wattle_journal *journal)
{
    uint8_t went_back = 0;

    if (IS_FLASH(journal) && journal->empty) {
        erase_page(journal, PAGE_OF(journal, journal->newest + STRIDE(journal)));
    }
    journal->at = journal->newest;
    while (advance(journal) && (!IS_FLASH(journal) || prepare_page(journal, &went_back))) {
        if (IS_FLASH(journal) && !is_blank(journal, SLOT_BYTES)) {
            count(journal->generation);
        } else if (write_record(journal)) {
            size_t previous = PAGE_OF(journal, journal->newest);

            journal->newest = journal->at;
            journal->at = journal->empty = 0;
            retire(journal, previous);
            wattle_journal_copy(journal->check, journal->slot.check);
            return WATTLE_OK;
        }
        /* Two generations for each slot passed: if it turns valid, it neither wins nor is a predecessor. */
        count(journal->generation);
    }
    return WATTLE_ERR_STORE;
}

wattle_outcome wattle_journal_purge(wattle_journal *journal)
{
    size_t old_page = PAGE_OF(journal, journal->newest);
    wattle_outcome outcome;

    journal->reach = SLOT_BYTES;
    do {
        outcome = wattle_journal_append(journal);
    } while (outcome == WATTLE_OK && IS_FLASH(journal) && PAGE_OF(journal, journal->newest) == old_page);

    /* Flash retires whole pages in any case. EEPROM must not depend on an append that a cut may stop. */
    return outcome != WATTLE_OK || IS_FLASH(journal) ? outcome : wattle_journal_append(journal);
}
