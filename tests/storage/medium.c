#include "medium.h"

enum { PROGRAMMED = 1, HALF_ERASED = 2, TORN = 4, FLAKY = 8, FAULTS = 16 };

static const geometry geometries[] = {
    {"eeprom", 1024, 0, 1, 0xff},      {"eeprom-384", 384, 0, 1, 0xff},  {"eeprom-256", 256, 0, 1, 0xff},
    {"stm32l0-eeprom", 512, 0, 4, 0},  {"stm32l0", 512, 128, 4, 0},      {"samd21", 768, 256, 64, 0xff},
    {"rp2040", 8192, 4096, 256, 0xff}, {"stm32l4", 4096, 2048, 8, 0xff}, {"nrf51", 2048, 1024, 4, 0xff},
    {"nrf52", 8192, 4096, 4, 0xff},    {"esp32", 8192, 4096, 16, 0xff},  {"small-pages", 1024, 512, 8, 0xff},
    {"tiny-pages", 512, 64, 2, 0xff},
};

char context[200];
uint64_t luck = 1;

void broken(const char *file, int line, const char *condition)
{
    (void)fprintf(stderr, "%s:%d: broken: %s\n%s\n", file, line, condition, context);
    exit(1);
}

uint32_t chance(uint32_t below)
{
    luck = luck * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(luck >> 33) % below;
}

const geometry *find_geometry(const char *name)
{
    for (size_t i = 0; i < sizeof geometries / sizeof *geometries; i++) {
        if (strcmp(geometries[i].name, name) == 0) {
            return &geometries[i];
        }
    }
    broken(__FILE__, __LINE__, name);
}

static int is_worn(const medium *m, size_t at)
{
    return at - m->worn_from < m->worn_len;
}

static int medium_read(void *ctx, uint8_t *out, size_t offset, size_t len)
{
    medium *m = ctx;
    uint8_t states = 0;

    REQUIRE(offset <= m->shape->len && len <= m->shape->len - offset);
    memcpy(out, m->bytes + offset, len);
    for (size_t i = 0; i < len; i++) {
        states |= m->state[offset + i];
    }
    if (states & FLAKY) {
        uint32_t mood = chance(4); /* new half of the time, so that a whole record is often valid */

        for (size_t i = 0; i < len && mood < 2; i++) {
            if (m->state[offset + i] & FLAKY) {
                out[i] = mood == 0 ? m->old[offset + i] : (uint8_t)chance(256);
            }
        }
    }
    return m->dead || (states & FAULTS);
}

/* The power fails while `len` bytes are on their way to `target`, or to the erased value if that is NULL. */
static void cut(medium *m, size_t at, const uint8_t *target, size_t len, uint8_t state)
{
    for (size_t i = 0; i < len; i++, at++) {
        uint8_t wanted = target != NULL ? target[i] : m->shape->erased;

        m->old[at] = m->bytes[at];
        if (m->tear != TEAR_UNSTARTED && !is_worn(m, at)) {
            m->bytes[at] = m->tear == TEAR_GARBAGE ? (uint8_t)chance(256) : wanted;
        }
        m->state[at] = state | (m->tear == TEAR_FLAKY ? FLAKY : m->tear == TEAR_FAULT ? FAULTS : 0);
    }
    m->dead = 1;
}

/* How many of `len` bytes are done before the cut. */
static size_t spend(medium *m, size_t len)
{
    if (m->cut_in == NO_CUT) {
        return len;
    }
    size_t done = (size_t)m->cut_in < len ? (size_t)m->cut_in : len;
    m->cut_in -= (long)done;
    return done;
}

static int refuses(medium *m, size_t offset, size_t len)
{
    uint8_t states = 0;

    REQUIRE(offset % m->shape->unit_bytes == 0 && len % m->shape->unit_bytes == 0);
    for (size_t i = 0; i < len; i++) {
        states |= m->state[offset + i];
    }
    m->illegal += (states & HALF_ERASED) || (states & (PROGRAMMED | TORN)) == PROGRAMMED;
    return states != 0;
}

static int medium_write(void *ctx, const uint8_t *data, size_t offset, size_t len)
{
    medium *m = ctx;
    size_t unit = m->shape->unit_bytes;

    REQUIRE(len != 0 && offset <= m->shape->len && len <= m->shape->len - offset);
    if (m->dead || (m->shape->page_bytes != 0 && refuses(m, offset, len)) ||
        (is_worn(m, offset) && m->wear == WORN_FAILS)) {
        return 1;
    }
    m->writes++;
    m->written += len;
    size_t done = spend(m, len);
    size_t whole = done == len ? len : done / unit * unit;
    for (size_t i = 0; i < whole; i++) {
        if (!is_worn(m, offset + i)) {
            m->bytes[offset + i] = data[i];
            m->state[offset + i] = PROGRAMMED;
        } else if (m->wear == WORN_STUCK_BITS) {
            m->bytes[offset + i] = (data[i] & 0xfd) | 0x10;
        }
    }
    if (done != len) {
        cut(m, offset + whole, data + whole, len - whole < unit ? len - whole : unit, TORN);
        return 1;
    }
    if (data[0] != 0xff && offset % WATTLE_STORAGE_SLOT_BYTES == 0) {
        m->last_write[1] = m->last_write[0];
        m->last_write[0] = offset;
    }
    return 0;
}

static int medium_erase(void *ctx, size_t offset)
{
    medium *m = ctx;
    size_t len = m->shape->page_bytes;

    REQUIRE(offset % len == 0 && offset < m->shape->len);
    if (m->dead) {
        return 1;
    }
    m->erased += len;
    size_t done = spend(m, len);
    memset(m->bytes + offset, m->shape->erased, done);
    memset(m->state + offset, done == len ? 0 : HALF_ERASED, len);
    if (done != len) {
        cut(m, offset + done, NULL, len - done, HALF_ERASED);
    }
    return m->dead;
}

wattle_storage medium_init(medium *m, const geometry *shape)
{
    wattle_storage storage = {medium_read, medium_write, NULL, m, shape->len, 0, 0};

    memset(m, 0, sizeof *m);
    memset(m->bytes, shape->erased, shape->len);
    m->shape = shape;
    m->cut_in = NO_CUT;
    if (shape->page_bytes != 0) {
        storage.erase = medium_erase;
        storage.page_bytes = shape->page_bytes;
        storage.unit_bytes = shape->unit_bytes;
        memset(m->state, HALF_ERASED, shape->len); /* nobody knows how it came to look blank */
    }
    return storage;
}

void medium_power_on(medium *m)
{
    m->dead = 0;
    m->cut_in = NO_CUT;
}

void medium_decay(medium *m, int age, int fault)
{
    size_t at = m->last_write[age] + chance(86);

    if (fault) {
        m->state[at] |= FAULTS;
    } else {
        m->bytes[at] ^= (uint8_t)(1u << chance(8));
    }
}

int medium_contains(const medium *m, const uint8_t *secret, size_t len)
{
    for (size_t at = 0; at + len <= m->shape->len; at++) {
        if (m->bytes[at] == secret[0] && memcmp(m->bytes + at, secret, len) == 0) {
            return 1;
        }
    }
    return 0;
}
