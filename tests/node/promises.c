/* Run one check of promises_*.c on one kind of storage.
 *
 *     promises CHECK GEOMETRY
 */
#include "promises.h"

WATTLE_WORKSPACE(work, WATTLE_NODE_WORK(WATTLE_MLKEM512_STREAM_WORK));
wattle_journal journal;
world before;

static struct {
    const char *name;
    void (*run)(void);
} checks[64];
static size_t check_count;

void offer(const char *name, void (*check)(void))
{
    REQUIRE(check_count < sizeof checks / sizeof *checks);
    checks[check_count].name = name;
    checks[check_count++].run = check;
}

int is_flash(void)
{
    return w.medium.shape->page_bytes != 0;
}

size_t slots_per_page(void)
{
    size_t slot = w.medium.shape->unit_bytes > 128 ? w.medium.shape->unit_bytes : 128;

    return w.medium.shape->page_bytes > slot ? w.medium.shape->page_bytes / slot : 1;
}

node_record *stored(void)
{
    journal.storage = &w.config.storage;
    REQUIRE(wattle_node_load(wattle_node_record(&journal)) == WATTLE_OK);
    return wattle_node_record(&journal);
}

void age(uint32_t stage)
{
    node_record *record = stored();

    wattle_store32_be(journal.chunk, stage);
    memcpy(record->stage, journal.chunk + 1, 3);
    memcpy(record->root, w.roots[w.session], 16);
    wattle_node_adopt(record, record->id);
    record->flags = RECORD_PURGE;
    REQUIRE(wattle_node_save(record) == WATTLE_OK);
    reboot();
}

void repeat(void (*action)(void), long times)
{
    while (times-- != 0) {
        action();
    }
}

int command(uint32_t number)
{
    frame reply = reply_to(&w.latest, number);

    return deliver(&reply);
}

int open_frame(const uint8_t *bytes, size_t len, size_t cap)
{
    uint8_t text[64] = {0}, zeros[64] = {0};
    size_t text_len = 99;
    int result = wattle_node_open(&w.node, text, cap, &text_len, bytes, len);

    REQUIRE(result == WATTLE_OK || (text_len == 0 && memcmp(text, zeros, sizeof text) == 0));
    return result;
}

int seal_result(void)
{
    frame sent = {{0}, 99};
    int result = wattle_node_seal(&w.node, sent.bytes, sizeof sent.bytes, &sent.len, NULL, 0);

    REQUIRE(sent.len == (result == WATTLE_OK ? 16 : 0));
    return result;
}

int storage_untouched(void)
{
    return w.medium.writes == before.medium.writes && w.medium.erased == before.medium.erased;
}

int nothing_changed(void)
{
    return storage_untouched() && memcmp(&w.node, &before.node, sizeof w.node) == 0;
}

unsigned piece_number(const frame *piece)
{
    return (piece->bytes[0] & 15u) << 8 | piece->bytes[7];
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < check_count; i++) {
        if (argc == 3 && strcmp(argv[1], checks[i].name) == 0) {
            world_init(find_geometry(argv[2]));
            checks[i].run();
            REQUIRE(w.medium.illegal == 0);
            return 0;
        }
    }
    return 2;
}
