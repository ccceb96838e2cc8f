/* Cut the power all through a node's life, and again while it recovers.
 *
 *     power_cuts GEOMETRY STRIDE SECOND_CUTS
 *
 * Each step of the life is cut at every STRIDE-th byte that it writes or erases, with each kind of tear. Each
 * of those is recovered from once in peace, and SECOND_CUTS times with another cut. Prints the count. */
#include "world.h"

typedef void step(void);

static long stride, second_cuts, trials;
static int forgetting;

static void take_command(void)
{
    frame command = reply_to(&w.latest, w.handed + 1);

    REQUIRE(deliver(&command) || w.medium.dead);
}

static void give_piece(void)
{
    REQUIRE(announce() || w.medium.dead);
}

static void take_confirmation(void)
{
    frame confirmed = confirmation();

    deliver(&confirmed);
}

static void forget(void)
{
    w.has_identity = 0;
    forgetting = 1;
    REQUIRE(wattle_node_forget(&w.node) == WATTLE_OK || w.medium.dead);
}

/* Seal if the node can, without demanding it. */
static int try_reading(void)
{
    frame sent;

    if (wattle_node_seal(&w.node, sent.bytes, sizeof sent.bytes, &sent.len, NULL, 0) != WATTLE_OK) {
        return 0;
    }
    REQUIRE(counter_of(&sent) > w.counter);
    return 1;
}

/* A record's partner may be a torn one that comes and goes. Decay may then cost the identity, but no more. */
static void decay_beside_torn_record(void)
{
    static world before;

    before = w;
    medium_decay(&w.medium, 0, 0);
    memset(&w.node, 0, sizeof w.node);
    if (wattle_node_begin(&w.node, &w.config) == WATTLE_OK) {
        try_reading();
    }
    w = before;
}

/* What firmware does after a boot. Until the node has sent a frame, a torn identity may come and go. */
static void recover(void)
{
    reboot();
    if (w.has_identity) {
        send_reading();
        return;
    }
    if (try_reading()) {
        w.has_identity = !w.medium.dead;
    } else if (!w.medium.dead && !forgetting) {
        renew();
    }
}

/* The node still does all that it should: decay loses nothing, no command comes twice, and announcing ends.
 */
static void carry_on(int flaky)
{
    recover();
    if (w.has_identity) {
        if (flaky) {
            decay_beside_torn_record();
            wake();
        }
        medium_decay(&w.medium, (int)chance(2), (int)chance(2));
        wake();
        frame again = reply_to(&w.latest, w.handed);
        REQUIRE(!deliver(&again));
    }
    if (!forgetting && (wattle_node_due(&w.node) & WATTLE_NODE_DUE_ANNOUNCE) && chance(64) == 0) {
        finish_announcing();
        wake();
        REQUIRE(w.session == w.sessions - 1);
    }
    trials++;
}

static long cost_of(step *action)
{
    static world before;

    before = w;
    action();
    long cost = (long)(w.medium.written + w.medium.erased - before.medium.written - before.medium.erased);
    w = before;
    return cost;
}

static void cut_recovery(void)
{
    static world torn;
    long cost = cost_of(recover);

    torn = w;
    for (long i = 0; i < second_cuts && i < cost; i++) {
        medium_power_on(&w.medium);
        w.medium.cut_in = second_cuts >= cost ? i : (long)chance((uint32_t)cost);
        w.medium.tear = (tear)chance(TEARS);
        recover();
        w.medium.cut_in = NO_CUT;
        carry_on(w.medium.tear == TEAR_FLAKY || torn.medium.tear == TEAR_FLAKY);
        w = torn;
    }
}

static void live(const char *name, step *action)
{
    static world before;
    long cost = cost_of(action);

    before = w;
    for (int kind = 0; kind < TEARS; kind++) {
        for (long at = (long)chance((uint32_t)stride); at < cost; at += stride) {
            (void)snprintf(context, sizeof context, "%s at counter %x, byte %ld, tear %d", name, w.counter,
                           at, kind);
            w.medium.cut_in = at;
            w.medium.tear = (tear)kind;
            action();
            REQUIRE(w.medium.dead);
            if (kind != TEAR_FLAKY || before.medium.writes != 0) { /* else see the protocol's last list */
                cut_recovery();
            }
            carry_on(kind == TEAR_FLAKY);
            REQUIRE(w.medium.illegal == 0);
            w = before;
        }
    }
    action();
}

#define LIVE(action) live(#action, action)

static void announce_with_cuts(int with_readings)
{
    LIVE(renew);
    for (int i = 0; i < 2; i++) {
        LIVE(give_piece);
        LIVE(give_piece);
        reboot();
        if (with_readings) {
            LIVE(send_reading);
        }
    }
    while (!w.decoded) {
        give_piece();
    }
    LIVE(take_confirmation);
    LIVE(wake);
    REQUIRE(w.session == w.sessions - 1);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 4);
    const geometry *shape = find_geometry(argv[1]);
    stride = strtol(argv[2], NULL, 10);
    second_cuts = strtol(argv[3], NULL, 10);

    world_init(shape);
    LIVE(provision);
    for (size_t i = 0; i < shape->len / WATTLE_STORAGE_SLOT_BYTES / (shape->page_bytes != 0 ? 2 : 1) + 3;
         i++) {
        LIVE(wake); /* round the ring, or on to the next page */
    }
    LIVE(take_command);
    reboot();
    LIVE(send_poll);
    while ((w.counter & 255) != 255) {
        send_reading();
    }
    LIVE(send_reading); /* awake, it reserves many stages */
    LIVE(take_command);
    LIVE(send_poll);
    announce_with_cuts(1);
    LIVE(forget);

    forgetting = 0;
    world_init(shape);
    announce_with_cuts(0);
    printf("%ld\n", trials);
    return 0;
}
