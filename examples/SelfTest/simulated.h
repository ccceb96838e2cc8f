/* Written by `make self-test`. */
/* clang-format off */

static const uint32_t simulated_cycles[4] PROGMEM = {
#ifdef __AVR_ATmega328P__
    5297591, 117937, 790881
#endif
#ifdef __AVR_ATmega2560__
    4498317, 118061, 459559, 2830893
#endif
};
