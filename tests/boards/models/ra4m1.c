/* The UNO R4's drivers. Its data flash cannot be read until one has been opened. */
#include "../model.h"

#include "../sdk/r_flash_lp.h"

const geometry shape = {"", 2048, 1024, 1, 0xff};
const uintptr_t store_address = 0x40101800;

static int opened, engine_is_on, draws_left = -1;

fsp_err_t R_FLASH_LP_Open(flash_lp_instance_ctrl_t *driver, const flash_cfg_t *settings)
{
    REQUIRE(!driver->opened && !settings->data_flash_bgo && settings->irq < 0);
    driver->opened = 1;
    opened++;
    return FSP_SUCCESS;
}

fsp_err_t R_FLASH_LP_Write(flash_lp_instance_ctrl_t *driver, uintptr_t data, uint32_t address, uint32_t len)
{
    REQUIRE(driver->opened);
    return cells_write(address, (const void *)data, len) ? FSP_ERR_WRITE_FAILED : FSP_SUCCESS;
}

fsp_err_t R_FLASH_LP_Erase(flash_lp_instance_ctrl_t *driver, uint32_t address, uint32_t blocks)
{
    REQUIRE(driver->opened && blocks == 1);
    return cells_erase(address) ? FSP_ERR_WRITE_FAILED : FSP_SUCCESS;
}

fsp_err_t R_FLASH_LP_Close(flash_lp_instance_ctrl_t *driver)
{
    driver->opened = 0;
    opened--;
    return FSP_SUCCESS;
}

fsp_err_t HW_SCE_McuSpecificInit(void)
{
    engine_is_on = 1;
    return FSP_SUCCESS;
}

fsp_err_t HW_SCE_RNG_Read(uint32_t *four_words)
{
    REQUIRE(engine_is_on);
    for (int i = 0; i < 4; i++) {
        four_words[i] = chance(1 << 16) << 16 | chance(1 << 16);
    }
    return draws_left-- == 0 ? FSP_ERR_WRITE_FAILED : FSP_SUCCESS;
}

uint32_t bus_read(uintptr_t address, unsigned bytes)
{
    REQUIRE(opened && bytes == 1);
    return cells_byte(address);
}

wattle_storage chip_boot(void)
{
    opened = 0;
    return wattle_board_storage();
}

int chip_is_at_rest(void)
{
    return opened == 0;
}

void chip_check(void)
{
    REQUIRE(gives_noise(wattle_board_random) && gives_noise(wattle_board_noise));
    draws_left = 1;
    REQUIRE(!gives_noise(wattle_board_random));
}
