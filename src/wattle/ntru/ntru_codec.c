#include "ntru_codec.h"

#include "../core/ct.h"

/* floor(x / 3) for x < 384: 171 / 512 exceeds a third by 1 / 1536. */
WATTLE_INLINE unsigned third(unsigned x)
{
    return (unsigned)wattle_ct_scale((uint16_t)x, 171) >> 9;
}

WATTLE_INLINE unsigned triple(unsigned x)
{
    return wattle_ct_scale((uint16_t)x, 3);
}

/* x mod 3 for x <= 5. */
WATTLE_INLINE unsigned fold(unsigned x)
{
    return (x + ((x + 1) >> 2)) & 3;
}

WATTLE_INLINE unsigned lift(unsigned trit)
{
    return (trit & 1) - (trit >> 1);
}

WATTLE_INLINE uint8_t byte_mod4(const wattle_u16 *poly)
{
    return (uint8_t)((poly[0] & 3) << 6 | (poly[1] & 3) << 4 | (poly[2] & 3) << 2 | (poly[3] & 3));
}

#if WATTLE_NEEDS_TWIN(wattle_ntru_pack)
void WATTLE_TWIN(wattle_ntru_pack)(uint8_t *bytes, const wattle_u16 *poly, uint8_t groups)
{
    for (; groups != 0; groups--, bytes += 11, poly += 8) {
        unsigned a = poly[0], b = poly[1] & NTRU_Q_MASK;

        bytes[0] = (uint8_t)(a >> 3);
        bytes[1] = (uint8_t)(a << 5 | b >> 6);
        a = poly[2] & NTRU_Q_MASK;
        bytes[2] = (uint8_t)(b << 2 | a >> 9);
        bytes[3] = (uint8_t)(a >> 1);
        b = poly[3] & NTRU_Q_MASK;
        bytes[4] = (uint8_t)(a << 7 | b >> 4);
        a = poly[4] & NTRU_Q_MASK;
        bytes[5] = (uint8_t)(b << 4 | a >> 7);
        b = poly[5] & NTRU_Q_MASK;
        bytes[6] = (uint8_t)(a << 1 | b >> 10);
        bytes[7] = (uint8_t)(b >> 2);
        a = poly[6] & NTRU_Q_MASK;
        bytes[8] = (uint8_t)(b << 6 | a >> 5);
        b = poly[7] & NTRU_Q_MASK;
        bytes[9] = (uint8_t)(a << 3 | b >> 8);
        bytes[10] = (uint8_t)b;
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_pack_mod4)
void WATTLE_TWIN(wattle_ntru_pack_mod4)(uint8_t *bytes, const wattle_u16 *poly, uint16_t count)
{
    for (const uint8_t *end = bytes + count; bytes != end; poly += 4) {
        *bytes++ = byte_mod4(poly);
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_digits)
void WATTLE_TWIN(wattle_ntru_digits)(uint8_t *trits, const uint8_t *bytes, uint16_t count)
{
    const uint8_t *end = bytes + count;

    for (; bytes != end; trits += 5) {
        unsigned x0 = *bytes++, x1 = third(x0), x2 = third(x1), x3 = third(x2), x4 = third(x3);

        trits[0] = (uint8_t)(x0 - triple(x1));
        trits[1] = (uint8_t)(x1 - triple(x2));
        trits[2] = (uint8_t)(x2 - triple(x3));
        trits[3] = (uint8_t)(x3 - triple(x4));
        trits[4] = (uint8_t)x4;
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_take_message)
uint8_t WATTLE_TWIN(wattle_ntru_take_message)(uint8_t *message, const uint8_t *masked, const uint8_t *mask,
                                              uint8_t groups)
{
    unsigned seen = 0;

    for (; groups != 0; groups--, message += 3) {
        uint32_t bits = 0;

        for (const uint8_t *end = mask + 16; mask != end; mask += 2, masked += 2) {
            unsigned v = triple(fold(masked[0] + 3u - mask[0])) + fold(masked[1] + 3u - mask[1]);

            seen |= v;
            bits = bits << 3 | v;
        }
        message[0] = (uint8_t)(bits >> 16);
        message[1] = (uint8_t)(bits >> 8);
        message[2] = (uint8_t)bits;
    }
    return seen & 8;
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_unpack)
void WATTLE_TWIN(wattle_ntru_unpack)(wattle_u16 *poly, const uint8_t *bytes, uint8_t groups)
{
    const uint8_t *end = bytes + 11 * groups;

    for (; bytes != end; bytes += 11, poly += 8) {
        unsigned b1 = bytes[1], b2 = bytes[2], b4 = bytes[4], b5 = bytes[5], b6 = bytes[6], b8 = bytes[8];
        unsigned b0 = bytes[0], b3 = bytes[3], b7 = bytes[7], b9 = bytes[9], b10 = bytes[10];

        poly[0] = (uint16_t)(b0 << 3 | b1 >> 5);
        poly[1] = (b1 << 6 | b2 >> 2) & NTRU_Q_MASK;
        poly[2] = (b2 << 9 | b3 << 1 | b4 >> 7) & NTRU_Q_MASK;
        poly[3] = (b4 << 4 | b5 >> 4) & NTRU_Q_MASK;
        poly[4] = (b5 << 7 | b6 >> 1) & NTRU_Q_MASK;
        poly[5] = (b6 << 10 | b7 << 2 | b8 >> 6) & NTRU_Q_MASK;
        poly[6] = (b8 << 5 | b9 >> 3) & NTRU_Q_MASK;
        poly[7] = (b9 << 8 | b10) & NTRU_Q_MASK;
    }
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_mismatch)
uint8_t WATTLE_TWIN(wattle_ntru_mismatch)(const wattle_u16 *e, const wattle_u16 *poly,
                                          const uint8_t *blind_mod4, uint16_t count)
{
    unsigned differences = 0, wrong = 0;

    for (const uint8_t *end = blind_mod4 + count; blind_mod4 != end; e += 4, poly += 4) {
        wrong |= *blind_mod4++ ^ byte_mod4(poly);
        differences |=
            (e[0] - poly[0] + 1u) | (e[1] - poly[1] + 1u) | (e[2] - poly[2] + 1u) | (e[3] - poly[3] + 1u);
    }
    differences = (differences & NTRU_Q_MASK) >> 2;
    return (uint8_t)(wrong | differences | differences >> 8);
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_add_message)
uint16_t WATTLE_TWIN(wattle_ntru_add_message)(wattle_u16 *poly, const uint8_t *mask, const uint8_t *message,
                                              uint8_t groups)
{
    unsigned ones = 0, twos = 0;

    for (; groups != 0; groups--, message += 3) {
        uint32_t bits = (uint32_t)message[0] << 24 | (uint32_t)message[1] << 16 | (uint32_t)message[2] << 8;

        for (const uint8_t *end = mask + NTRU_GROUP; mask != end; mask += 2, poly += 2, bits <<= 3) {
            unsigned v = (uint8_t)(bits >> 24) >> 5, high = third(v);
            unsigned first = fold(mask[0] + high), second = fold(mask[1] + v - triple(high));

            poly[0] = (uint16_t)(poly[0] + lift(first));
            poly[1] = (uint16_t)(poly[1] + lift(second));
            ones += (first & 1) + (second & 1);
            twos += (first >> 1) + (second >> 1);
        }
    }
    return (uint16_t)(ones + (twos << 8));
}
#endif

#if WATTLE_NEEDS_TWIN(wattle_ntru_take_trits)
uint32_t WATTLE_TWIN(wattle_ntru_take_trits)(wattle_u16 *product, const wattle_u16 *e, uint8_t *blind_mod4,
                                             uint8_t groups)
{
    uint8_t *trits = (uint8_t *)product;
    unsigned ones = 0, twos = 0;

    for (const uint8_t *end = trits + NTRU_GROUP * (size_t)groups; trits != end; blind_mod4++) {
        unsigned blind = 0;

        for (uint8_t i = 0; i < 4; i++, e++) {
            unsigned raised =
                (*e + triple(*product++) + 1024) & NTRU_Q_MASK;   /* the centred value plus 1024 */
            unsigned small = (raised >> 8) + (raised & 0xff) + 2; /* 256 = 1 and -1024 = 2, modulo 3 */
            unsigned trit = small - triple(third(small));

            blind = blind << 2 | ((*e - lift(trit)) & 3);
            ones += trit & 1;
            twos += trit >> 1;
            *trits++ = (uint8_t)trit;
        }
        *blind_mod4 = (uint8_t)blind;
    }
    return ones | (uint32_t)twos << 16;
}
#endif
