/* Public header. */
/* The forms of `send`, for a class with `int sendBytes(reading, len, in_flash)` and readings of at most
 * MOST_BYTES. Arduino compiles with -fpermissive, which would let a number or an array of bytes pass for
 * text, and F() for bytes in RAM. So each has an overload of its own. */
#ifndef WATTLE_ARDUINO_SEND_H
#define WATTLE_ARDUINO_SEND_H

#include "arduino_device.h"

template <class Device, size_t MOST_BYTES> class WattleSend
{
  public:
    int send(const void *reading, size_t len)
    {
        return sendFrom(reading, len, false);
    }

    int send(const char *text)
    {
        return text == nullptr ? WATTLE_ERR_SIZE : send(text, strlen(text));
    }

    int send(const String &text)
    {
        return send(text, text.length());
    }

    int send(const __FlashStringHelper *text)
    {
        return text == nullptr ? WATTLE_ERR_SIZE : send(text, strlen_P(reinterpret_cast<const char *>(text)));
    }

    /* The next three are templates so that send(nullptr, 0) still means the first form. */
    template <class = void> int send(const String &text, size_t len)
    {
        if (text.c_str() == nullptr) { /* the heap had no room for it */
            return WATTLE_ERR_MEMORY;
        }
        return len > text.length() ? WATTLE_ERR_SIZE : send(text.c_str(), len);
    }

    template <class = void> int send(const __FlashStringHelper *text, size_t len)
    {
        return sendFrom(text, len, true);
    }

    template <class = void> int send(const volatile void *reading, size_t len)
    {
        return send(const_cast<const void *>(reading), len);
    }

    template <bool IS_TEXT = false> int send(...)
    {
        static_assert(IS_TEXT, "this is not text, so it needs a length: send(&value, sizeof value)");
        return WATTLE_ERR_SIZE;
    }

  private:
    int sendFrom(const void *reading, size_t len, bool in_flash)
    {
        if (len > MOST_BYTES || (reading == nullptr && len != 0)) {
            return WATTLE_ERR_SIZE;
        }
        return static_cast<Device *>(this)->sendBytes(reading, len, in_flash);
    }
};

#endif
