/* The UNO R4's data flash and random generator, through the drivers that its core links. */
#include "board.h"

#ifdef WATTLE_BOARD_RA4M1
#include <r_flash_lp.h>

#include "mapped.h"

#define BLOCK_BYTES    1024
#define DATA_FLASH_END 0x40102000u
#define STORE          (DATA_FLASH_END - WATTLE_BOARD_STORAGE_BYTES)

/* The core has no header for these. */
extern fsp_err_t HW_SCE_McuSpecificInit(void);
extern fsp_err_t HW_SCE_RNG_Read(uint32_t *four_words);

/* Read to `out`, or else write `data`, or else erase a block. Even reading needs the driver, which is what
 * turns the data flash on. */
static int access_flash(uint8_t *out, const uint8_t *data, size_t offset, size_t len)
{
    static const flash_cfg_t blocking = {.data_flash_bgo = false,
                                         .irq = FSP_INVALID_VECTOR,
                                         .err_irq = FSP_INVALID_VECTOR,
                                         .ipl = BSP_IRQ_DISABLED,
                                         .err_ipl = BSP_IRQ_DISABLED};
    flash_lp_instance_ctrl_t driver;
    uint32_t address = (uint32_t)(STORE + offset);

    memset(&driver, 0, sizeof driver);
    if (R_FLASH_LP_Open(&driver, &blocking) != FSP_SUCCESS) {
        return 1;
    }
    int failed = out != NULL    ? mapped_read((void *)STORE, out, offset, len)
                 : data != NULL ? R_FLASH_LP_Write(&driver, (uintptr_t)data, address, len) != FSP_SUCCESS
                                : R_FLASH_LP_Erase(&driver, address, 1) != FSP_SUCCESS;
    (void)R_FLASH_LP_Close(&driver);
    return failed;
}

static int read_bytes(void *unused, uint8_t *out, size_t offset, size_t len)
{
    (void)unused;
    return access_flash(out, NULL, offset, len);
}

static int write_bytes(void *unused, const uint8_t *data, size_t offset, size_t len)
{
    (void)unused;
    return access_flash(NULL, data, offset, len);
}

static int erase_block(void *unused, size_t offset)
{
    return write_bytes(unused, NULL, offset, 0);
}

wattle_storage wattle_board_storage(void)
{
    return (wattle_storage){
        read_bytes, write_bytes, erase_block, NULL, WATTLE_BOARD_STORAGE_BYTES, BLOCK_BYTES, 1};
}

int wattle_board_random(void *unused, uint8_t *out, size_t len)
{
    uint32_t words[4];

    (void)unused;
    if (HW_SCE_McuSpecificInit() != FSP_SUCCESS) {
        return 1;
    }
    while (len != 0 && HW_SCE_RNG_Read(words) == FSP_SUCCESS) {
        size_t take = len < sizeof words ? len : sizeof words;

        memcpy(out, words, take);
        out += take;
        len -= take;
    }
    wattle_wipe(words, sizeof words);
    return len != 0;
}

int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
    return wattle_board_random(heartbeat, out, len);
}

#endif
