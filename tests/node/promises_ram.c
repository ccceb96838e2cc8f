/* What the node promises when its RAM is lost, or kept. */
#include "promises.h"

PROMISE(ram_may_be_lost_between_any_calls)
{
    for (uint32_t round = 1; round <= 2; round++) { /* a join, then a renewal */
        renew();
        for (unsigned number = 0; number == 0 || !w.decoded; number++) {
            reboot();
            REQUIRE(wattle_node_due(&w.node) == WATTLE_NODE_DUE_ANNOUNCE && announce());
            REQUIRE(piece_number(&w.pieces[w.piece_count - 1]) == number && w.piece_count == (int)number + 1);
        }
        reboot();
        frame confirmed = confirmation();
        deliver(&confirmed);
        wake();
        REQUIRE(w.session == (int)round - 1);
        for (int copy = 0; copy < 2; copy++) { /* the command, and its repeat after a lost poll */
            reboot();
            REQUIRE(command(round) == (copy == 0));
            reboot();
            REQUIRE(wattle_node_due(&w.node) == WATTLE_NODE_DUE_POLL);
            send_poll();
            reboot();
            REQUIRE(wattle_node_due(&w.node) == 0);
        }
    }
}

/* Whatever comes between a command and its poll, one poll is due, and no more. */
PROMISE(a_poll_stays_due_until_it_is_sent)
{
    provision();
    wake();
    for (uint32_t reboots = 0; reboots < 16; reboots++) {
        REQUIRE(command(reboots + 1));
        repeat(reboot, reboots & 1);
        send_reading();
        repeat(reboot, reboots & 2);
        REQUIRE(wattle_node_due(&w.node) == WATTLE_NODE_DUE_POLL);
        send_poll();
        repeat(reboot, reboots & 4);
        repeat(send_reading, reboots & 8);
        REQUIRE(wattle_node_due(&w.node) == 0);
    }
}

PROMISE(kept_ram_resumes_without_a_write)
{
    provision();
    wake();
    before = w;
    REQUIRE(wattle_node_begin(&w.node, &w.config) == WATTLE_OK);
    send_reading();
    REQUIRE(w.counter == before.counter + 1 && w.medium.writes == before.medium.writes);

    before = w;
    for (size_t bit = 0; bit < 8 * offsetof(wattle_node, config); bit++) {
        w = before;
        ((uint8_t *)&w.node)[bit / 8] ^= (uint8_t)(1u << bit % 8);
        REQUIRE(wattle_node_begin(&w.node, &w.config) == WATTLE_OK);
        send_reading(); /* which must open, under a new counter */
    }
}

PROMISE(kept_ram_must_agree_with_the_store)
{
    provision();
    wake();
    wattle_node stale = w.node;
    wake();
    w.node = stale;
    REQUIRE(wattle_node_begin(&w.node, &w.config) == WATTLE_OK);
    send_reading();
}
