#include "journal.h"

#include <string.h>

#include "../core/bytes.h"
#include "../core/callback.h"
#include "../core/crc32.h"
#include "../core/ct.h"

#define VERSION        0x4a
#define SLOT_BYTES     WATTLE_STORAGE_SLOT_BYTES
#define MAX_UNIT_BYTES 256
#define LEAD_BYTES     (JOURNAL_HEAD_BYTES + JOURNAL_RETIRED_BYTES)
#define CHUNK_BYTES    16
#define FILLER         0xff
#define NOWHERE        1 /* no page starts there */

/* A torn write may look blank and yet refuse the next one. The search for spoilt slots passes this many. */
#define TORN_BLANKS 3

WATTLE_STATIC_ASSERT(slot_has_no_padding, sizeof(wattle_journal_slot) == SLOT_BYTES);

WATTLE_INLINE uint8_t is_flash(const wattle_journal *journal)
{
    return journal->storage->erase != NULL;
}

WATTLE_INLINE size_t page_of(const wattle_journal *journal, size_t at)
{
    return at & (0 - journal->page_bytes);
}

static size_t slot_after(const wattle_journal *journal, size_t at)
{
    at += journal->slot_bytes;
    return at == journal->end ? 0 : at;
}

/* Talking to the medium. Each of these returns whether it succeeded. */

static uint8_t read_bytes(const wattle_journal *journal, void *out, size_t at, size_t len)
{
    const wattle_storage *storage = journal->storage;

    return storage->read != NULL && storage->read(storage->ctx, out, at, len) == 0;
}

static uint8_t write_bytes(const wattle_journal *journal, const void *data, size_t at, size_t len)
{
    const wattle_storage *storage = journal->storage;

    (void)wattle_heartbeat(journal->heartbeat);
    return storage->write != NULL && storage->write(storage->ctx, data, at, len) == 0;
}

/* A failure shows when a slot is not blank, or does not keep a write. */
static void erase_page(const wattle_journal *journal, size_t page)
{
    const wattle_storage *storage = journal->storage;

    for (size_t done = 0; done < journal->page_bytes; done += storage->page_bytes) {
        (void)wattle_heartbeat(journal->heartbeat);
        (void)storage->erase(storage->ctx, page + done);
    }
}

/* Whether the medium has `expected` there or, if that is NULL, is blank. The answer is released: it says
 * whether the medium is sound. */
WATTLE_NOINLINE static uint8_t holds(const wattle_journal *journal, const uint8_t *expected, size_t at,
                                     uint8_t len)
{
    uint8_t chunk[CHUNK_BYTES], differ = 0;

    for (uint8_t i = 0; i < len; i++) {
        if (i % CHUNK_BYTES == 0 && !read_bytes(journal, chunk, at + i, CHUNK_BYTES)) {
            differ = 1;
            break;
        }
        uint8_t byte = chunk[i % CHUNK_BYTES];
        differ |= expected != NULL ? byte ^ expected[i] : (uint8_t)(byte + 1) & 0xfe;
    }
    wattle_wipe(chunk, sizeof chunk);
    differ = wattle_ct_nonzero8(differ);
    WATTLE_DECLASSIFY(&differ, sizeof differ);
    return differ == 0;
}

static uint8_t is_blank(const wattle_journal *journal, size_t at, uint8_t len)
{
    return holds(journal, NULL, at, len);
}

/* Slots in RAM. */

static void compute_check(uint8_t check[JOURNAL_CHECK_BYTES], const wattle_journal_slot *slot)
{
    uint32_t crc = wattle_crc32(0, slot->record, slot->length);

    wattle_store32_be(check, wattle_crc32(crc, slot, offsetof(wattle_journal_slot, check)));
}

static void count_generation(wattle_journal *journal)
{
    uint8_t *digit = journal->slot.generation + sizeof journal->slot.generation;

    while (digit != journal->slot.generation && ++*--digit == 0) {
    }
}

/* The generation of the slot at `at`, if it is valid and that is above `floor`; else 0. */
static uint32_t load(wattle_journal *journal, size_t at, uint32_t floor)
{
    wattle_journal_slot *slot = &journal->slot;
    uint8_t check[JOURNAL_CHECK_BYTES];

    if (!read_bytes(journal, slot, at, JOURNAL_HEAD_BYTES) || slot->version != VERSION ||
        slot->length > JOURNAL_RECORD_BYTES) {
        return 0;
    }
    uint32_t generation = wattle_load32_be(slot->generation);
    if (generation <= floor || !read_bytes(journal, slot->record, at + JOURNAL_HEAD_BYTES, slot->length)) {
        return 0;
    }
    compute_check(check, slot);
    uint8_t differ = wattle_ct_differ(check, slot->check, sizeof check);
    WATTLE_DECLASSIFY(&differ, sizeof differ); /* it says whether the medium is sound */
    return differ ? 0 : generation;
}

/* Opening. */

WATTLE_INLINE uint8_t is_power_of_two(size_t x)
{
    return x != 0 && (x & (x - 1)) == 0;
}

static int measure(wattle_journal *journal)
{
    const wattle_storage *storage = journal->storage;
    size_t slot = SLOT_BYTES, page = SLOT_BYTES, spare = SLOT_BYTES;

    if (is_flash(journal)) {
        size_t unit = storage->unit_bytes;

        page = storage->page_bytes;
        if (!is_power_of_two(page) || !is_power_of_two(unit) || unit > MAX_UNIT_BYTES || unit > page) {
            return WATTLE_ERR_SIZE;
        }
        slot = unit > slot ? unit : slot;
        page = page > slot ? page : slot;
        spare = 3 * slot; /* while a page is erased, two records stay and one slot is about to be written */
    }
    journal->slot_bytes = slot;
    journal->page_bytes = page;
    journal->end = page_of(journal, storage->len);
    journal->reach = LEAD_BYTES;
    return journal->end < page + spare ? WATTLE_ERR_SIZE : WATTLE_OK;
}

/* There is no valid record. A cut in the first append explains the last slot of EEPROM, or one page of flash
 * that is half erased, but not the head of a record in a slot where a first one never goes. */
static int open_empty(wattle_journal *journal)
{
    size_t first = journal->end - journal->slot_bytes, torn = first;

    if (is_flash(journal)) {
        first -= journal->slot_bytes;
        torn = NOWHERE;
    }
    for (size_t at = 0; at != journal->end; at += journal->slot_bytes) {
        if (is_blank(journal, at, SLOT_BYTES)) {
            continue;
        }
        if (torn == NOWHERE) {
            torn = page_of(journal, at);
        }
        if (page_of(journal, at) != torn ||
            (at < first && read_bytes(journal, &journal->slot, at, JOURNAL_HEAD_BYTES) &&
             journal->slot.version == VERSION && journal->slot.generation[0] == 0)) {
            return WATTLE_ERR_STORE;
        }
    }
    wattle_wipe(&journal->slot, sizeof journal->slot);
    journal->newest = first - journal->slot_bytes;
    journal->empty = 1;
    return WATTLE_OK;
}

/* Walk on from the newest record, up to blank slots or an older record. */
static void count_spoilt(wattle_journal *journal, uint32_t newest_generation)
{
    uint8_t flash = is_flash(journal), blanks = 0;

    for (size_t at = journal->newest; (at = slot_after(journal, at)) != journal->newest;) {
        if (is_blank(journal, at, flash ? SLOT_BYTES : LEAD_BYTES)) {
            if (!flash || ++blanks > TORN_BLANKS) {
                return;
            }
        } else if (load(journal, at, 0) - 1 < newest_generation - 1 || journal->spoilt == UINT8_MAX) {
            return;
        } else {
            journal->spoilt++;
            blanks = 0;
        }
    }
}

int wattle_journal_open(wattle_journal *journal)
{
    WATTLE_TRY(measure(journal));
    journal->empty = 0;

    /* A torn record may be valid at one reading and not at the next: then search again, below it. */
    for (uint32_t ceiling = UINT32_MAX;;) {
        uint32_t best = 0;

        for (size_t at = journal->end; at != 0;) { /* backwards, so that few checks are computed */
            at -= journal->slot_bytes;
            uint32_t generation = load(journal, at, best);
            if (generation != 0 && generation < ceiling) {
                best = generation;
                journal->newest = at;
            }
        }
        journal->spoilt = 0;
        if (best == 0) {
            return open_empty(journal);
        }
        count_spoilt(journal, best);
        if (load(journal, journal->newest, 0) == best) {
            break;
        }
        ceiling = best;
    }
    for (uint8_t i = journal->spoilt; i != 0; i--) {
        count_generation(journal); /* so that the next record wins if a spoilt one turns valid */
    }
    return WATTLE_OK;
}

uint8_t wattle_journal_step_back(wattle_journal *journal)
{
    size_t at = (journal->newest != 0 ? journal->newest : journal->end) - journal->slot_bytes;
    uint32_t wanted = wattle_load32_be(journal->slot.generation) - 1;

    if (wanted == 0 || load(journal, at, 0) != wanted) {
        return 0;
    }
    count_generation(journal);
    return 1;
}

/* Appending. */

WATTLE_NOINLINE static void overwrite(const wattle_journal *journal, size_t at)
{
    uint8_t filler[LEAD_BYTES];

    memset(filler, FILLER, sizeof filler);
    for (uint8_t left = journal->reach, len; left != 0; left -= len, at += len) {
        len = left < sizeof filler ? left : sizeof filler;
        (void)write_bytes(journal, filler, at, len);
    }
}

/* Destroy the records outside two pages. What is too worn to change is left. */
static void retire(const wattle_journal *journal, size_t kept, size_t also_kept)
{
    size_t erased = NOWHERE;

    for (size_t at = 0; at != journal->end; at += journal->slot_bytes) {
        size_t page = page_of(journal, at);

        if (page == kept || page == also_kept || page == erased || is_blank(journal, at, journal->reach)) {
            continue;
        }
        if (is_flash(journal)) {
            erase_page(journal, page);
            erased = page;
        } else {
            overwrite(journal, at);
        }
    }
}

/* Apart, so that only storage with such units pays this stack. */
WATTLE_NOINLINE static uint8_t write_large_unit(const wattle_journal *journal, size_t at)
{
    uint8_t unit[MAX_UNIT_BYTES];

    memset(unit, FILLER, sizeof unit);
    memcpy(unit, &journal->slot, SLOT_BYTES);
    uint8_t written = write_bytes(journal, unit, at, sizeof unit);
    wattle_wipe(unit, SLOT_BYTES);
    return written;
}

/* Write the slot under the next generation, and read it back. */
static uint8_t write_slot(wattle_journal *journal, size_t at)
{
    wattle_journal_slot *slot = &journal->slot;
    size_t len = JOURNAL_HEAD_BYTES + slot->length;

    memset(slot->record + slot->length, FILLER, SLOT_BYTES - len);
    slot->version = VERSION;
    count_generation(journal);
    compute_check(slot->check, slot);
    if (is_flash(journal)) {
        len = ((len - 1) | (journal->storage->unit_bytes - 1)) + 1;
    } else if (journal->reach == SLOT_BYTES) {
        len = SLOT_BYTES;
    }
    return (len > SLOT_BYTES ? write_large_unit(journal, at) : write_bytes(journal, slot, at, len)) &&
           holds(journal, (const uint8_t *)slot, at, len > SLOT_BYTES ? SLOT_BYTES : (uint8_t)len);
}

void wattle_journal_clear(wattle_journal *journal)
{
    journal->reach = SLOT_BYTES;
    retire(journal, NOWHERE, NOWHERE);
}

int wattle_journal_append(wattle_journal *journal)
{
    size_t at = journal->newest, newest_page = page_of(journal, at);
    uint8_t flash = is_flash(journal), went_back = 0;

    if (flash && journal->empty) {
        wattle_journal_clear(journal); /* first, so that a cut leaves only one page torn */
        erase_page(journal, page_of(journal, slot_after(journal, at)));
    }
    while ((at = slot_after(journal, at)) != journal->newest) {
        if (flash) {
            size_t next = slot_after(journal, at);

            if (next == newest_page) { /* every slot since the newest is spoilt: start this page again */
                if (went_back++) {
                    break;
                }
                next = at = page_of(journal, at);
                erase_page(journal, at);
            }
            if (!is_blank(journal, at, SLOT_BYTES)) {
                continue;
            }
            if (next != at && page_of(journal, next) == next) {
                erase_page(journal,
                           next); /* whatever is then found in this slot proves that this has ended */
            }
        }
        if (write_slot(journal, at)) {
            journal->newest = at;
            journal->empty = 0;
            retire(journal, page_of(journal, at), newest_page);
            return WATTLE_OK;
        }
        count_generation(journal); /* so that this slot never passes for the next record's predecessor */
    }
    return WATTLE_ERR_STORE;
}

int wattle_journal_purge(wattle_journal *journal)
{
    size_t old_page = page_of(journal, journal->newest);

    journal->reach = SLOT_BYTES;
    do {
        WATTLE_TRY(wattle_journal_append(journal));
    } while (page_of(journal, journal->newest) == old_page);

    /* Flash retires whole pages in any case. EEPROM must not depend on an append that a cut may stop. */
    return is_flash(journal) ? WATTLE_OK : wattle_journal_append(journal);
}
