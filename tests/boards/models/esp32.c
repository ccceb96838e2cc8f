/* ESP-IDF. Its NVS here keeps a blob only once it is committed, and tears it: both are worse than the real
 * one. With PARTITION the store is raw flash. */
#include "../model.h"

#include "../sdk/bootloader_random.h"
#include "../sdk/esp_partition.h"
#include "../sdk/esp_random.h"
#include "../sdk/freertos/task.h"
#include "../sdk/nvs.h"

#ifdef PARTITION
const geometry shape = {"", 8192, 4096, 4, 0xff};
#else
const geometry shape = {"", 384, 0, 128, 0xff};
#endif
const uintptr_t store_address = 0;

static esp_partition_t only;
static uint8_t pending[128], *stack_start;
static int started, handles, pending_slot, nvs_is_full, adc_noise, wifi, bluetooth, weak_draws;

esp_err_t nvs_open(const char *space, nvs_open_mode_t mode, nvs_handle_t *handle)
{
    REQUIRE(started && strcmp(space, "wattle") == 0 && mode == NVS_READWRITE);
    *handle = (nvs_handle_t)++handles;
    return ESP_OK;
}

/* A blob that a cut has broken is not found. */
esp_err_t nvs_get_blob(nvs_handle_t handle, const char *name, void *out, size_t *len)
{
    uint8_t blob[sizeof pending], blank[sizeof pending];

    REQUIRE(handle == 1 && name[1] == '\0' && *len == sizeof blob);
    memset(blank, 0xff, sizeof blank);
    if (cells_read((uintptr_t)(name[0] - '0') * sizeof blob, blob, sizeof blob) != 0 ||
        memcmp(blob, blank, sizeof blob) == 0) {
        return ESP_ERR_NVS_NOT_FOUND;
    }
    memcpy(out, blob, sizeof blob);
    return ESP_OK;
}

esp_err_t nvs_set_blob(nvs_handle_t handle, const char *name, const void *data, size_t len)
{
    REQUIRE(handle == 1 && len == sizeof pending);
    pending_slot = name[0] - '0';
    memcpy(pending, data, len);
    return nvs_is_full ? ESP_FAIL : ESP_OK;
}

esp_err_t nvs_commit(nvs_handle_t handle)
{
    REQUIRE(handle == 1);
    return cells_write((uintptr_t)pending_slot * sizeof pending, pending, sizeof pending);
}

void nvs_close(nvs_handle_t handle)
{
    REQUIRE(handle == (nvs_handle_t)handles--);
}

const esp_partition_t *esp_partition_find_first(esp_partition_type_t type, esp_partition_subtype_t subtype,
                                                const char *label)
{
    REQUIRE(started && type == 1 && subtype == 6);
    return strcmp(label, "node") == 0 ? &only : NULL;
}

esp_err_t esp_partition_read(const esp_partition_t *partition, size_t offset, void *out, size_t len)
{
    REQUIRE(partition == &only);
    return cells_read(offset, out, len);
}

esp_err_t esp_partition_write(const esp_partition_t *partition, size_t offset, const void *data, size_t len)
{
    REQUIRE(partition == &only);
    return cells_write(offset, data, len);
}

esp_err_t esp_partition_erase_range(const esp_partition_t *partition, size_t offset, size_t len)
{
    REQUIRE(partition == &only && len == 4096);
    return cells_erase(offset);
}

esp_err_t esp_wifi_get_mode(int *mode)
{
    *mode = 1;
    return wifi ? ESP_OK : ESP_FAIL;
}

int esp_bt_controller_get_status(void)
{
    return bluetooth;
}

void bootloader_random_enable(void)
{
    REQUIRE(!wifi && !bluetooth);
    adc_noise = 1;
}

void bootloader_random_disable(void)
{
    adc_noise = 0;
}

void esp_fill_random(void *out, size_t len)
{
    weak_draws += !adc_noise;
    for (uint8_t *byte = out; len != 0; len--) {
        *byte++ = (uint8_t)chance(256);
    }
}

TaskHandle_t xTaskGetCurrentTaskHandle(void)
{
    return stack_start;
}

uint8_t *pxTaskGetStackStart(TaskHandle_t task)
{
    return task;
}

wattle_storage chip_boot(void)
{
    started = handles = 0;
    only = (esp_partition_t){8192, false};

    wattle_storage storage = shape.page_bytes != 0 ? wattle_board_partition("node") : wattle_board_storage();

    started = 1;
    return storage;
}

int chip_is_at_rest(void)
{
    return handles == 0 && !adc_noise;
}

static int refuses(const char *label)
{
    wattle_storage storage = wattle_board_partition(label);
    uint8_t word[4] = {0};

    return storage.read(storage.ctx, word, 0, 4) && storage.write(storage.ctx, word, 0, 4) &&
           storage.erase(storage.ctx, 0);
}

void chip_check(void)
{
    REQUIRE(refuses("other") && wattle_board_partition(NULL).len == 0);
    only = (esp_partition_t){4096, false};
    REQUIRE(refuses("node"));
    only = (esp_partition_t){8192, true};
    REQUIRE(refuses("node"));
    nvs_is_full = 1;
    REQUIRE(wattle_board_storage().write(NULL, cells.bytes, 0, 4) != 0 && chip_is_at_rest());

    REQUIRE(gives_noise(wattle_board_random) && weak_draws == 0);
    wifi = 1;
    REQUIRE(!gives_noise(wattle_board_random) && gives_noise(wattle_board_noise));
    wifi = 0;
    bluetooth = 1;
    REQUIRE(!gives_noise(wattle_board_random));

    REQUIRE(wattle_board_stack_left() == SIZE_MAX);
    stack_start = (uint8_t *)((uintptr_t)__builtin_frame_address(0) - 3000);
    REQUIRE(wattle_board_stack_left() > 2500 && wattle_board_stack_left() <= 3000);
}
