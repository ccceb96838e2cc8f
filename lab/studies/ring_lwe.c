/* The Ring-LWE paper's packed storage, and its Knuth-Yao sampler without the tables. */
#include "wattle/core/rom.h"
#include "wattle/rlwe/rlwe_sample.h"

uint16_t study_multiply_7681(uint16_t a, uint16_t w);
uint16_t study_multiply_12289(uint16_t a, uint16_t w);

/* ---- Storage: 16 coefficients of 13 bits in 13 words, or 8 of 14 bits in 7. The last three, or the last
 * one, lie in the spare top bits of the others. ---- */

static uint16_t get_plain(const uint16_t *words, unsigned i)
{
    return words[i];
}

static void put_plain(uint16_t *words, unsigned i, uint16_t value)
{
    words[i] = value;
}

static uint16_t get_13(const uint16_t *words, unsigned i)
{
    const uint8_t place = i % 16;

    words += i / 16 * 13;
    if (place < 13) {
        return words[place] & 0x1fff;
    }
    uint16_t value = (uint8_t)(words[12] >> 13) >> (place - 13) & 1;
    words += 4 * (place - 13);
    for (uint8_t row = 4; row-- > 0;) {
        value = value << 3 | words[row] >> 13;
    }
    return value;
}

static void put_13(uint16_t *words, unsigned i, uint16_t value)
{
    const uint8_t place = i % 16;

    words += i / 16 * 13;
    if (place < 13) {
        words[place] = (words[place] & 0xe000) | value;
        return;
    }
    const uint16_t top = 0x2000u << (place - 13);
    words[12] = value & 0x1000 ? words[12] | top : words[12] & ~top;
    words += 4 * (place - 13);
    for (uint8_t row = 0; row < 4; row++, value >>= 3) {
        words[row] = (words[row] & 0x1fff) | value << 13;
    }
}

static uint16_t get_14(const uint16_t *words, unsigned i)
{
    uint16_t value = 0;

    words += i / 8 * 7;
    if (i % 8 < 7) {
        return words[i % 8] & 0x3fff;
    }
    for (uint8_t row = 7; row-- > 0;) {
        value = value << 2 | words[row] >> 14;
    }
    return value;
}

static void put_14(uint16_t *words, unsigned i, uint16_t value)
{
    words += i / 8 * 7;
    if (i % 8 < 7) {
        words[i % 8] = (words[i % 8] & 0xc000) | value;
        return;
    }
    for (uint8_t row = 0; row < 7; row++, value >>= 2) {
        words[row] = (words[row] & 0x3fff) | value << 14;
    }
}

/* One transform in C for every layout, and the copies into the layout and out of it. */
#define LAYOUT(name, q, n, get, put)                                                                         \
    void name(uint16_t *words, const uint16_t *twiddles)                                                     \
    {                                                                                                        \
        for (unsigned half = n / 2; half > 0; half /= 2) {                                                   \
            for (unsigned start = 0; start < n; start += 2 * half) {                                         \
                uint16_t w = wattle_rom_u16(twiddles++);                                                     \
                for (unsigned i = start; i < start + half; i++) {                                            \
                    uint16_t v = study_multiply_##q(get(words, i + half), w), u = get(words, i);             \
                    put(words, i, u + v >= q ? u + v - q : u + v);                                           \
                    put(words, i + half, u >= v ? u - v : u - v + q);                                        \
                }                                                                                            \
            }                                                                                                \
        }                                                                                                    \
    }                                                                                                        \
    void name##_store(uint16_t *words, const uint16_t *a)                                                    \
    {                                                                                                        \
        for (unsigned i = 0; i < n; i++) {                                                                   \
            put(words, i, a[i]);                                                                             \
        }                                                                                                    \
    }                                                                                                        \
    void name##_load(uint16_t *a, const uint16_t *words)                                                     \
    {                                                                                                        \
        for (unsigned i = 0; i < n; i++) {                                                                   \
            a[i] = get(words, i);                                                                            \
        }                                                                                                    \
    }

LAYOUT(study_plain_7681, 7681, 256, get_plain, put_plain)
LAYOUT(study_packed_7681, 7681, 256, get_13, put_13)
LAYOUT(study_plain_12289, 12289, 512, get_plain, put_plain)
LAYOUT(study_packed_12289, 12289, 512, get_14, put_14)

/* ---- Knuth-Yao over the whole matrix: 109 columns in flash, each `rows` bits in 8 bytes. Both scans return
 * the magnitude, or -1 with the distance updated. ---- */

WATTLE_INLINE int8_t scan_by_bit(const uint8_t *column, uint8_t rows, int8_t *distance)
{
    uint8_t bits = (uint8_t)(wattle_rom_u8(column + rows / 8) << (8 - rows % 8));

    for (int8_t row = (int8_t)(rows - 1); row >= 0; row--, bits <<= 1) {
        if ((row & 7) == 7) {
            bits = wattle_rom_u8(column + (uint8_t)row / 8);
        }
        if ((bits & 0x80) && --*distance < 0) {
            return row;
        }
    }
    return -1;
}

WATTLE_INLINE int8_t scan_by_byte(const uint8_t *column, uint8_t rows, int8_t *distance)
{
    for (uint8_t byte = (uint8_t)(rows + 7) / 8; byte-- > 0;) {
        uint8_t bits = wattle_rom_u8(column + byte);
        if (bits == 0) {
            continue;
        }
        for (uint8_t rest = bits; rest != 0; rest &= rest - 1) {
            --*distance;
        }
        /* If that went too far, add bits back from the low end, as in the paper's Algorithm 3. */
        for (int8_t row = (int8_t)(8 * byte); *distance < 0; row++, bits >>= 1) {
            if ((bits & 1) && ++*distance == 0) {
                return row;
            }
        }
    }
    return -1;
}

static uint8_t next_byte(wattle_rlwe_coins *coins)
{
    return wattle_rlwe_next_byte(coins, &coins->left);
}

/* The walks take their bits as the library's does, and so give its samples. */
#define SAMPLER(name, scan)                                                                                  \
    void name(int16_t *out, wattle_rlwe_coins *coins, const uint8_t *matrix, int rows)                       \
    {                                                                                                        \
        for (uint8_t i = 0, signs = 0; i < RLWE_SAMPLES; i++, signs >>= 1) {                                 \
            int8_t distance = 0, magnitude = -1;                                                             \
            signs = i % 8 == 0 ? next_byte(coins) : signs;                                                   \
            for (uint8_t column = 0, bits = 0; magnitude < 0; column++) {                                    \
                bits = column % 8 == (column < 13 ? 0 : 5) ? next_byte(coins) : bits >> 1;                   \
                distance = (int8_t)(2 * distance + (bits & 1));                                              \
                magnitude = scan(matrix + 8 * column, (uint8_t)rows, &distance);                             \
            }                                                                                                \
            out[i] = signs & 1 ? -magnitude : magnitude;                                                     \
        }                                                                                                    \
    }

SAMPLER(study_walk_by_bit, scan_by_bit)
SAMPLER(study_walk_by_byte, scan_by_byte)
