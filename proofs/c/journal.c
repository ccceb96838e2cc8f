/* The journal, on storage of any geometry and content, used in any way that journal_model.c allows. */
#include "wattle/storage/journal.h"
#include "world.h"

static const wattle_sink heartbeat = {any_write, NULL};

/* All but `end`, `reach` and `is_flash` becomes arbitrary. */
static wattle_journal *disturb(wattle_journal *journal)
{
    const wattle_journal before = *journal;

    scrambles(journal, sizeof *journal);
    journal->storage = before.storage;
    journal->heartbeat = any_int() ? &heartbeat : NULL;
    journal->end = before.end;
    journal->reach = before.reach;
#if WATTLE_STORAGE_FLASH
    journal->is_flash = before.is_flash;
#endif
    return journal;
}

static void use_open(wattle_journal *journal)
{
    journal->reach = any_int() ? journal->reach : WATTLE_STORAGE_SLOT_BYTES; /* as after a purge */
    do {
        disturb(journal);
        if (any_int()) {
            (void)wattle_journal_step_back(journal);
        } else {
            journal->slot.length = (uint8_t)any(0, JOURNAL_RECORD_BYTES);
            (void)(any_int() ? wattle_journal_append(journal) : wattle_journal_purge(journal));
        }
    } while (any_int());
}

static void use(const wattle_storage *storage)
{
    wattle_journal journal;

    if (any_int()) { /* or else it is unset */
        scrambles(&journal, sizeof journal);
    }
    journal.storage = storage;
    journal.heartbeat = any_int() ? &heartbeat : NULL;
    wattle_outcome outcome = wattle_journal_open(&journal);
    //@ assert all_is_set: \initialized((char *)&journal + (0 .. sizeof(journal) - 1));
    if (outcome == WATTLE_OK) {
        use_open(&journal);
    }
    if (outcome != WATTLE_ERR_SIZE) {
        wattle_journal_clear(disturb(&journal));
    }
}

int main(void)
{
    wattle_storage storage = {storage_read, storage_write};

    storage.len = any(0, SIZE_MAX);
    storage.page_bytes = any(0, SIZE_MAX);
    storage.unit_bytes = any(0, SIZE_MAX);
    use(&storage);
    storage.erase = storage_erase;
    storage.unit_bytes = 0;
    use(&storage);
    storage.unit_bytes = any(1, SIZE_MAX);
    use(&storage);
    storage.unit_bytes = any(0, SIZE_MAX);
    storage.erase = any_int() ? storage_erase : NULL;
    storage.write = NULL;
    use(&storage);
    storage.read = NULL;
    storage.write = any_int() ? storage_write : NULL;
    use(&storage);
}
