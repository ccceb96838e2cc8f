/* The code by which an operator approves a join. */
#include "../core/ct.h"
#include "node_record.h"

/* Crockford's: the figures, and the letters but I, L, O and U. Each mask that is set subtracts -1. */
static char base32_digit(uint8_t value)
{
    return (char)(uint8_t)('0' + value + (('A' - '0' - 10) & wattle_ct_less8(9, value)) -
                           wattle_ct_less8(17, value) - wattle_ct_less8(19, value) -
                           wattle_ct_less8(21, value) - wattle_ct_less8(26, value));
}

static wattle_outcome write_code(wattle_node *node, node_record *record, void *context)
{
    const uint8_t *bits = record->root;
    char *code = context;

    (void)node;
    if (wattle_node_has_id(record) || !(record->flags & RECORD_ROOTED)) {
        return WATTLE_ERR_KEY;
    }
    wattle_node_step(record->root, record->root, LABEL_CODE);
    WATTLE_DECLASSIFY(record->root, NODE_KEY_BYTES); /* it is for showing */
    for (uint8_t at = 0; at < 40; at += 5) {
        unsigned pair = (unsigned)bits[at / 8] << 8 | bits[at / 8 + 1];

        if (at == 20) {
            *code++ = '-';
        }
        *code++ = base32_digit(pair >> (11 - at % 8) & 31);
    }
    *code = '\0';
    return WATTLE_OK;
}

int wattle_node_join_code(wattle_node *node, char code[WATTLE_NODE_CODE_BYTES])
{
    code[0] = '\0';
    return wattle_node_run(node, write_code, code);
}
