/* WattleLink's set-up, its need of stack, and its provisioning cable. */
#ifdef ARDUINO
#include "arduino_link.h"

extern "C" {
#include "../core/bytes.h"
#include "../link/store.h"
}

#if WATTLE_BOARD_EEPROM_BYTES
wattle_store WattleLinkBase::eeprom(size_t address, size_t len)
{
    return {wattle_eeprom_read, wattle_eeprom_write, reinterpret_cast<void *>(address),
            wattle_eeprom_holds(address, len) ? len : 0};
}
#endif

WattleLinkBase::WattleLinkBase(const wattle_link_gateway &gateway, size_t frame_bytes, Print *line,
                               FrameFunction send_frame)
    : WattleDevice(line, send_frame), config_()
{
    config_.gateway = &gateway;
    config_.frames = {writeFrame, this};
    config_.frame_bytes = frame_bytes;
    has_store_ = WATTLE_BOARD_EEPROM_BYTES >= WATTLE_STORE_BYTES(5);
#if WATTLE_BOARD_EEPROM_BYTES >= WATTLE_STORE_BYTES(5)
    useEeprom(config_.store, 0);
    config_.store.len = WATTLE_STORE_BYTES(5);
#endif
    wattle_link_init(&link_, &config_);
}

int WattleLinkBase::writeFrame(void *self, const uint8_t *frame, size_t len)
{
    const WattleLinkBase *link = static_cast<WattleLinkBase *>(self);

    link->sendHeartbeat();
    return len != 0 && !link->transmit(frame, len);
}

bool WattleLinkBase::hasRoom(size_t work_bytes) const
{
    /* The stack of a call and of an interrupt at its deepest, which tests hold to the real thing. */
    const size_t KECCAK_ONLY_STACK = 272, ANY_STACK = 600;

    return stackHas(work_bytes + stackFor(*config_.gateway, KECCAK_ONLY_STACK, ANY_STACK));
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
        status[1] = has_store_ ? STORE_DAMAGED : STORE_MISSING;
    }
    wattle_store24_be(status + 2, id);
    writeSlip(cable, status, sizeof status);
    return status[1];
}

/* Not inlined, or main() would keep its buffers for ever. */
__attribute__((noinline)) int WattleLinkBase::provision(Stream &cable, uint32_t timeout_ms)
{
    struct {
        uint8_t type;
        uint8_t id[LINK_ID_BYTES];
        uint8_t psk[WATTLE_LINK_PSK_BYTES];
        uint8_t seed[WATTLE_LINK_SEED_BYTES];
        uint8_t check[STORE_CHECK_BYTES];
    } frame;
    bool failed = false;
    uint8_t state;

    while ((state = reportStatus(cable)) == STORE_BLANK && !failed && openStatusWindow(timeout_ms)) {
        while (windowIsOpen()) {
            size_t len = readSlip(cable, reinterpret_cast<uint8_t *>(&frame), sizeof frame);

            if (len == sizeof frame && frame.type == FRAME_IDENTITY &&
                wattle_load32_be(frame.check) == wattle_crc32(0, &frame, sizeof frame - sizeof frame.check)) {
                failed = wattle_store_provision(&config_.store, wattle_load24_be(frame.id), frame.psk,
                                                frame.seed) != WATTLE_OK;
                break;
            }
        }
    }
    wattle_wipe(&frame, sizeof frame);
    return state == STORE_PROVISIONED ? WATTLE_OK : WATTLE_ERR_STORE;
}

#endif
