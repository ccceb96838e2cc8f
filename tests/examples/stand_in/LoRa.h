/* Stands in for arduino-LoRa. It listens only from a call of parsePacket until a frame or another call. */
#include "antenna.h"

class LoRaClass
{
  public:
    int begin(long frequency)
    {
        antenna.sends_to = antenna.listens_to = frequency / 100000;
        antenna.state = STANDBY;
        return 1;
    }

    void setPins(int, int)
    {
    }

    void setTxPower(int)
    {
    }

    void enableCrc()
    {
    }

    void sleep()
    {
        antenna.state = ASLEEP;
    }

    int beginPacket()
    {
        antenna.state = STANDBY;
        antenna.heard_len = 0;
        return 1;
    }

    size_t write(const uint8_t *frame, size_t len)
    {
        frame_ = frame;
        return len_ = len;
    }

    int endPacket()
    {
        transmit(frame_, len_);
        return 1;
    }

    int parsePacket()
    {
        uint8_t len = antenna.heard_len;

        if (len == 0) {
            antenna.state = LISTENING;
            doze();
        } else {
            antenna.state = STANDBY;
            antenna.heard_len = position_ = 0;
        }
        return len;
    }

    int read()
    {
        return antenna.heard[position_++];
    }

    size_t readBytes(uint8_t *frame, size_t len)
    {
        copyHeard(frame, len);
        return len;
    }

  private:
    const uint8_t *frame_;
    uint8_t len_, position_;
} LoRa;
