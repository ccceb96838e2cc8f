/* What the adapters need of their cores' libraries, for tests/cores to link against. It is never run. */
#include <Arduino.h>

/* Only the name matters to the linker. */
#define NAME(name)                                                                                           \
    void stand_in_##name() __asm__(#name);                                                                   \
    void stand_in_##name()                                                                                   \
    {                                                                                                        \
    }

#if defined(PICO_RP2040)
NAME(_FS_start)
NAME(flash_range_erase)
NAME(flash_range_program)
NAME(noInterrupts)
NAME(interrupts)

RP2040 rp2040;

void RP2040::idleOtherCore()
{
}

void RP2040::resumeOtherCore()
{
}

int RP2040::getFreeStack()
{
    return Serial.read();
}
#elif defined(ARDUINO_ARCH_STM32)
NAME(analogRead)
NAME(micros)
#elif defined(ARDUINO_ARCH_ESP8266)
NAME(_FS_start)
NAME(g_pcont)
NAME(read_random_register)
NAME(spi_flash_get_id)
NAME(spi_flash_erase_sector)
NAME(spi_flash_write)
NAME(spi_flash_read)
#elif defined(ARDUINO_ARCH_RENESAS)
NAME(R_FLASH_LP_Open)
NAME(R_FLASH_LP_Write)
NAME(R_FLASH_LP_Erase)
NAME(R_FLASH_LP_Close)
NAME(HW_SCE_McuSpecificInit)
NAME(HW_SCE_RNG_Read)
#endif
