/* The ESP32's NVS or a partition of its flash, its random generator and its stack, through ESP-IDF.
 * Making a storage calls none of that, since a sketch's node is made before the system has started. */
#include "board.h"

#ifdef WATTLE_BOARD_ESP32
#include <bootloader_random.h>
#include <esp_idf_version.h>
#include <esp_partition.h>
#include <esp_random.h>
#include <freertos/FreeRTOS.h>
#include <freertos/task.h>
#include <nvs.h>
#include <string.h>
#if __has_include(<freertos/idf_additions.h>)
#include <freertos/idf_additions.h>
#endif

#if ESP_IDF_VERSION_MAJOR < 6
#define xTaskGetStackStart pxTaskGetStackStart
#endif

#define SLOT_BYTES      WATTLE_STORAGE_SLOT_BYTES
#define SECTOR_BYTES    4096
#define PARTITION_BYTES (2 * SECTOR_BYTES)

/* NVS. Each slot is a blob of its own, named by a digit, so that a cut can harm no other. The journal never
 * reads or writes across slots. This reads to `out` or, without that, writes `data`. */
static int access_slot(uint8_t *out, const uint8_t *data, size_t offset, size_t len)
{
    const char name[] = {(char)('0' + offset / SLOT_BYTES), '\0'};
    size_t within = offset % SLOT_BYTES, found = SLOT_BYTES;
    uint8_t slot[SLOT_BYTES];
    nvs_handle_t handle;

    if (len > SLOT_BYTES - within || nvs_open("wattle", NVS_READWRITE, &handle) != ESP_OK) {
        return 1;
    }
    memset(slot, 0xff, sizeof slot);
    esp_err_t result = nvs_get_blob(handle, name, slot, &found);
    int failed = result != ESP_OK && result != ESP_ERR_NVS_NOT_FOUND;

    if (out != NULL) {
        memcpy(out, slot + within, len);
    } else if (!failed) {
        memcpy(slot + within, data, len);
        failed = nvs_set_blob(handle, name, slot, sizeof slot) != ESP_OK || nvs_commit(handle) != ESP_OK;
    }
    nvs_close(handle);
    wattle_wipe(slot, sizeof slot);
    return failed;
}

static int read_nvs(void *unused, uint8_t *out, size_t offset, size_t len)
{
    (void)unused;
    return access_slot(out, NULL, offset, len);
}

static int write_nvs(void *unused, const uint8_t *data, size_t offset, size_t len)
{
    (void)unused;
    return access_slot(NULL, data, offset, len);
}

wattle_storage wattle_board_storage(void)
{
    return (wattle_storage){read_nvs, write_nvs, NULL, NULL, WATTLE_BOARD_STORAGE_BYTES, 0, 0};
}

/* A partition. Under encryption an erased one would not read as blank. */

static const esp_partition_t *find(const char *label)
{
    const esp_partition_t *found =
        esp_partition_find_first(ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_DATA_UNDEFINED, label);

    return found != NULL && found->size >= PARTITION_BYTES && !found->encrypted ? found : NULL;
}

static int read_partition(void *label, uint8_t *out, size_t offset, size_t len)
{
    const esp_partition_t *partition = find(label);

    return partition == NULL || esp_partition_read(partition, offset, out, len) != ESP_OK;
}

static int write_partition(void *label, const uint8_t *data, size_t offset, size_t len)
{
    const esp_partition_t *partition = find(label);

    return partition == NULL || esp_partition_write(partition, offset, data, len) != ESP_OK;
}

static int erase_sector(void *label, size_t offset)
{
    const esp_partition_t *partition = find(label);

    return partition == NULL || esp_partition_erase_range(partition, offset, SECTOR_BYTES) != ESP_OK;
}

wattle_storage wattle_board_partition(const char *label)
{
    size_t len = label != NULL ? PARTITION_BYTES : 0; /* NULL would find any partition */

    return (wattle_storage){
        read_partition, write_partition, erase_sector, (void *)label, len, SECTOR_BYTES, 4};
}

/* True only while a radio is on. */
int wattle_board_noise(void *heartbeat, uint8_t *out, size_t len)
{
    (void)heartbeat;
    esp_fill_random(out, len);
    return 0;
}

#if WATTLE_BOARD_HAS_GENERATOR
/* Weak, so as to link neither radio's driver. Their enumerations have the size of an int. */
extern esp_err_t esp_wifi_get_mode(int *mode) __attribute__((weak));
extern int esp_bt_controller_get_status(void) __attribute__((weak)); /* 0 if idle */

/* The ADC's noise makes the generator a true one, but must not be turned on beside a radio. And a radio whose
 * driver is ready may be off all the same. So then this fails. */
int wattle_board_random(void *unused, uint8_t *out, size_t len)
{
    int mode;

    (void)unused;
    if ((esp_wifi_get_mode != NULL && esp_wifi_get_mode(&mode) == ESP_OK) ||
        (esp_bt_controller_get_status != NULL && esp_bt_controller_get_status() != 0)) {
        return 1;
    }
    bootloader_random_enable();
    esp_fill_random(out, len);
    bootloader_random_disable();
    return 0;
}
#endif

size_t wattle_board_stack_left(void)
{
    TaskHandle_t task = xTaskGetCurrentTaskHandle();
    uintptr_t top = (uintptr_t)__builtin_frame_address(0);
    uintptr_t floor = task != NULL ? (uintptr_t)xTaskGetStackStart(task) : UINTPTR_MAX;

    return top < floor ? SIZE_MAX : top - floor;
}

#endif
