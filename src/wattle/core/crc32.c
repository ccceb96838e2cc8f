#include "crc32.h"

#include "ct.h"

#define POLYNOMIAL 0xedb88320UL /* with x^0 in the top bit */

/*@ requires \valid_read((const uint8_t *)data + (0 .. len - 1));
    requires \initialized((const uint8_t *)data + (0 .. len - 1));
    assigns \result \from crc, ((const uint8_t *)data)[0 .. len - 1]; */
uint32_t wattle_crc32(uint32_t crc, const void *data, size_t len)
{
    const uint8_t *bytes = data;

    crc = ~crc;
    /*@ loop invariant \valid_read(bytes + (0 .. len - 1));
        loop assigns crc, bytes, len; */
    for (; len != 0; len--) {
        crc ^= *bytes++;
        //@ loop assigns bit, crc;
        for (uint8_t bit = 0; bit < 8; bit++) {
            uint32_t low = crc & 1;

            WATTLE_OPAQUE(low);
            crc = crc >> 1 ^ (POLYNOMIAL & (0 - low));
        }
    }
    return ~crc;
}
