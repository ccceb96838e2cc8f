/* Written by `make self-test`. */
/* clang-format off */

static const uint32_t simulated_cycles[4] PROGMEM = {
#ifdef __AVR_ATmega328P__
    6715089, 139548, 875508
#endif
#ifdef __AVR_ATmega2560__
    3924956, 104395, 440162, 2679413
#endif
};
