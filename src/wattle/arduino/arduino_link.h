/* The link as an Arduino class. docs/arduino.md is its manual.
 *
 *     WattleLink<GATEWAY_KEY_WORK> uplink(gateway_key, Serial);
 *     uplink.send("21.5");
 */
#ifndef WATTLE_ARDUINO_LINK_H
#define WATTLE_ARDUINO_LINK_H

#include <Arduino.h>

#include "../link/link.h"

/* All of WattleLink that does not depend on the workspace's size. */
class WattleLinkBase
{
  public:
    /* Send one whole frame. Return false only if the radio is out of order, not for a frame that is lost. */
    typedef bool (*FrameFunction)(const uint8_t *frame, size_t len);

    /* Report the store's state over a trusted cable. If it is blank, wait for `wattle provision` to fill it.
     * Returns WATTLE_OK once the device has an identity, else WATTLE_ERR_STORE. */
    int provision(Stream &cable, uint32_t timeout_ms = 0xffffffff);

    /* The device's id, or 0 if its store is blank or damaged. */
    uint32_t id() const;

    /* Send the session's key material again after this many readings: 16 unless set, or WATTLE_LINK_NEVER. */
    void repeatEvery(uint16_t readings)
    {
        config_.repeat_every = readings;
    }

    /* Called all through long operations. On AVR the watchdog is fed in any case. */
    void onHeartbeat(void (*heartbeat)())
    {
        heartbeat_ = heartbeat;
    }

    /* Mix whatever noise the board has into each session's keys. */
    void useEntropy(const wattle_rng &entropy)
    {
        config_.entropy = entropy;
    }

    /* On AVR the store is at first eeprom(0, WATTLE_STORE_BYTES(5)). Other boards must give one. */
    void useStore(const wattle_store &store)
    {
        config_.store = store;
    }

#ifdef __AVR__
    static wattle_store eeprom(size_t address, size_t len);
#endif

    /* A copy would use nonces twice. */
    WattleLinkBase(const WattleLinkBase &) = delete;
    WattleLinkBase &operator=(const WattleLinkBase &) = delete;

  protected:
    WattleLinkBase(const wattle_link_gateway &gateway, size_t frame_bytes, Print &line);
    WattleLinkBase(const wattle_link_gateway &gateway, size_t frame_bytes, FrameFunction send_frame);
    bool hasRoom(size_t work_bytes) const;

    wattle_link link_;

  private:
    WattleLinkBase(const wattle_link_gateway &gateway, size_t frame_bytes, const wattle_sink &frames);
    static int writeLine(void *self, const uint8_t *data, size_t len);
    static int writeFrame(void *self, const uint8_t *frame, size_t len);
    void beat() const;

    wattle_link_config config_;
    wattle_sink line_sink_;
    union {
        Print *line_;
        FrameFunction send_frame_;
    };
    void (*heartbeat_)();
};

/* KEM_WORK comes with the key from `wattle header`. A reading holds FRAME_BYTES - 26 bytes.
 *
 * The calls give link.h's results. Their workspace lies on the stack, so the sketch has that RAM between
 * calls. On AVR they return WATTLE_ERR_SIZE rather than run into the sketch's variables. */
template <size_t KEM_WORK, size_t FRAME_BYTES = 50> class WattleLink : public WattleLinkBase
{
    static_assert(FRAME_BYTES >= WATTLE_LINK_MIN_FRAME_BYTES && FRAME_BYTES <= WATTLE_LINK_MAX_FRAME_BYTES,
                  "a frame has 32 to 4096 bytes");

  public:
    WattleLink(const wattle_link_gateway &gateway, Print &line) : WattleLinkBase(gateway, FRAME_BYTES, line)
    {
    }

    WattleLink(const wattle_link_gateway &gateway, FrameFunction send_frame)
        : WattleLinkBase(gateway, FRAME_BYTES, send_frame)
    {
    }

    int send(const void *reading, size_t len)
    {
        return hasRoom(WORK_BYTES) ? sendInWorkspace(static_cast<const uint8_t *>(reading), len) : NO_ROOM;
    }

    int send(const char *text)
    {
        return send(text, strlen(text));
    }

    int start()
    {
        return hasRoom(WORK_BYTES) ? runInWorkspace(wattle_link_start) : NO_ROOM;
    }

    int repeat()
    {
        return hasRoom(WORK_BYTES) ? runInWorkspace(wattle_link_repeat) : NO_ROOM;
    }

  private:
    static const size_t WORK_BYTES = WATTLE_LINK_WORK(KEM_WORK, FRAME_BYTES);
    static const int NO_ROOM = WATTLE_ERR_SIZE;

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
