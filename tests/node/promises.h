/* The steps that the checks of promises_*.c share. */
#ifndef PROMISES_H
#define PROMISES_H

#include "wattle/core/bytes.h"
#include "wattle/mlkem/mlkem.h"
#include "wattle/node/node_gateway.h"
#include "wattle/node/node_record.h"
#include "world.h"

/* Define a check, and offer it to the command line under its name. */
#define PROMISE(name)                                                                                        \
    static void name(void);                                                                                  \
    __attribute__((constructor)) static void offer_##name(void)                                              \
    {                                                                                                        \
        offer(#name, name);                                                                                  \
    }                                                                                                        \
    static void name(void)

void offer(const char *name, void (*check)(void));

extern WATTLE_WORKSPACE(work, WATTLE_NODE_WORK(WATTLE_MLKEM512_STREAM_WORK));
extern wattle_journal journal;
extern world before; /* a check's own copy of `w`, to compare with */

int is_flash(void);
size_t slots_per_page(void);
node_record *stored(void);

/* As if the node had lived to that stage. */
void age(uint32_t stage);

void repeat(void (*action)(void), long times);
int command(uint32_t number);
int open_frame(const uint8_t *bytes, size_t len, size_t cap);
int seal_result(void);
int storage_untouched(void);
int nothing_changed(void);
unsigned piece_number(const frame *piece);

#endif
