/* For Renode: each boot prints one sealed reading in hex. Only a test may compile an identity in. */
#include "wattle.h"
#include "wattle/boards/board.h"

#define USART2_CR1 (*(volatile uint32_t *)0x40004400)
#define USART2_TDR (*(volatile uint32_t *)0x40004428)

extern const uint8_t identity[WATTLE_NODE_IDENTITY_BYTES];

int main(void)
{
    wattle_node_config config = {.storage = wattle_board_storage()};
    wattle_node node = {0};
    uint8_t frame[32];
    size_t len = 0;

    (void)!wattle_node_provision(&config.storage, identity, sizeof identity); /* refused but the first time */
    if (wattle_node_begin(&node, &config) != WATTLE_OK ||
        wattle_node_seal(&node, frame, sizeof frame, &len, (const uint8_t *)"awake", 5) != WATTLE_OK) {
        return 1;
    }
    USART2_CR1 = 9; /* on, and sending */
    for (size_t i = 0; i < 2 * len; i++) {
        USART2_TDR = (uint8_t) "0123456789abcdef"[frame[i / 2] >> (i % 2 ? 0 : 4) & 15];
    }
    USART2_TDR = '\n';
    return 0;
}
