/* What WattleNode and WattleLink share: the line or the radio, the store, the heartbeat, and the words. */
#ifndef WATTLE_ARDUINO_DEVICE_H
#define WATTLE_ARDUINO_DEVICE_H

#include <Arduino.h>

#include "../boards/board.h"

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
    /* The callbacks of the memory that holds the store. */
    struct Medium {
        int (*read)(void *ctx, uint8_t *out, size_t offset, size_t len);
        int (*write)(void *ctx, const uint8_t *data, size_t offset, size_t len);
        void *ctx;
    };

    /* Frames go to `line` in SLIP, or without one to `send_frame`. */
    WattleDevice(Print *line, FrameFunction send_frame)
        : medium_(), line_(line), send_frame_(send_frame), heartbeat_()
    {
    }

    /* Callbacks for the library, with a WattleDevice as their context. Each gives heartbeats. */
    static int readMedium(void *self, uint8_t *out, size_t offset, size_t len);
    static int writeMedium(void *self, const uint8_t *data, size_t offset, size_t len);
    static int writeFrame(void *self, const uint8_t *frame, size_t len);

    /* Send a frame in SLIP. Returns 0 if the line took it. */
    int writeSlip(Print &line, const uint8_t *frame, size_t len) const;

    void beat() const;

    bool hasStore() const
    {
        return medium_.read != nullptr && medium_.write != nullptr;
    }

    /* False only if the stack is known not to have that room. */
    static bool stackHas(size_t bytes)
    {
        return !WATTLE_BOARD_KNOWS_STACK || wattle_board_stack_left() >= bytes;
    }

    Medium medium_;

  private:
    Print *line_;
    FrameFunction send_frame_;
    void (*heartbeat_)();
};

#endif
