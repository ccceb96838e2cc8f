/* What someone who captures the node's store does not learn. */
#include "promises.h"

static int holds_secret(const uint8_t *secret)
{
    return medium_contains(&w.medium, secret, 8) || medium_contains(&w.medium, secret + 8, 8);
}

PROMISE(a_captured_store_opens_no_earlier_reading)
{
    static uint8_t keys[400][3][16];
    size_t lag = is_flash() ? slots_per_page() - 1 : 0;

    provision();
    age(0xff00 - 20);
    for (size_t i = 0; i < 400; i++) {
        memcpy(keys[i][1], stored()->middle, 16);
        memcpy(keys[i][2], stored()->top, 16);
        wake();
        memcpy(keys[i][0], w.stage_key, 16);
        if (i >= lag) { /* a stage's key, and those above it from which it has just come */
            uint32_t stage = (w.counter >> 8) - (uint32_t)lag;

            REQUIRE(!holds_secret(keys[i - lag][0]));
            REQUIRE((stage & 0xff) != 0 || !holds_secret(keys[i - lag][1]));
            REQUIRE((stage & 0xffff) != 0 || !holds_secret(keys[i - lag][2]));
        }
    }
    for (int i = 0; !is_flash() && i < 1000; i++) { /* nor the stages that an awake node has reserved */
        send_reading();
        REQUIRE(i % 64 != 0 || !holds_secret(w.stage_key));
    }
}

PROMISE(a_sessions_first_reading_leaves_no_root)
{
    uint8_t coins[16], old_top[16];

    provision();
    wake();
    REQUIRE(!holds_secret(w.roots[0]) && !holds_secret(w.stage_key));
    for (int renewals = 0; renewals < 5; renewals++) {
        repeat(wake, renewals);
        renew();
        memcpy(coins, stored()->coins, 16);
        memcpy(old_top, stored()->top, 16);
        REQUIRE(holds_secret(coins));
        finish_announcing();
        wake();
        REQUIRE(!holds_secret(coins) && !holds_secret(old_top) && !holds_secret(w.stage_key));
        REQUIRE(!holds_secret(w.roots[w.session]));
    }
}

PROMISE(forgetting_leaves_no_key)
{
    provision();
    repeat(wake, 11);
    renew();
    announce();
    node_record record = *stored();
    REQUIRE(wattle_node_forget(&w.node) == WATTLE_OK && wattle_node_id(&w.node) == 0);
    REQUIRE(seal_result() == WATTLE_ERR_STORE && wattle_node_due(&w.node) == 0);
    REQUIRE(!holds_secret(record.top) && !holds_secret(record.middle) && !holds_secret(record.renewal_key));
    REQUIRE(!holds_secret(record.coins) && !holds_secret(record.root));
    w.counter = 0;
    w.has_identity = 0;
    renew();
    finish_announcing();
    wake();
}
