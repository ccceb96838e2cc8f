/* The world around the library: arbitrary values, exact buffers, and callbacks that fail when they like. */
#ifndef WORLD_H
#define WORLD_H

#include <stdlib.h>

#include "wattle/core/base.h"

/*@ requires least <= most;
    assigns \result \from least, most;
    ensures least <= \result <= most; */
size_t any(size_t least, size_t most);

/*@ requires least <= most;
    assigns \result \from least, most;
    ensures least <= \result <= most; */
int32_t any32(int32_t least, int32_t most);

/*@ assigns \result \from \nothing; */
int any_int(void);

/* What a callback or a model does with its arguments. Each checks that they can bear it. */
void reads(const void *data, size_t len);
void scrambles(void *data, size_t len);

/* Check that least <= x <= most. */
void within(int32_t x, int32_t least, int32_t most);

/* An object of exactly `len` arbitrary bytes, to be freed. */
void *buffer(size_t len);

/* The same for `count` numbers that are at most `reach` from zero. */
int16_t *coefficients(size_t count, int16_t reach);

/* Callbacks. Each touches all that it is given, and returns anything. A source's `ctx` is its bytes. */
int any_fill(void *ctx, uint8_t *out, size_t len);
int any_write(void *ctx, const uint8_t *data, size_t len);
int any_read(const void *ctx, uint8_t *out, size_t offset, size_t len);

/* Storage whose every reading gives new bytes. */
int storage_read(void *ctx, uint8_t *out, size_t offset, size_t len);
int storage_write(void *ctx, const uint8_t *data, size_t offset, size_t len);
int storage_erase(void *ctx, size_t offset);

/* The lengths of frames around each limit. WP has all the others: see lengths/. */
static const size_t edges[] = {0, 1, 12, 13, 15, 16, 17, 23, 24, 25, 31, 32, 4080, 4081, 4096, 4097};
#define EDGE_COUNT (sizeof edges / sizeof *edges)

#endif
