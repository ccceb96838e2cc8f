#include "io.h"

#include "rom.h"

int wattle_ram_read(const void *data, uint8_t *out, size_t offset, size_t len)
{
    memcpy(out, (const uint8_t *)data + offset, len);
    return 0;
}

int wattle_flash_read(const void *data, uint8_t *out, size_t offset, size_t len)
{
    wattle_rom_copy(out, (const uint8_t *)data + offset, len);
    return !wattle_rom_in_reach();
}

int wattle_buffer_write(void *buffer, const uint8_t *data, size_t len)
{
    wattle_buffer *to = buffer;

    if (len > to->cap - to->len) {
        return 1;
    }
    if (len != 0) {
        memcpy(to->data + to->len, data, len);
        to->len += len;
    }
    return 0;
}
