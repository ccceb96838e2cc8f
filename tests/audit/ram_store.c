/* A device's store in RAM, through which valgrind can follow secrets. */
#include <string.h>

#include "wattle.h"

int ram_store_write(void *memory, const uint8_t *data, size_t offset, size_t len)
{
    memcpy((uint8_t *)memory + offset, data, len);
    return 0;
}
