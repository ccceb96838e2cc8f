/* Stands in for a core's Arduino.h: what the library and the examples use of it, with the names and macros
 * that have tripped libraries up. */
#ifndef STAND_IN_ARDUINO_H
#define STAND_IN_ARDUINO_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __AVR__
#include <avr/pgmspace.h>
#else
#define PROGMEM
#define PSTR(text)             (text)
#define pgm_read_byte(address) (*(const uint8_t *)(address))
#define memcpy_P               memcpy
#define strlen_P               strlen
#endif

#ifdef ESP8266
typedef enum { OK, FAIL, PENDING, BUSY, CANCEL } STATUS;
#endif

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define F(text)   (reinterpret_cast<const __FlashStringHelper *>(PSTR(text)))

#ifdef ARDUINO_ARCH_STM32
#define AVREF 0x101
#endif

#ifndef __cplusplus
int analogRead(uint32_t pin);
unsigned long micros(void);
#else

#ifdef PICO_RP2040
#include <RP2040Support.h>
#endif

/* Newer cores keep their classes in a namespace, so a library must not declare them itself. */
namespace arduino
{

class __FlashStringHelper;

class String
{
  public:
    explicit String(int number);
    const char *c_str() const;
    unsigned length() const;
};

class Print
{
  public:
    size_t write(uint8_t byte);
    size_t print(const __FlashStringHelper *text);
};

class Stream : public Print
{
  public:
    int read();
};

} // namespace arduino

using namespace arduino;

extern Stream Serial;

extern "C" {
unsigned long millis();
void yield();
void delayMicroseconds(unsigned us);
void setup();
void loop();
}

#endif
#endif
