/* 72,000 bytes of a program's own constants, in three pieces because an AVR object ends at 32 KB. */
#include <avr/pgmspace.h>

const char ballast_a[24000] PROGMEM = {1};
const char ballast_b[24000] PROGMEM = {2};
const char ballast_c[24000] PROGMEM = {3};
