#include "x25519_comb.h"

#include "../core/callback.h"
#include "../core/ct.h"
#include "../core/rom.h"

#define ENTRY_BYTES sizeof(wattle_x25519_entry)
#define ENTRY_WORDS (ENTRY_BYTES / 4)
#define SCALAR_BITS (X25519_COMBS * X25519_TEETH * X25519_SPACING)

WATTLE_STATIC_ASSERT(entries_have_no_padding, X25519_TABLE_ENTRIES *ENTRY_BYTES == X25519_TABLE_BYTES);
WATTLE_STATIC_ASSERT(teeth_cover_the_scalar, SCALAR_BITS == 252 && X25519_COMB_ENTRIES == 8);

void wattle_x25519_set_neutral(wattle_x25519_point *p)
{
    wattle_wipe(p, sizeof *p);
    p->f.bytes[0] = p->g.bytes[0] = p->h.bytes[0] = 1;
}

void wattle_x25519_negate_if(wattle_x25519_point *p, uint8_t mask)
{
    wattle_x25519_subtract(&p->t, &p->zero, &p->e);
    wattle_x25519_copy_if(&p->e, &p->t, mask);
}

/* The point as (x / z, y / z). */
WATTLE_INLINE void project(wattle_x25519_point *p)
{
    wattle_x25519_multiply(&p->x, &p->e, &p->f);
    wattle_x25519_multiply(&p->y, &p->g, &p->h);
    wattle_x25519_multiply(&p->z, &p->f, &p->g);
}

void wattle_x25519_double(wattle_x25519_point *p)
{
    project(p);
    wattle_x25519_add(&p->e, &p->x, &p->y);
    wattle_x25519_square(&p->x, &p->x);
    wattle_x25519_square(&p->y, &p->y);
    wattle_x25519_square(&p->z, &p->z);
    wattle_x25519_square(&p->e, &p->e);
    wattle_x25519_add(&p->h, &p->y, &p->x);
    wattle_x25519_subtract(&p->g, &p->y, &p->x);
    wattle_x25519_add(&p->z, &p->z, &p->z);
    wattle_x25519_subtract(&p->e, &p->e, &p->h); /* 2xy */
    wattle_x25519_subtract(&p->f, &p->z, &p->g);
}

void wattle_x25519_add_entry(wattle_x25519_point *p)
{
    project(p);
    wattle_x25519_multiply(&p->t, &p->e, &p->h); /* xy / z */
    wattle_x25519_subtract(&p->f, &p->y, &p->x);
    wattle_x25519_add(&p->g, &p->y, &p->x);
    wattle_x25519_multiply(&p->t, &p->t, &p->entry.dxy);
    wattle_x25519_multiply(&p->f, &p->f, &p->entry.minus);
    wattle_x25519_multiply(&p->g, &p->g, &p->entry.plus);
    wattle_x25519_subtract(&p->e, &p->g, &p->f);
    wattle_x25519_add(&p->h, &p->g, &p->f);
    wattle_x25519_subtract(&p->f, &p->z, &p->t);
    wattle_x25519_add(&p->g, &p->z, &p->t);
}

#if WATTLE_NEEDS_TWIN(wattle_x25519_scan)
/* Mask: the secret index is i. */
WATTLE_INLINE uint32_t is_chosen(uint8_t index, uint8_t i)
{
    uint32_t mask = index ^ i;

    WATTLE_OPAQUE(mask);
    mask = 0 - ((mask - 1) >> 31);
    WATTLE_OPAQUE(mask);
    return mask;
}

WATTLE_NOINLINE void WATTLE_TWIN(wattle_x25519_scan)(wattle_u32 *restrict out,
                                                     const wattle_u32 *restrict comb, uint8_t index)
{
    const uint32_t masks[X25519_COMB_ENTRIES] = {
        is_chosen(index, 0), is_chosen(index, 1), is_chosen(index, 2), is_chosen(index, 3),
        is_chosen(index, 4), is_chosen(index, 5), is_chosen(index, 6), is_chosen(index, 7)};

#define WORD_OF(i) (masks[i] & comb[(i)*ENTRY_WORDS])
    for (size_t left = ENTRY_WORDS; left != 0; left--, comb++) {
        *out++ = WORD_OF(0) | WORD_OF(1) | WORD_OF(2) | WORD_OF(3) | WORD_OF(4) | WORD_OF(5) | WORD_OF(6) |
                 WORD_OF(7);
    }
}
#endif

/* p->entry = the entry with a secret index, of the comb at `at`. A caller's own source never learns which. */
WATTLE_INLINE int look_up(wattle_x25519_point *p, const wattle_source *table, size_t at, uint8_t index)
{
    const uint8_t *memory = wattle_in_memory(table);

    if (WATTLE_ROM_INDEXING && (table->read == wattle_flash_read || table->read == wattle_ram_read)) {
        return wattle_read(table, (uint8_t *)&p->entry, at + wattle_ct_scale(index, ENTRY_BYTES),
                           ENTRY_BYTES);
    }
    if (!WATTLE_8_BIT && memory != NULL && (uintptr_t)(memory + at) % 4 == 0) {
        wattle_x25519_scan((wattle_u32 *)&p->entry, (const wattle_u32 *)(memory + at), index);
        return WATTLE_OK;
    }
    for (uint8_t i = 0; i < X25519_COMB_ENTRIES; i++, at += ENTRY_BYTES) {
        const uint8_t chosen = (uint8_t)~wattle_ct_nonzero8(index ^ i);

        WATTLE_TRY(wattle_read(table, (uint8_t *)p, at, ENTRY_BYTES)); /* into x, y and z */
        wattle_x25519_copy_if(&p->entry.plus, &p->x, chosen);
        wattle_x25519_copy_if(&p->entry.minus, &p->y, chosen);
        wattle_x25519_copy_if(&p->entry.dxy, &p->z, chosen);
    }
    return WATTLE_OK;
}

/* The bits of k under a comb whose first tooth is on bit `first`. Clamping sets k's last. */
WATTLE_INLINE uint8_t under_teeth(const uint8_t *scalar, uint8_t first)
{
    uint8_t bits = first == SCALAR_BITS - 1 - (X25519_TEETH - 1) * X25519_SPACING ? X25519_COMB_ENTRIES : 0;

    for (uint8_t weight = 1, i = first + 3; weight <= X25519_COMB_ENTRIES;
         weight <<= 1, i += X25519_SPACING) {
        bits |= wattle_x25519_bit(scalar, i) & weight;
    }
    return bits;
}

/* To subtract an entry, this negates the sum instead, and remembers that. X25519 ignores the last sign. */
int wattle_x25519_comb(wattle_x25519_work *s, const uint8_t scalar[WATTLE_X25519_BYTES],
                       const wattle_source *table, size_t at, const wattle_sink *heartbeat)
{
    wattle_x25519_point *p = &s->point;
    uint8_t negated = 0; /* a mask */

    wattle_x25519_set_neutral(p);
    for (uint8_t shift = X25519_SPACING; shift-- != 0;) {
        for (uint8_t comb = 0; comb < X25519_COMBS; comb++) {
            const uint8_t bits = under_teeth(scalar, (uint8_t)(shift + comb * X25519_TEETH * X25519_SPACING));
            const uint8_t negative = wattle_ct_less8(bits, X25519_COMB_ENTRIES);

            WATTLE_TRY(look_up(p, table, at + comb * (X25519_COMB_ENTRIES * ENTRY_BYTES),
                               (bits ^ negative) & (X25519_COMB_ENTRIES - 1)));
            wattle_x25519_negate_if(p, negative ^ negated);
            negated = negative;
            wattle_x25519_add_entry(p);
        }
        WATTLE_TRY(wattle_optional_heartbeat(heartbeat));
        if (shift != 0) {
            wattle_x25519_double(p);
        }
    }
    WATTLE_TRY(wattle_read(table, (uint8_t *)&p->entry, at + X25519_TABLE_BYTES - ENTRY_BYTES, ENTRY_BYTES));
    wattle_x25519_negate_if(p, negated);
    wattle_x25519_add_entry(p);

    /* u = (1 + y) / (1 - y). The ladder's x2 and z2 lie in the point's scratch. */
    wattle_x25519_add(&s->ladder.x2, &p->f, &p->h);
    wattle_x25519_subtract(&s->ladder.z2, &p->f, &p->h);
    return WATTLE_OK;
}
