#ifdef ARDUINO
#include "arduino_device.h"

#include "../node/slip.h"

extern "C" {
#include "../core/rom.h"
#include "../hpke/suite.h"
}

WATTLE_NOINLINE void WattleDevice::openShortWindow(int32_t ms)
{
    window_end_ = static_cast<uint32_t>(ms);
    window_end_ += millis();
}

WATTLE_NOINLINE bool WattleDevice::windowIsOpen() const
{
    return static_cast<int8_t>((millis() - window_end_) >> 24) < 0;
}

WATTLE_NOINLINE void WattleDevice::sendHeartbeat() const
{
    WATTLE_BOARD_FEED();
    if (heartbeat_ != nullptr) {
        heartbeat_();
    }
}

#if WATTLE_BOARD_EEPROM_BYTES
int WattleDevice::readEeprom(void *self, uint8_t *out, size_t offset, size_t len)
{
    const WattleDevice *device = static_cast<WattleDevice *>(self);

    wattle_eeprom_read(nullptr, out, device->eeprom_start_ + offset, len);
    device->sendHeartbeat();
    return 0;
}

int WattleDevice::writeEeprom(void *self, const uint8_t *data, size_t offset, size_t len)
{
    const WattleDevice *device = static_cast<WattleDevice *>(self);

    for (offset += device->eeprom_start_; len != 0; len--) {
        wattle_eeprom_put(offset++, *data++);
        device->sendHeartbeat();
    }
    return 0;
}
#endif

/* A slow line holds up each byte. */
WATTLE_NOINLINE bool WattleDevice::put(Print &line, uint8_t byte) const
{
    bool taken = static_cast<uint8_t>(line.write(byte));

    sendHeartbeat();
    return taken;
}

/* wattle_slip_write would do, but with a sink between it and a Print it takes three times the flash. */
WATTLE_NOINLINE bool WattleDevice::writeSlip(Print &line, const uint8_t *frame, size_t len) const
{
    enum : uint8_t { END = 0xc0, ESCAPE = 0xdb, ESCAPED_END = 0xdc, ESCAPED_ESCAPE = 0xdd };
    const uint8_t *last = frame + len;

    for (uint8_t byte = END; put(line, byte);) {
        if (frame == last) {
            return put(line, END);
        }
        byte = *frame++;
        if (byte == END || byte == ESCAPE) {
            byte = byte == END ? ESCAPED_END : ESCAPED_ESCAPE;
            if (!put(line, ESCAPE)) {
                break;
            }
        }
    }
    return false;
}

size_t WattleDevice::readSlip(Stream &line, uint8_t *frame, size_t cap) const
{
    const uint16_t POLL_US = 100;
    uint16_t patience = 5000; /* polls for the rest of a frame: half a second */
    wattle_slip_reader reader = {frame, cap, 0, 0};
    size_t len = 0;

    while (len == 0) {
        int byte = line.read();

        idle();
        if (byte >= 0) {
            len = wattle_slip_read(&reader, static_cast<uint8_t>(byte));
        } else if (!windowIsOpen()) {
            if (reader.len == 0 || --patience == 0) {
                break;
            }
            delayMicroseconds(POLL_US);
        }
    }
    return len;
}

size_t WattleDevice::stackFor(const wattle_link_gateway &gateway, size_t least, size_t most)
{
    if (gateway.kem == nullptr || gateway.kdf == nullptr ||
        wattle_rom_u16(&gateway.kdf->id) != HPKE_SHAKE256_ID) {
        return most;
    }
    const uint8_t extra = wattle_rom_u8(&gateway.kem->extra_stack);

    return extra == HPKE_DEEP_STACK ? most : least + extra;
}

bool WattleDevice::transmit(const uint8_t *frame, size_t len) const
{
    if (line_ != nullptr) {
        return writeSlip(*line_, frame, len);
    }
    return send_frame_ != nullptr && send_frame_(frame, len);
}

int WattleDevice::writeHeartbeat(void *self, const uint8_t *, size_t)
{
    static_cast<WattleDevice *>(self)->sendHeartbeat();
    return 0;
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
                                        "this board has no store: supply one\0"
                                        "unknown result";
    const int NO_STORE = WATTLE_ERR_MEMORY - 1, UNKNOWN = NO_STORE - 1;
    const char *text = words;

    if (result == WATTLE_ERR_STORE && !has_store_) {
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
