/* For Renode: each boot prints one sealed reading in hex, which holds two draws from the generator.
 * Only a test may compile an identity in. */
#include "wattle.h"
#include "wattle/boards/board.h"

#define PWR_CR     (*(volatile uint32_t *)0x40007000)
#define USART2_CR1 (*(volatile uint32_t *)0x40004400)
#define USART2_TDR (*(volatile uint32_t *)0x40004428)

extern const uint8_t identity[WATTLE_NODE_IDENTITY_BYTES];

int main(void)
{
    wattle_node_config config = {.storage = wattle_board_storage()};
    wattle_node node = {0};
    uint8_t frame[32], reading[16];
    size_t len = 0;
    int refused = wattle_board_random(NULL, reading, sizeof reading); /* a reset leaves the voltage too low */

    PWR_CR = 1 << 11;
    if (!refused || wattle_board_random(NULL, reading, 8) || wattle_board_random(NULL, reading + 8, 8)) {
        return 1;
    }
    (void)!wattle_node_provision(&config.storage, identity, sizeof identity); /* refused but the first time */
    if (wattle_node_begin(&node, &config) != WATTLE_OK ||
        wattle_node_seal(&node, frame, sizeof frame, &len, reading, sizeof reading) != WATTLE_OK) {
        return 1;
    }
    USART2_CR1 = 9; /* on, and sending */
    for (size_t i = 0; i < 2 * len; i++) {
        USART2_TDR = (uint8_t) "0123456789abcdef"[frame[i / 2] >> (i % 2 ? 0 : 4) & 15];
    }
    USART2_TDR = '\n';
    return 0;
}
