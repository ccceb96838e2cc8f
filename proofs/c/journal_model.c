/* The journal as the node's proof sees it: it holds any record, and fails at will. The model asserts what
 * journal.c here assumes: the order of the calls, and that nobody else changes the private members. */

/* The small helpers are the real ones. */
#define wattle_journal_open      real_open
#define wattle_journal_step_back real_step_back
#define wattle_journal_append    real_append
#define wattle_journal_purge     real_purge
#define wattle_journal_clear     real_clear
#include "wattle/storage/journal.c"
#undef wattle_journal_open
#undef wattle_journal_step_back
#undef wattle_journal_append
#undef wattle_journal_purge
#undef wattle_journal_clear

#include "world.h"

#define AFTER_POINTERS (offsetof(wattle_journal, heartbeat) + sizeof(void *))

enum { UNUSABLE = 0x11, DAMAGED, OPEN };

/* The private members show the phase, and all else is arbitrary. */
static void enter(wattle_journal *journal, uint8_t phase)
{
    scrambles((uint8_t *)journal + AFTER_POINTERS, sizeof *journal - AFTER_POINTERS);
    journal->end = journal->reach = phase;
#if WATTLE_STORAGE_FLASH
    journal->is_flash = phase;
#endif
    reads(journal->storage, sizeof *journal->storage);
    wattle_journal_heartbeat(journal);
}

static void expect(const wattle_journal *journal, uint8_t least)
{
    //@ assert in_order: least <= journal->end <= OPEN && least <= journal->reach <= OPEN;
#if WATTLE_STORAGE_FLASH
    //@ assert in_order: least <= journal->is_flash <= OPEN;
#endif
}

wattle_outcome wattle_journal_open(wattle_journal *journal)
{
    if (any_int()) {
        enter(journal, OPEN);
        return WATTLE_OK;
    }
    if (any_int()) {
        enter(journal, DAMAGED);
        return WATTLE_ERR_STORE;
    }
    enter(journal, UNUSABLE);
    return WATTLE_ERR_SIZE;
}

uint8_t wattle_journal_step_back(wattle_journal *journal)
{
    expect(journal, OPEN);
    enter(journal, OPEN);
    return (uint8_t)any(0, 1);
}

wattle_outcome wattle_journal_append(wattle_journal *journal)
{
    //@ assert record_fits: journal->slot.length <= JOURNAL_RECORD_BYTES;
    return wattle_journal_step_back(journal) ? WATTLE_OK : WATTLE_ERR_STORE;
}

wattle_outcome wattle_journal_purge(wattle_journal *journal)
{
    return wattle_journal_append(journal);
}

void wattle_journal_clear(wattle_journal *journal)
{
    expect(journal, DAMAGED);
    enter(journal, UNUSABLE);
}
