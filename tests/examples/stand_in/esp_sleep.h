/* Lets the ESP32's sketch run on an Uno. Deep sleep halts the chip, and the test resets it with its RAM kept.
 */
#include "antenna.h"

#define RTC_NOINIT_ATTR __attribute__((section(".noinit")))

inline int notRandom(void *, uint8_t *out, size_t len)
{
    memset(out, 7, len);
    return 0;
}

inline void esp_deep_sleep(uint64_t microseconds)
{
    Serial.print(F("asleep for "));
    Serial.println(static_cast<uint32_t>(microseconds / 1000000));
    Serial.flush();
    cli();
    doze();
}
