/* Written by `make self-test`. */
/* clang-format off */

static const uint32_t simulated_cycles[4] PROGMEM = {
#ifdef __AVR_ATmega328P__
    5730092, 117937, 790881
#endif
#ifdef __AVR_ATmega2560__
    4526799, 118061, 457694, 2862309
#endif
};
