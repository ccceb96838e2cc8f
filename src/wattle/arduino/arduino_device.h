/* Public header. */
/* What WattleNode and WattleLink share: the line or the radio, the store, the heartbeat, and the words. */
#ifndef WATTLE_ARDUINO_DEVICE_H
#define WATTLE_ARDUINO_DEVICE_H

#include <Arduino.h>

#include "../boards/board.h"
#include "../hpke/gateway_key.h"

class WattleDevice
{
  public:
    /* Send one whole frame. Return false only if the radio is out of order, not for a frame that is lost. */
    typedef bool (*FrameFunction)(const uint8_t *frame, size_t len);

    /* Called all through long operations. On AVR the watchdog is fed in any case. */
    void onHeartbeat(void (*heartbeat)())
    {
        heartbeat_ = heartbeat;
    }

    /* A call's result in words, for Serial.print. */
    const __FlashStringHelper *explain(int result) const;

    /* A copy would use nonces twice. */
    WattleDevice(const WattleDevice &) = delete;
    WattleDevice &operator=(const WattleDevice &) = delete;

  protected:
    static const uint32_t FOREVER = 0xffffffff;

    /* A status frame's second byte. */
    enum { STORE_BLANK, STORE_PROVISIONED, STORE_DAMAGED, STORE_MISSING };

    /* Frames go to `line` in SLIP, or without one to `send_frame`. */
    WattleDevice(Print *line, FrameFunction send_frame) : line_(line), send_frame_(send_frame), heartbeat_()
    {
    }

    /* Take note of a wattle_store or a wattle_storage of at least `least` bytes. If it is the chip's EEPROM,
     * whose bytes take over 3 ms each, give it callbacks with heartbeats. */
    template <class Store> void adopt(Store &own, const Store &given, size_t least)
    {
        own = given;
        has_store_ = given.read != nullptr && given.write != nullptr && given.len >= least;
#if WATTLE_BOARD_EEPROM_BYTES
        if (given.read == wattle_eeprom_read && given.write == wattle_eeprom_write) {
            useEeprom(own, reinterpret_cast<size_t>(given.ctx));
        }
#endif
    }

    /* Set a store's callbacks to those with heartbeats. A default store goes straight here, which keeps the
     * others out of the firmware. */
    template <class Store> void useEeprom(Store &own, size_t address)
    {
        eeprom_start_ = address;
        own.read = readEeprom;
        own.write = writeEeprom;
        own.ctx = this;
    }

    /* Send a frame, and return whether the line or the radio took it. */
    bool transmit(const uint8_t *frame, size_t len) const;

    /* A sink's callback for heartbeats alone, with a WattleDevice as its context. */
    static int writeHeartbeat(void *self, const uint8_t *, size_t);

    /* A span of time from now, of 24 days at most. */
    void openWindow(uint32_t ms)
    {
        openShortWindow(static_cast<int32_t>(ms < INT32_MAX ? ms : INT32_MAX));
    }

    bool windowIsOpen() const;

    /* Count a blank store's wait for its identity against the time left. False once none is. */
    bool openStatusWindow(uint32_t &ms_left)
    {
        const uint16_t INTERVAL_MS = 500;

        if (ms_left == 0) {
            return false;
        }
        if (ms_left != FOREVER) {
            ms_left -= ms_left < INTERVAL_MS ? ms_left : INTERVAL_MS;
        }
        openWindow(INTERVAL_MS);
        return true;
    }

    /* Send a frame in SLIP. Returns whether the line took it. */
    bool writeSlip(Print &line, const uint8_t *frame, size_t len) const;

    /* Wait for a frame in SLIP, and return its length, or 0 once the window has closed. A frame that is
     * arriving by then is heard out. */
    size_t readSlip(Stream &line, uint8_t *frame, size_t cap) const;

    void sendHeartbeat() const;

    /* The same while waiting, when the core's own tasks may run too. */
    void idle() const
    {
        sendHeartbeat();
        yield();
    }

    /* A suite's stack, given that of ML-KEM with SHAKE256 and that of the deepest suite. */
    static size_t stackFor(const wattle_link_gateway &gateway, size_t least, size_t most);

    /* False only if the stack is known not to have that room. */
    static bool stackHas(size_t bytes)
    {
        return !WATTLE_BOARD_KNOWS_STACK || wattle_board_stack_left() >= bytes + WATTLE_BOARD_EXTRA_STACK;
    }

    bool has_store_;
    Print *line_;

  private:
    static int readEeprom(void *self, uint8_t *out, size_t offset, size_t len);
    static int writeEeprom(void *self, const uint8_t *data, size_t offset, size_t len);
    bool put(Print &line, uint8_t byte) const;
    void openShortWindow(int32_t ms);

    FrameFunction send_frame_;
    void (*heartbeat_)();
    size_t eeprom_start_;
    uint32_t window_end_;
};

#endif
