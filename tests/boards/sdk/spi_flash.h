/* Stands in for the ESP8266 SDK's header. */
#ifndef STAND_IN_SPI_FLASH_H
#define STAND_IN_SPI_FLASH_H

#include <stdint.h>

typedef enum { SPI_FLASH_RESULT_OK, SPI_FLASH_RESULT_ERR } SpiFlashOpResult;

uint32_t spi_flash_get_id(void);
SpiFlashOpResult spi_flash_erase_sector(uint16_t sector);
SpiFlashOpResult spi_flash_write(uint32_t address, uint32_t *words, uint32_t len);
SpiFlashOpResult spi_flash_read(uint32_t address, uint32_t *words, uint32_t len);

#endif
