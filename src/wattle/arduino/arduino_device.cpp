#ifdef ARDUINO
#include "arduino_device.h"

#include "../node/slip.h"

namespace
{

struct SlipLine {
    Print &line;
    const WattleDevice &device;
};

} // namespace

void WattleDevice::beat() const
{
    WATTLE_BOARD_FEED();
    if (heartbeat_ != nullptr) {
        heartbeat_();
    }
}

int WattleDevice::readMedium(void *self, uint8_t *out, size_t offset, size_t len)
{
    const WattleDevice *device = static_cast<WattleDevice *>(self);

    device->beat();
    return !device->hasStore() || device->medium_.read(device->medium_.ctx, out, offset, len) != 0;
}

int WattleDevice::writeMedium(void *self, const uint8_t *data, size_t offset, size_t len)
{
    const WattleDevice *device = static_cast<WattleDevice *>(self);
    const Medium &medium = device->medium_;
    size_t piece = len;

#if WATTLE_BOARD_EEPROM_BYTES
    /* A byte takes over 3 ms. Other media get whole writes, since pieces might wear them more. */
    if (medium.write == wattle_eeprom_write) {
        piece = 1;
    }
#endif
    for (size_t done = 0; done != len; done += piece) {
        device->beat();
        if (!device->hasStore() || medium.write(medium.ctx, data + done, offset + done, piece) != 0) {
            return 1;
        }
    }
    return 0;
}

int WattleDevice::writeSlip(Print &line, const uint8_t *frame, size_t len) const
{
    SlipLine slip = {line, *this};
    wattle_sink bytes = {[](void *context, const uint8_t *data, size_t count) -> int {
                             const SlipLine *to = static_cast<SlipLine *>(context);

                             to->device.beat(); /* a slow line holds up each byte */
                             return to->line.write(data, count) != count;
                         },
                         &slip};

    return wattle_slip_write(&bytes, frame, len);
}

int WattleDevice::writeFrame(void *self, const uint8_t *frame, size_t len)
{
    const WattleDevice *device = static_cast<WattleDevice *>(self);

    device->beat();
    if (len == 0) {
        return 0;
    }
    if (device->line_ != nullptr) {
        return device->writeSlip(*device->line_, frame, len);
    }
    return device->send_frame_ == nullptr || !device->send_frame_(frame, len);
}

const __FlashStringHelper *WattleDevice::explain(int result) const
{
    /* From WATTLE_OK downwards, and then two more. */
    static const char words[] PROGMEM = "OK\0"
                                        "too long for a frame\0"
                                        "bad key: replace gateway_key.h\0"
                                        "not a frame for this device\0"
                                        "no entropy\0"
                                        "the line or radio failed\0"
                                        "tables beyond 64 KB of flash\0"
                                        "the store is blank or damaged\0"
                                        "counters used up: provision again\0"
                                        "too little free RAM\0"
                                        "this board has no store: call useStore\0"
                                        "unknown result";
    const int NO_STORE = WATTLE_ERR_MEMORY - 1, UNKNOWN = NO_STORE - 1;
    const char *text = words;

    if (result == WATTLE_ERR_STORE && !hasStore()) {
        result = NO_STORE;
    } else if (result > WATTLE_OK || result < WATTLE_ERR_MEMORY) {
        result = UNKNOWN;
    }
    while (result != 0) {
        result += pgm_read_byte(text++) == 0;
    }
    return reinterpret_cast<const __FlashStringHelper *>(text);
}

#endif
