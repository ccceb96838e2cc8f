/* WattleLink's peripherals: the line or the radio, the EEPROM, the watchdog and the provisioning cable. */
#ifdef ARDUINO
#include "arduino_link.h"

#ifdef __AVR__
#include <avr/eeprom.h>
#include <avr/wdt.h>
#endif

extern "C" {
#include "../core/bytes.h"
#include "../hpke/suite.h"
#include "../link/store.h"
#ifdef __AVR__
extern char __heap_start;
extern char *__brkval __attribute__((weak)); /* the heap's end; weak, so as not to link malloc */
#endif
}

namespace
{

const uint16_t STATUS_INTERVAL_MS = 500;

enum { STORE_BLANK = 0, STORE_PROVISIONED = 1, STORE_DAMAGED = 2 };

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

int writeStream(void *stream, const uint8_t *data, size_t len)
{
    return static_cast<Stream *>(stream)->write(data, len) != len;
}

/* Send the store's state, and return it. */
uint8_t reportStatus(Stream &cable, const wattle_store &store)
{
    uint32_t id;
    uint8_t status[2 + LINK_ID_BYTES];
    wattle_sink line = {writeStream, &cable};

    status[0] = FRAME_STATUS;
    status[1] = wattle_store_id(&store, &id) != WATTLE_OK ? STORE_DAMAGED
                : id != 0                                 ? STORE_PROVISIONED
                                                          : STORE_BLANK;
    wattle_store24_be(status + 2, id);
    wattle_slip_write(&line, status, sizeof status);
    return status[1];
}

#ifdef __AVR__
/* `start` is the store's address in EEPROM. */
int readEeprom(void *start, uint8_t *out, size_t offset, size_t len)
{
    wdt_reset();
    eeprom_read_block(out, static_cast<uint8_t *>(start) + offset, len);
    return 0;
}

int writeEeprom(void *start, const uint8_t *data, size_t offset, size_t len)
{
    for (uint8_t *to = static_cast<uint8_t *>(start) + offset; len != 0; len--) {
        wdt_reset();
        eeprom_write_byte(to++, *data++); /* not _update_, whose time would depend on the seed */
    }
    eeprom_busy_wait();
    return 0;
}
#else
int readNothing(void *, uint8_t *, size_t, size_t)
{
    return 1;
}
#endif

} // namespace

#ifdef __AVR__
wattle_store WattleLinkBase::eeprom(size_t address, size_t len)
{
    bool fits = address <= E2END && len <= E2END + 1 - address;

    return {readEeprom, writeEeprom, reinterpret_cast<void *>(address), fits ? len : 0};
}
#endif

WattleLinkBase::WattleLinkBase(const wattle_link_gateway &gateway, size_t frame_bytes,
                               const wattle_sink &frames)
    : config_(), heartbeat_()
{
    config_.gateway = &gateway;
#ifdef __AVR__
    config_.store = eeprom(0, WATTLE_STORE_BYTES(5));
#else
    config_.store = {readNothing, nullptr, nullptr, WATTLE_STORE_BYTES(5)};
#endif
    config_.frames = frames;
    config_.frame_bytes = frame_bytes;
    wattle_link_init(&link_, &config_);
}

WattleLinkBase::WattleLinkBase(const wattle_link_gateway &gateway, size_t frame_bytes, Print &line)
    : WattleLinkBase(gateway, frame_bytes, wattle_sink{wattle_slip_write, &line_sink_})
{
    line_sink_ = {writeLine, this};
    line_ = &line;
}

WattleLinkBase::WattleLinkBase(const wattle_link_gateway &gateway, size_t frame_bytes,
                               FrameFunction send_frame)
    : WattleLinkBase(gateway, frame_bytes, wattle_sink{writeFrame, this})
{
    send_frame_ = send_frame;
}

void WattleLinkBase::beat() const
{
#ifdef __AVR__
    wdt_reset();
#endif
    if (heartbeat_ != nullptr) {
        heartbeat_();
    }
}

int WattleLinkBase::writeLine(void *self, const uint8_t *data, size_t len)
{
    const WattleLinkBase *link = static_cast<WattleLinkBase *>(self);

    link->beat();
    return len != 0 && link->line_->write(data, len) != len;
}

int WattleLinkBase::writeFrame(void *self, const uint8_t *frame, size_t len)
{
    const WattleLinkBase *link = static_cast<WattleLinkBase *>(self);

    link->beat();
    return len != 0 && !link->send_frame_(frame, len);
}

bool WattleLinkBase::hasRoom(size_t work_bytes) const
{
#ifdef __AVR__
    /* The stack of a call and of an interrupt at its deepest, which tests hold to the real thing. */
    const size_t KECCAK_ONLY_STACK = 272, ANY_STACK = 600;
    const wattle_link_gateway *gateway = config_.gateway;
    bool keccak_only =
        pgm_read_byte(&gateway->kem->keccak_only) && pgm_read_word(&gateway->kdf->id) == HPKE_SHAKE256_ID;
    size_t floor =
        reinterpret_cast<size_t>(&__brkval != nullptr && __brkval != nullptr ? __brkval : &__heap_start);

    /* A stack below the heap is an RTOS task's, whose bounds are not known here. */
    return SP < floor || SP - floor >= work_bytes + (keccak_only ? KECCAK_ONLY_STACK : ANY_STACK);
#else
    (void)work_bytes;
    return true;
#endif
}

uint32_t WattleLinkBase::id() const
{
    uint32_t id;

    return wattle_store_id(&config_.store, &id) == WATTLE_OK ? id : 0;
}

/* Not inlined, or main() would keep its buffers for ever. */
__attribute__((noinline)) int WattleLinkBase::provision(Stream &cable, uint32_t timeout_ms)
{
    IdentityReader reader;
    uint32_t began = millis();
    uint8_t state;

    while ((state = reportStatus(cable, config_.store)) == STORE_BLANK && millis() - began < timeout_ms) {
        for (uint32_t asked = millis(); millis() - asked < STATUS_INTERVAL_MS; beat()) {
            int byte = cable.read();

            if (byte >= 0 && reader.take(static_cast<uint8_t>(byte))) {
                int result = wattle_store_provision(&config_.store, wattle_load24_be(reader.frame.id),
                                                    reader.frame.psk, reader.frame.seed);
                reportStatus(cable, config_.store);
                return result == WATTLE_OK ? WATTLE_OK : WATTLE_ERR_STORE;
            }
        }
    }
    return state == STORE_PROVISIONED ? WATTLE_OK : WATTLE_ERR_STORE;
}

#endif
