/* Keep a counter in the journal, through an adapter and its chip's model, while the power fails. */
#include <setjmp.h>

#include "model.h"
#include "wattle/storage/journal.h"

#define BOOTS 400 /* for each kind of tear */

medium cells;
uint32_t masked;
uintptr_t program_end;

static wattle_storage raw;
static jmp_buf power_cut;
static uint32_t kept, tried; /* the counter's last value that an append confirmed, and that one began */
static unsigned cuts;

uint32_t chip_mask_interrupts(void)
{
    uint32_t before = masked;

    masked = 1;
    return before;
}

int is_in_store(uintptr_t address)
{
    return address - store_address < shape.len;
}

static int unless_cut(int result)
{
    if (cells.dead) {
        longjmp(power_cut, 1);
    }
    return result;
}

int cells_read(uintptr_t address, void *out, size_t len)
{
    return raw.read(&cells, out, address - store_address, len);
}

int cells_write(uintptr_t address, const void *data, size_t len)
{
    return unless_cut(raw.write(&cells, data, address - store_address, len));
}

int cells_erase(uintptr_t address)
{
    return unless_cut(raw.erase(&cells, address - store_address));
}

uint8_t cells_byte(uintptr_t address)
{
    uint8_t byte;

    return cells_read(address, &byte, 1) == 0 ? byte : (uint8_t)chance(256);
}

int gives_noise(int (*fill)(void *, uint8_t *, size_t))
{
    uint8_t out[34] = {0}, ones[sizeof out] = {0};

    for (int round = 0; round < 40; round++) {
        if (fill(NULL, out, sizeof out - 1) != 0) {
            return 0;
        }
        for (size_t i = 0; i < sizeof out; i++) {
            ones[i] |= out[i];
        }
    }
    for (size_t i = 0; i < sizeof out; i++) {
        REQUIRE(ones[i] == (i < sizeof out - 1 ? 0xff : 0));
    }
    REQUIRE(memcmp(out, out + 16, 16) != 0 && chip_is_at_rest());
    return 1;
}

void check_placement(wattle_storage (*place)(uintptr_t, size_t))
{
    size_t page = shape.page_bytes, len = shape.len;

    program_end = store_address - page;
    REQUIRE(place(store_address - page, len).len == len);
    REQUIRE(place(store_address - 2 * page, len).len == 0);
    REQUIRE(place(store_address + page, len).len == 0);
    REQUIRE(place(store_address + 2 * len, len).len == 0);
    REQUIRE(place(store_address - page / 2, len).len == 0);
    REQUIRE(place(store_address, len - 1).len == 0);
    REQUIRE(place(store_address, 0 - page).len == 0);
    program_end = store_address + 1;
    REQUIRE(wattle_board_storage().len == 0);
    program_end = UINTPTR_MAX;
    REQUIRE(wattle_board_storage().len == 0);
    program_end = store_address;
}

static void fill_record(uint8_t *record, uint32_t counter)
{
    for (size_t i = 0; i < JOURNAL_RECORD_BYTES; i++) {
        record[i] = (uint8_t)((counter >> i % 4 * 8) + i / 4);
    }
}

static uint8_t length_of(uint32_t counter)
{
    return (uint8_t)(40 + counter % 70);
}

/* The counter may never go back. */
static void count_once(const wattle_storage *storage)
{
    wattle_journal journal = {.storage = storage};
    uint8_t expected[JOURNAL_RECORD_BYTES];

    REQUIRE(wattle_journal_open(&journal) == WATTLE_OK);
    if (journal.empty) {
        REQUIRE(kept == 0);
    } else {
        const uint8_t *record = journal.slot.record;
        uint32_t found = record[0] | (uint32_t)record[1] << 8;

        fill_record(expected, found);
        REQUIRE(kept <= found && found <= tried && journal.slot.length == length_of(found));
        REQUIRE(memcmp(record, expected, journal.slot.length) == 0);
    }
    fill_record(journal.slot.record, ++tried);
    journal.slot.length = length_of(tried);
    REQUIRE(wattle_journal_append(&journal) == WATTLE_OK);
    kept = tried;
    REQUIRE(chip_is_at_rest() && !masked && cells.illegal == 0);
}

static void boot(long cut_in)
{
    medium_power_on(&cells);
    masked = 0;

    wattle_storage storage = chip_boot();

    REQUIRE(storage.len == shape.len && storage.page_bytes == shape.page_bytes);
    cells.cut_in = cut_in;
    if (setjmp(power_cut) == 0) {
        count_once(&storage);
        count_once(&storage);
    } else {
        cuts++;
    }
}

int main(void)
{
    program_end = store_address;
    for (int kind = 0; kind < TEARS; kind++) {
        raw = medium_init(&cells, &shape);
        cells.tear = (tear)kind;
        kept = tried = 0;
        for (int i = 0; i < BOOTS; i++) {
            (void)snprintf(context, sizeof context, "tear %d, boot %d", kind, i);
            boot(i % 3 == 2 ? NO_CUT : (long)chance(300 + (i % 3 ? 0 : (uint32_t)shape.page_bytes)));
        }
        REQUIRE(shape.page_bytes == 0 || cells.erased > 4 * shape.len); /* round the ring, and again */
    }
    REQUIRE(cuts > BOOTS);
    raw = medium_init(&cells, &shape);
    (void)chip_boot();
    chip_check();
    return 0;
}
