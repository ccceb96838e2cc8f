/* Stands in for an ESP-IDF project's settings. */
#ifndef STAND_IN_SDKCONFIG_H
#define STAND_IN_SDKCONFIG_H

#define CONFIG_IDF_TARGET_ESP32C3 1

#endif
