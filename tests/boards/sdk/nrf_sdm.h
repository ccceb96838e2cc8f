/* Stands in for the SoftDevice's header. */
#ifndef STAND_IN_NRF_SDM_H
#define STAND_IN_NRF_SDM_H

#include <stdint.h>

uint32_t sd_softdevice_is_enabled(uint8_t *enabled);

#endif
