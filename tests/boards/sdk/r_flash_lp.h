/* Stands in for the header of Renesas's flash driver. */
#ifndef STAND_IN_R_FLASH_LP_H
#define STAND_IN_R_FLASH_LP_H

#include <stdbool.h>
#include <stdint.h>

#define FSP_INVALID_VECTOR (-33)
#define BSP_IRQ_DISABLED   0xff

typedef enum { FSP_SUCCESS, FSP_ERR_WRITE_FAILED } fsp_err_t;

typedef struct {
    bool data_flash_bgo;
    int irq, err_irq;
    uint8_t ipl, err_ipl;
} flash_cfg_t;

typedef struct {
    uint32_t opened;
} flash_lp_instance_ctrl_t;

/* `data` is a uint32_t on the chip. */
fsp_err_t R_FLASH_LP_Open(flash_lp_instance_ctrl_t *driver, const flash_cfg_t *settings);
fsp_err_t R_FLASH_LP_Write(flash_lp_instance_ctrl_t *driver, uintptr_t data, uint32_t address, uint32_t len);
fsp_err_t R_FLASH_LP_Erase(flash_lp_instance_ctrl_t *driver, uint32_t address, uint32_t blocks);
fsp_err_t R_FLASH_LP_Close(flash_lp_instance_ctrl_t *driver);

#endif
