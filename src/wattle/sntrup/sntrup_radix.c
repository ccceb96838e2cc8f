/* The sort where a secret may index RAM: a radix sort of a linked list, least digit first. Its instructions
 * are the same for every input, and it takes a quarter of a sorting network's time.
 *
 * Scratch memory: p nodes, then the first link and the tail of each bucket.
 */
#include <string.h>

#include "sntrup_kernels.h"

#if WATTLE_SECRET_INDEXING

WATTLE_STATIC_ASSERT(node_is_laid_out_for_assembly, offsetof(sntrup_node, next) == SNTRUP_AT_NODE_NEXT &&
                                                        offsetof(sntrup_node, word) == SNTRUP_AT_NODE_WORD);

/* The link to the first node in memory. */
WATTLE_INLINE uint16_t origin(const sntrup_node *nodes)
{
    return WATTLE_8_BIT ? (uint16_t)(uintptr_t)nodes : 0;
}

WATTLE_INLINE sntrup_node *node_at(sntrup_node *nodes, uint16_t link)
{
    return (sntrup_node *)(void *)((uint8_t *)nodes + (uint16_t)(link - origin(nodes)));
}

/* The link that another leads to: a node's own, or the first of a bucket. */
WATTLE_INLINE wattle_u16 *link_at(sntrup_node *nodes, uint16_t link)
{
    return (wattle_u16 *)(void *)node_at(nodes, link);
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_distribute)
void WATTLE_TWIN(wattle_sntrup_distribute)(sntrup_node *nodes, wattle_u16 *tails, uint16_t first,
                                           uint16_t count, uint8_t bit)
{
    for (uint16_t link = first; count != 0; count--) {
        const sntrup_node *node = node_at(nodes, link);
        wattle_u16 *tail = &tails[(node->word[bit / 8] >> bit % 8) % SNTRUP_BUCKETS];

        *link_at(nodes, *tail) = link;
        *tail = link;
        link = node->next;
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_sntrup_make_list)
/* From the last word down, so that none is overwritten. */
void WATTLE_TWIN(wattle_sntrup_make_list)(sntrup_node *nodes, uint16_t p, uint16_t w)
{
    const uint8_t *word = (const uint8_t *)nodes + 4 * p;
    uint16_t next = (uint16_t)(origin(nodes) + p * sizeof *nodes);

    for (sntrup_node *node = nodes + p; p-- != 0; next -= sizeof *nodes) {
        node--;
        node->word[3] = *--word;
        node->word[2] = *--word;
        node->word[1] = *--word;
        node->word[0] = sntrup_mark(*--word, p, w);
        node->next = next;
    }
}
#endif

/* Sort the list by one digit, keeping the order of equal ones. Returns its new first link. */
static uint16_t sort_by_digit(sntrup_node *nodes, uint16_t p, uint16_t first, uint8_t bit)
{
    wattle_u16 *heads = (wattle_u16 *)(void *)(nodes + p), *tails = heads + SNTRUP_BUCKETS;

    for (unsigned i = 0; i < SNTRUP_BUCKETS; i++) {
        tails[i] = (uint16_t)(origin(nodes) + p * sizeof *nodes + i * sizeof *heads);
    }
    wattle_sntrup_distribute(nodes, tails, first, p, bit);

    /* An empty bucket's tail is its own head, so it passes the link on without a branch. */
    for (unsigned i = SNTRUP_BUCKETS; i-- != 0;) {
        *link_at(nodes, tails[i]) = first;
        first = heads[i];
    }
    return first;
}

WATTLE_INLINE uint8_t take_digit(sntrup_node *nodes, uint16_t *link)
{
    const sntrup_node *node = node_at(nodes, *link);

    *link = node->next;
    return node->word[0] & 3;
}

#if WATTLE_NEEDS_TWIN(wattle_sntrup_shuffle)
int WATTLE_TWIN(wattle_sntrup_shuffle)(const sntrup_call *call, uint8_t *small)
{
    const uint16_t p = call->set.p;
    sntrup_node *nodes = call->scratch;
    uint16_t link = origin(nodes);

    wattle_sntrup_make_list(nodes, p, call->set.w);
    for (uint8_t bit = 0; bit < 32; bit += WATTLE_SNTRUP_RADIX_BITS_) {
        WATTLE_TRY(wattle_sntrup_heartbeat(call));
        link = sort_by_digit(nodes, p, link, bit);
    }
    for (uint16_t left = p / 4; left != 0; left--) {
        uint8_t low = take_digit(nodes, &link);
        low |= (uint8_t)(take_digit(nodes, &link) << 2);
        uint8_t high = take_digit(nodes, &link);
        high |= (uint8_t)(take_digit(nodes, &link) << 2);
        *small++ = (uint8_t)(low | high << 4);
    }
    *small = take_digit(nodes, &link);
    return WATTLE_OK;
}
#endif

#endif
