/* Public header. */
/* The first link as an Arduino class. docs/reference/first-link.md is its manual.
 *
 *     WattleLink<GATEWAY_KEY_WORK> uplink(gateway_key, Serial);
 *     uplink.send("21.5");
 */
#ifndef WATTLE_ARDUINO_LINK_H
#define WATTLE_ARDUINO_LINK_H

#include "../link/link.h"
#include "arduino_send.h"

/* All of WattleLink that does not depend on the workspace's size. */
class WattleLinkBase : public WattleDevice
{
  public:
    /* Report the store's state over a trusted cable. If it is blank, wait for `wattle provision` to fill it.
     * Returns WATTLE_OK once the device has an identity, else WATTLE_ERR_STORE. */
    int provision(Stream &cable, uint32_t timeout_ms = FOREVER);

    /* The device's id, or 0 if its store is blank or damaged. */
    uint32_t id() const;

    /* Send the session's key material again after this many readings: 16 unless set, or WATTLE_LINK_NEVER. */
    void repeatEvery(uint16_t readings)
    {
        config_.repeat_every = readings;
    }

    /* Mix whatever noise the board has into each session's keys. */
    void useEntropy(const wattle_rng &entropy)
    {
        config_.entropy = entropy;
    }

    /* On AVR the store is at first eeprom(0, WATTLE_STORE_BYTES(5)). Other boards must give one. */
    void useStore(const wattle_store &store)
    {
        adopt(config_.store, store, WATTLE_STORE_BYTES(2));
    }

#if WATTLE_BOARD_EEPROM_BYTES
    /* A store in the EEPROM. One that would pass its end has no room, and so never works. */
    static wattle_store eeprom(size_t address, size_t len);
#endif

  protected:
    WattleLinkBase(const wattle_link_gateway &gateway, size_t frame_bytes, Print *line,
                   FrameFunction send_frame);
    bool hasRoom(size_t work_bytes) const;

    wattle_link link_;

  private:
    static int writeFrame(void *self, const uint8_t *frame, size_t len);
    uint8_t reportStatus(Print &cable) const;

    wattle_link_config config_;
};

/* KEM_WORK comes with the key from `wattle header`. A reading holds FRAME_BYTES - 26 bytes.
 *
 * The calls give link.h's results. Their workspace lies on the stack, so the sketch has that RAM between
 * calls. On AVR they return WATTLE_ERR_MEMORY rather than run into the sketch's variables. */
template <size_t KEM_WORK, size_t FRAME_BYTES = 50>
class WattleLink
    : public WattleLinkBase,
      public WattleSend<WattleLink<KEM_WORK, FRAME_BYTES>, FRAME_BYTES - WATTLE_LINK_OVERHEAD_BYTES>
{
    static_assert(FRAME_BYTES >= WATTLE_LINK_MIN_FRAME_BYTES && FRAME_BYTES <= WATTLE_LINK_MAX_FRAME_BYTES,
                  "a frame has 32 to 4096 bytes");

  public:
    WattleLink(const wattle_link_gateway &gateway, Print &line)
        : WattleLinkBase(gateway, FRAME_BYTES, &line, nullptr)
    {
    }

    WattleLink(const wattle_link_gateway &gateway, FrameFunction send_frame)
        : WattleLinkBase(gateway, FRAME_BYTES, nullptr, send_frame)
    {
    }

    int start()
    {
        return hasRoom(WORK_BYTES) ? runInWorkspace(wattle_link_start) : WATTLE_ERR_MEMORY;
    }

    int repeat()
    {
        return hasRoom(WORK_BYTES) ? runInWorkspace(wattle_link_repeat) : WATTLE_ERR_MEMORY;
    }

  private:
    template <class, size_t> friend class WattleSend;

    static const size_t WORK_BYTES = WATTLE_LINK_WORK(KEM_WORK, FRAME_BYTES);

    int sendBytes(const void *reading, size_t len, bool in_flash)
    {
        if (!hasRoom(WORK_BYTES + (in_flash ? FRAME_BYTES : 0))) {
            return WATTLE_ERR_MEMORY;
        }
        return in_flash ? sendCopy(reading, len)
                        : sendInWorkspace(static_cast<const uint8_t *>(reading), len);
    }

    __attribute__((noinline)) int sendCopy(const void *text, size_t len)
    {
        uint8_t copy[FRAME_BYTES - WATTLE_LINK_OVERHEAD_BYTES];

        memcpy_P(copy, text, len);
        return sendInWorkspace(copy, len);
    }

    __attribute__((noinline)) int sendInWorkspace(const uint8_t *reading, size_t len)
    {
        WATTLE_WORKSPACE(work, WORK_BYTES);
        return wattle_link_send(&link_, reading, len, work, sizeof work);
    }

    __attribute__((noinline)) int runInWorkspace(int (*call)(wattle_link *, void *, size_t))
    {
        WATTLE_WORKSPACE(work, WORK_BYTES);
        return call(&link_, work, sizeof work);
    }
};

#endif
