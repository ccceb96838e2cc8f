/* The ESP8266's SDK, with 4 MB of flash. */
#include "../model.h"

#include "../sdk/cont.h"
#include "../sdk/esp8266_peri.h"
#include "../sdk/spi_flash.h"

const geometry shape = {"", 8192, 4096, 4, 0xff};
const uintptr_t store_address = 0x100000;

cont_t *g_pcont;
static uint32_t chip_id = 0x1640ef, waited;

uint32_t spi_flash_get_id(void)
{
    return chip_id;
}

SpiFlashOpResult spi_flash_erase_sector(uint16_t sector)
{
    return cells_erase((uintptr_t)sector * 4096) ? SPI_FLASH_RESULT_ERR : SPI_FLASH_RESULT_OK;
}

SpiFlashOpResult spi_flash_write(uint32_t address, uint32_t *words, uint32_t len)
{
    REQUIRE((uintptr_t)words % 4 == 0);
    return cells_write(address, words, len) ? SPI_FLASH_RESULT_ERR : SPI_FLASH_RESULT_OK;
}

SpiFlashOpResult spi_flash_read(uint32_t address, uint32_t *words, uint32_t len)
{
    REQUIRE((address | len | (uintptr_t)words) % 4 == 0);
    return cells_read(address, words, len) ? SPI_FLASH_RESULT_ERR : SPI_FLASH_RESULT_OK;
}

void delayMicroseconds(unsigned us)
{
    waited += us;
}

uint32_t read_random_register(void)
{
    REQUIRE(waited >= 2);
    waited = 0;
    return chance(UINT32_MAX);
}

wattle_storage chip_boot(void)
{
    return wattle_board_storage();
}

int chip_is_at_rest(void)
{
    return 1; /* the SDK keeps no state between calls */
}

void chip_check(void)
{
    wattle_storage storage = wattle_board_storage();

    chip_id = 0x1440ef; /* 1 MB, where the store's address is the boot loader's */
    REQUIRE(storage.erase(NULL, 0) != 0 && storage.write(NULL, cells.bytes, 0, 4) != 0);
    REQUIRE(cells.erased == 0 && cells.written == 0 && gives_noise(wattle_board_noise));

    g_pcont = (cont_t *)((uintptr_t)__builtin_frame_address(0) - 3000);
    REQUIRE(wattle_board_stack_left() > 2500 && wattle_board_stack_left() <= 3000);
    g_pcont = (cont_t *)((uintptr_t)__builtin_frame_address(0) + 1000);
    REQUIRE(wattle_board_stack_left() == SIZE_MAX);
}
