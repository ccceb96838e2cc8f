/* The gateway's decoder, with any number of pieces of any size. */
#include "bytes.h"
#include "wattle/node/node_gateway_decode.c"

/*@ requires \valid(tables);
    assigns *tables; */
static void fill_field(field *tables);

/* The claims. */

/*@ requires \valid_read(tables) && writable(block, width) && readable(other, width);
    assigns block[0 .. width - 1]; */
static void divide_difference(const field *tables, uint8_t *block, const uint8_t *other, uint8_t divisor,
                              size_t width);

/*@ requires \valid_read(tables) && writable(block, width) && readable(other, width);
    assigns block[0 .. width - 1]; */
static void subtract_multiple(const field *tables, uint8_t *block, const uint8_t *other, uint8_t factor,
                              size_t width);

/*@ predicate lies_in(uint8_t *part, integer part_len, uint8_t *whole, integer len) =
      \base_addr(part) == \base_addr(whole) && whole <= part && part + part_len <= whole + len; */

/*@ requires \valid_read(of) && i < of->count && 0 < of->piece_len && of->count * of->piece_len <= SIZE_MAX;
    requires readable(of->pieces, of->count * of->piece_len);
    assigns \nothing;
    ensures lies_in(\result, of->piece_len, of->pieces, of->count * of->piece_len); */
static const uint8_t *piece_at(const decoding *of, size_t i);

/*@ requires \valid_read(of) && i < of->count && 0 < of->width && of->count * of->width <= SIZE_MAX;
    requires readable(of->message, of->count * of->width);
    assigns \nothing;
    ensures lies_in(\result, of->width, of->message, of->count * of->width); */
static uint8_t *block_at(const decoding *of, size_t i);

/*@ requires readable(pieces, count * piece_len) && count * piece_len <= SIZE_MAX;
    requires writable(message, count * (piece_len - WATTLE_NODE_OVERHEAD_BYTES));
    requires \separated(message + (0 .. count * (piece_len - WATTLE_NODE_OVERHEAD_BYTES) - 1),
                        pieces + (0 .. count * piece_len - 1)); */
int wattle_node_gateway_decode(uint8_t *message, const uint8_t *pieces, size_t count, size_t piece_len);
