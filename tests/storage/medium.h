/* Models of EEPROM and flash that lose power, tear, decay, wear out and refuse illegal writes. */
#ifndef MEDIUM_H
#define MEDIUM_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wattle/storage/storage.h"

#define REQUIRE(condition) ((condition) ? (void)0 : broken(__FILE__, __LINE__, #condition))

#define MEDIUM_MAX_BYTES 8192
#define NO_CUT           (-1L)

typedef struct {
    const char *name;
    size_t len, page_bytes, unit_bytes; /* EEPROM has no pages; its unit is what a cut tears */
    uint8_t erased;
} geometry;

/* What a cut leaves in the unit being written, or in the page being erased. */
typedef enum {
    TEAR_UNSTARTED, /* the old bytes; flash still refuses another write */
    TEAR_FINISHED,  /* the new bytes, which on a page is "looks blank" */
    TEAR_GARBAGE,
    TEAR_FLAKY, /* old, new or garbage, at each reading */
    TEAR_FAULT, /* reading fails, as with ECC */
    TEARS
} tear;

typedef enum { WORN_IGNORES, WORN_FAILS, WORN_STUCK_BITS, WEARS } wear;

typedef struct {
    const geometry *shape;
    uint8_t bytes[MEDIUM_MAX_BYTES];
    uint8_t old[MEDIUM_MAX_BYTES];   /* what a flaky byte was */
    uint8_t state[MEDIUM_MAX_BYTES]; /* of each byte */
    long cut_in;                     /* bytes that may still be written or erased, or NO_CUT */
    tear tear;
    int dead;                   /* the power is off: every call fails */
    size_t worn_from, worn_len; /* these bytes take no write */
    wear wear;
    size_t last_write[2];                  /* where the two latest records went, the latest first */
    unsigned long writes, written, erased; /* calls, and bytes */
    unsigned long illegal;                 /* writes refused, other than over a torn write */
} medium;

void broken(const char *file, int line, const char *condition) __attribute__((noreturn));
extern char context[200]; /* printed by `broken` */

/* A seeded generator, for the models and their users. */
extern uint64_t luck;
uint32_t chance(uint32_t below);

const geometry *find_geometry(const char *name);
wattle_storage medium_init(medium *m, const geometry *shape);
void medium_power_on(medium *m);

/* Flip a bit of the latest record, or of the one before. With `fault`, reading its unit fails instead. */
void medium_decay(medium *m, int age, int fault);

/* Whether these bytes can be found in the medium. */
int medium_contains(const medium *m, const uint8_t *secret, size_t len);

#endif
