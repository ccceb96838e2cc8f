/* The gateway's erasure decoder: Newton's interpolation over GF(256), on whole blocks of bytes. Everything
 * here is public, so it may index tables. */
#include <string.h>

#include "node_frames.h"
#include "node_gateway.h"

#define FIELD_SIZE 256

typedef struct {
    uint8_t power[2 * FIELD_SIZE]; /* of the generator x, twice round so that logarithms can be added */
    uint8_t logarithm[FIELD_SIZE];
} field;

static void fill_field(field *tables)
{
    uint8_t value = 1;

    tables->logarithm[0] = 0;
    for (unsigned i = 0; i < FIELD_SIZE - 1; i++) {
        tables->power[i] = tables->power[i + FIELD_SIZE - 1] = value;
        tables->logarithm[value] = (uint8_t)i;
        value = wattle_node_multiply(value, 2);
    }
}

WATTLE_INLINE uint8_t scale(const field *tables, uint8_t a, unsigned logarithm)
{
    return a == 0 ? 0 : tables->power[tables->logarithm[a] + logarithm];
}

/* block = (block - other) / divisor, which is not 0. */
static void divide_difference(const field *tables, uint8_t *block, const uint8_t *other, uint8_t divisor,
                              size_t width)
{
    unsigned inverse = FIELD_SIZE - 1 - tables->logarithm[divisor];

    //@ loop assigns j, block[0 .. width - 1];
    for (size_t j = 0; j < width; j++) {
        block[j] = scale(tables, block[j] ^ other[j], inverse);
    }
}

/* block -= other * factor, which is not 0. */
static void subtract_multiple(const field *tables, uint8_t *block, const uint8_t *other, uint8_t factor,
                              size_t width)
{
    unsigned logarithm = tables->logarithm[factor];

    //@ loop assigns j, block[0 .. width - 1];
    for (size_t j = 0; j < width; j++) {
        block[j] ^= scale(tables, other[j], logarithm);
    }
}

typedef struct {
    uint8_t *message;
    const uint8_t *pieces;
    size_t count;
    size_t piece_len;
    size_t width; /* of a piece's data, and of a block of the message */
} decoding;

static const uint8_t *piece_at(const decoding *of, size_t i)
{
    //@ assert hint: 0 <= (of->count - 1 - i) * of->piece_len;
    return of->pieces + i * of->piece_len;
}

/* Block i lies i from the message's end. It starts as piece i's data, and ends as the coefficient of x^i. */
static uint8_t *block_at(const decoding *of, size_t i)
{
    return of->message + (of->count - 1 - i) * of->width;
}

int wattle_node_gateway_decode(uint8_t *message, const uint8_t *pieces, size_t count, size_t piece_len)
{
    const size_t width = piece_len - WATTLE_NODE_OVERHEAD_BYTES;
    const decoding all = {message, pieces, count, piece_len, width};
    field tables;

    if (count == 0 || count > FIELD_SIZE || !wattle_node_fits(piece_len, WATTLE_NODE_MIN_FRAME_BYTES)) {
        return WATTLE_ERR_SIZE;
    }
    fill_field(&tables);
    //@ loop assigns i, message[0 .. count * width - 1];
    for (size_t i = 0; i < count; i++) {
        memcpy(block_at(&all, i), piece_at(&all, i) + NODE_HEADER_BYTES, width);
    }
    //@ loop invariant order >= 1; loop assigns order, message[0 .. count * width - 1];
    for (size_t order = 1; order < count; order++) { /* divided differences */
        //@ loop invariant i < count; loop assigns i, message[0 .. count * width - 1];
        for (size_t i = count - 1; i >= order; i--) {
            uint8_t distance = piece_at(&all, i)[PIECE_NUMBER] ^ piece_at(&all, i - order)[PIECE_NUMBER];

            if (distance == 0) {
                return WATTLE_ERR_SIZE;
            }
            divide_difference(&tables, block_at(&all, i), block_at(&all, i - 1), distance, width);
        }
    }
    //@ loop invariant point < count; loop assigns point, message[0 .. count * width - 1];
    for (size_t point = count - 1; point != 0;) { /* multiply Newton's form out */
        uint8_t x = piece_at(&all, --point)[PIECE_NUMBER];

        //@ loop assigns i, message[0 .. count * width - 1];
        for (size_t i = point; x != 0 && i < count - 1; i++) {
            subtract_multiple(&tables, block_at(&all, i), block_at(&all, i + 1), x, width);
        }
    }
    return WATTLE_OK;
}
