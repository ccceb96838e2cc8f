/* WattleLink's set-up, its need of stack, and its provisioning cable. */
#ifdef ARDUINO
#include "arduino_link.h"

extern "C" {
#include "../core/bytes.h"
#include "../core/rom.h"
#include "../hpke/suite.h"
#include "../link/store.h"
}

namespace
{

const uint16_t STATUS_INTERVAL_MS = 500;

enum { STORE_BLANK = 0, STORE_PROVISIONED = 1, STORE_DAMAGED = 2, STORE_MISSING = 3 };

enum { SLIP_END = 0xc0, SLIP_ESCAPE = 0xdb, SLIP_ESCAPED_END = 0xdc, SLIP_ESCAPED_ESCAPE = 0xdd };

/* Gathers an identity frame from the bytes of a serial line. */
class IdentityReader
{
  public:
    ~IdentityReader()
    {
        wattle_wipe(&frame, sizeof frame);
    }

    /* Whether `byte` ends a whole and sound identity, which is then in `frame`. */
    bool take(uint8_t byte)
    {
        bool escaped = escaped_;

        escaped_ = byte == SLIP_ESCAPE;
        if (byte == SLIP_END) {
            bool whole = len_ == sizeof frame;

            len_ = 0;
            return whole && frame.type == FRAME_IDENTITY &&
                   wattle_load32_be(frame.check) ==
                       wattle_crc32(0, &frame, sizeof frame - sizeof frame.check);
        }
        if (escaped) {
            byte = byte == SLIP_ESCAPED_END ? SLIP_END : SLIP_ESCAPE;
        }
        if (!escaped_ && len_ <= sizeof frame && len_++ < sizeof frame) {
            reinterpret_cast<uint8_t *>(&frame)[len_ - 1] = byte;
        }
        return false;
    }

    struct {
        uint8_t type;
        uint8_t id[LINK_ID_BYTES];
        uint8_t psk[WATTLE_LINK_PSK_BYTES];
        uint8_t seed[WATTLE_LINK_SEED_BYTES];
        uint8_t check[STORE_CHECK_BYTES];
    } frame;

  private:
    uint8_t len_ = 0; /* stops at one more than fits */
    bool escaped_ = false;
};

bool needsKeccakOnly(const wattle_link_gateway &gateway)
{
    return gateway.kem != nullptr && gateway.kdf != nullptr && wattle_rom_u8(&gateway.kem->keccak_only) &&
           wattle_rom_u16(&gateway.kdf->id) == HPKE_SHAKE256_ID;
}

} // namespace

#if WATTLE_BOARD_EEPROM_BYTES
wattle_store WattleLinkBase::eeprom(size_t address, size_t len)
{
    bool fits = address <= WATTLE_BOARD_EEPROM_BYTES && len <= WATTLE_BOARD_EEPROM_BYTES - address;

    return {wattle_eeprom_read, wattle_eeprom_write, reinterpret_cast<void *>(address), fits ? len : 0};
}
#endif

WattleLinkBase::WattleLinkBase(const wattle_link_gateway &gateway, size_t frame_bytes, Print *line,
                               FrameFunction send_frame)
    : WattleDevice(line, send_frame), config_()
{
    WattleDevice *device = this;

    config_.gateway = &gateway;
    config_.store = {readMedium, writeMedium, device, 0};
    config_.frames = {writeFrame, device};
    config_.frame_bytes = frame_bytes;
#if WATTLE_BOARD_EEPROM_BYTES
    useStore(eeprom(0, WATTLE_STORE_BYTES(5)));
#endif
    wattle_link_init(&link_, &config_);
}

bool WattleLinkBase::hasRoom(size_t work_bytes) const
{
    /* The stack of a call and of an interrupt at its deepest, which tests hold to the real thing. */
    const size_t KECCAK_ONLY_STACK = 272, ANY_STACK = 600;

    return stackHas(work_bytes + (needsKeccakOnly(*config_.gateway) ? KECCAK_ONLY_STACK : ANY_STACK));
}

uint32_t WattleLinkBase::id() const
{
    uint32_t id;

    return wattle_store_id(&config_.store, &id) == WATTLE_OK ? id : 0;
}

/* Send the store's state, and return it. */
uint8_t WattleLinkBase::reportStatus(Print &cable) const
{
    uint32_t id;
    uint8_t status[2 + LINK_ID_BYTES] = {FRAME_STATUS};

    if (wattle_store_id(&config_.store, &id) == WATTLE_OK) {
        status[1] = id != 0 ? STORE_PROVISIONED : STORE_BLANK;
    } else {
        status[1] = hasStore() ? STORE_DAMAGED : STORE_MISSING;
    }
    wattle_store24_be(status + 2, id);
    writeSlip(cable, status, sizeof status);
    return status[1];
}

/* Not inlined, or main() would keep its buffers for ever. */
__attribute__((noinline)) int WattleLinkBase::provision(Stream &cable, uint32_t timeout_ms)
{
    IdentityReader reader;
    uint32_t began = millis();
    uint8_t state;

    while ((state = reportStatus(cable)) == STORE_BLANK && millis() - began < timeout_ms) {
        for (uint32_t asked = millis(); millis() - asked < STATUS_INTERVAL_MS; beat()) {
            int byte = cable.read();

            if (byte >= 0 && reader.take(static_cast<uint8_t>(byte))) {
                int result = wattle_store_provision(&config_.store, wattle_load24_be(reader.frame.id),
                                                    reader.frame.psk, reader.frame.seed);
                reportStatus(cable);
                return result == WATTLE_OK ? WATTLE_OK : WATTLE_ERR_STORE;
            }
        }
    }
    return state == STORE_PROVISIONED ? WATTLE_OK : WATTLE_ERR_STORE;
}

#endif
