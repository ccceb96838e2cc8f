/* Written by `make self-test`. */
/* clang-format off */

static const uint32_t simulated_cycles[4] PROGMEM = {
#ifdef __AVR_ATmega328P__
    5223151, 116449, 790230
#endif
#ifdef __AVR_ATmega2560__
    4432804, 116573, 458908, 2813692
#endif
};
