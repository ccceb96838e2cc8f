/* Making a comb's table. Nothing here is secret. */
#include "../core/rom.h"
#include "x25519_comb.h"

/* e = a square root of x, if there is one. That is x^((p + 3) / 8), or that times the root of -1. */
static int find_root(wattle_x25519_point *p)
{
    p->e = p->x;
    for (uint8_t i = 0; i < 250; i++) { /* the exponent is 251 ones and a zero */
        wattle_x25519_square(&p->e, &p->e);
        wattle_x25519_multiply(&p->e, &p->e, &p->x);
    }
    wattle_x25519_square(&p->e, &p->e);
    wattle_rom_copy(&p->y, &wattle_x25519_root_of_minus_one, sizeof p->y);
    for (uint8_t attempt = 0; attempt < 2; attempt++) {
        wattle_x25519_square(&p->t, &p->e);
        wattle_x25519_subtract(&p->t, &p->t, &p->x);
        if (wattle_x25519_is_zero(&p->t)) {
            return 1;
        }
        wattle_x25519_multiply(&p->e, &p->e, &p->y);
    }
    return 0;
}

/* With c = (A + 2) u, the Edwards point has y = (u - 1) / (u + 1) and x^2 = -c / ((u - 1)^2 + c). */
int wattle_x25519_begin_table(wattle_x25519_table_work *s, const uint8_t u[WATTLE_X25519_BYTES])
{
    wattle_x25519_point *p = &s->point;

    wattle_x25519_set_neutral(p);
    memcpy(&p->t, u, WATTLE_X25519_BYTES);
    p->t.bytes[WATTLE_X25519_BYTES - 1] &= 0x7f;
    wattle_x25519_subtract(&p->h, &p->t, &p->h);
    wattle_x25519_add(&p->f, &p->t, &p->f);
    wattle_x25519_add(&p->t, &p->t, &p->t);
    wattle_x25519_add(&p->t, &p->t, &p->t);
    wattle_x25519_add_scaled(&p->x, &p->t); /* c */
    wattle_x25519_square(&p->g, &p->h);
    wattle_x25519_add(&p->g, &p->g, &p->x);
    wattle_x25519_subtract(&p->x, &p->zero, &p->x);
    wattle_x25519_multiply(&p->x, &p->x, &p->g);
    if (!find_root(p)) {
        return 0;
    }
    wattle_x25519_double(p);
    wattle_x25519_double(p);
    return !wattle_x25519_is_zero(&p->e); /* x = 0 just if H has order 1 or 2 */
}

/* Write the point as an entry. */
static void write_entry(wattle_x25519_table_work *s, void *out)
{
    wattle_x25519_point *p = &s->point;
    wattle_x25519 *d = &s->division;

    wattle_x25519_multiply(&d->z2, &p->f, &p->g);
    wattle_x25519_add(&d->z2, &d->z2, &d->z2);
    (void)wattle_x25519_invert(d, NULL);
    wattle_x25519_multiply(&p->x, &p->e, &p->f);
    wattle_x25519_multiply(&p->x, &p->x, &d->x2); /* x / 2 */
    wattle_x25519_multiply(&p->y, &p->g, &p->h);
    wattle_x25519_multiply(&p->y, &p->y, &d->x2); /* y / 2 */
    wattle_x25519_add(&p->entry.plus, &p->y, &p->x);
    wattle_x25519_subtract(&p->entry.minus, &p->y, &p->x);
    wattle_rom_copy(&p->t, &wattle_x25519_four_d, sizeof p->t);
    wattle_x25519_multiply(&p->t, &p->t, &p->x);
    wattle_x25519_multiply(&p->entry.dxy, &p->t, &p->y);
    wattle_x25519_reduce(&p->entry.plus);
    wattle_x25519_reduce(&p->entry.minus);
    wattle_x25519_reduce(&p->entry.dxy);
    memcpy(out, &p->entry, sizeof p->entry);
}

static void add_tooth(wattle_x25519_table_work *s, uint8_t tooth, int positive)
{
    const uint8_t negative = positive ? 0 : 0xff;

    s->point.entry = s->teeth[tooth];
    wattle_x25519_negate_if(&s->point, negative);
    wattle_x25519_add_entry(&s->point);
    wattle_x25519_negate_if(&s->point, negative);
}

void wattle_x25519_write_table(wattle_x25519_table_work *s, uint8_t out[X25519_TABLE_BYTES])
{
    for (uint8_t tooth = 0; tooth < X25519_COMBS * X25519_TEETH; tooth++) {
        write_entry(s, &s->teeth[tooth]);
        for (uint8_t i = 0; i < X25519_SPACING; i++) {
            wattle_x25519_double(&s->point);
        }
    }
    add_tooth(s, 0, 0); /* 2^252 H - H */
    write_entry(s, out + X25519_TABLE_BYTES - sizeof(wattle_x25519_entry));

    for (uint8_t first = 0; first < X25519_COMBS * X25519_TEETH; first += X25519_TEETH) {
        for (uint8_t signs = X25519_COMB_ENTRIES; signs < 2 * X25519_COMB_ENTRIES; signs++) {
            wattle_x25519_set_neutral(&s->point);
            for (uint8_t j = 0; j < X25519_TEETH; j++) {
                add_tooth(s, first + j, signs >> j & 1);
            }
            write_entry(s, out);
            out += sizeof(wattle_x25519_entry);
        }
    }
}
