/* Enough of a core to link against. It is never run. */
#include "Arduino.h"

static volatile uint8_t port;

Stream Serial;

String::String(int number)
{
    port = static_cast<uint8_t>(number);
}

const char *String::c_str() const
{
    return "text";
}

unsigned String::length() const
{
    return port;
}

size_t Print::write(uint8_t byte)
{
    port = byte;
    return 1;
}

size_t Print::print(const __FlashStringHelper *text)
{
    return write(*reinterpret_cast<const uint8_t *>(text));
}

int Stream::read()
{
    return port;
}

unsigned long millis()
{
    return port;
}

void yield()
{
}

void delayMicroseconds(unsigned)
{
}

#ifdef __AVR__ /* these come with a device's own library */
extern "C" void eeprom_read_block(void *out, const void *, size_t len)
{
    memset(out, port, len);
}

extern "C" void eeprom_write_byte(uint8_t *, uint8_t value)
{
    port = value;
}
#endif

int main()
{
    setup();
    loop();
}
