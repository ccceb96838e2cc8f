/* X25519 for a point that is known beforehand, in a third to a half of the ladder's time.
 *
 * It is a signed comb, on the Edwards form of
 * the curve. A clamped scalar is 8k for a k of 252 bits. Read each bit of k as a sign s[i], and let H = 4P:
 *
 *     8k P = sum of s[i] 2^i H  +  (2^252 - 1) H
 *
 * Tooth j is 2^(21j) H, and a comb is four teeth in a row. Its entry i is its last tooth, plus or minus each
 * other one as the bits of i say. The table is the entries of three combs, and then the constant term.
 */
#ifndef WATTLE_X25519_COMB_H
#define WATTLE_X25519_COMB_H

#include "x25519.h"

#define X25519_COMBS         3
#define X25519_TEETH         4 /* of a comb */
#define X25519_SPACING       21
#define X25519_COMB_ENTRIES  (1 << (X25519_TEETH - 1))
#define X25519_TABLE_ENTRIES (X25519_COMBS * X25519_COMB_ENTRIES + 1)
#define X25519_TABLE_BYTES   (X25519_TABLE_ENTRIES * 3 * WATTLE_X25519_BYTES)

/* The point (x, y) as (y + x) / 2, (y - x) / 2 and dxy. In a table each is below p. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_fe plus, minus, dxy;
} wattle_x25519_entry;

/* The point (e / g, h / f), an entry to add to it, and scratch. */
typedef struct WATTLE_MAY_ALIAS {
    wattle_fe x, y, z, t;
    wattle_fe e, f, g, h;
    wattle_x25519_entry entry;
    wattle_fe zero;
} wattle_x25519_point;

/* Either method leaves its product as ladder.x2 / ladder.z2. All of it is secret, and the caller wipes it. */
typedef union WATTLE_MAY_ALIAS {
    wattle_x25519 ladder;
    wattle_x25519_point point;
} wattle_x25519_work;

/* In flash: the table of the base point, u = 9; the curve's 4d; a square root of -1. */
extern const wattle_x25519_entry wattle_x25519_base_table[X25519_TABLE_ENTRIES];
extern const wattle_fe wattle_x25519_four_d, wattle_x25519_root_of_minus_one;

/* As wattle_x25519_climb, for the point whose table lies at `at` in a source. */
int wattle_x25519_comb(wattle_x25519_work *s, const uint8_t scalar[WATTLE_X25519_BYTES],
                       const wattle_source *table, size_t at, const wattle_sink *heartbeat);

/* Kernel: out = the entry of a comb with a secret index. It reads every entry. */
void wattle_x25519_scan(wattle_u32 *restrict out, const wattle_u32 *restrict comb, uint8_t index);

/* The group's operations, which hold for all points. They too may leave secrets on the stack. */
void wattle_x25519_set_neutral(wattle_x25519_point *p);
void wattle_x25519_negate_if(wattle_x25519_point *p, uint8_t mask);
void wattle_x25519_double(wattle_x25519_point *p);
void wattle_x25519_add_entry(wattle_x25519_point *p);

/* Making a table, from a public point. */

typedef struct WATTLE_MAY_ALIAS {
    wattle_x25519_point point;
    wattle_x25519 division;
    wattle_x25519_entry teeth[X25519_COMBS * X25519_TEETH];
} wattle_x25519_table_work;

/* Find H for the point at u. Returns 0 if u is on the twist or has small order, as no generated key is. */
int wattle_x25519_begin_table(wattle_x25519_table_work *s, const uint8_t u[WATTLE_X25519_BYTES]);

/* Then write its table. */
void wattle_x25519_write_table(wattle_x25519_table_work *s, uint8_t out[X25519_TABLE_BYTES]);

#endif
