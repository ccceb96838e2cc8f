/* Stands in for RF24. Like it, this pads frames unless told otherwise. No frame is ever acknowledged. */
#include "antenna.h"

class RF24
{
  public:
    RF24(uint8_t, uint8_t)
    {
    }

    bool begin()
    {
        powerUp();
        return true;
    }

    void enableDynamicPayloads()
    {
        keeps_length_ = true;
    }

    void enableDynamicAck()
    {
        may_skip_ack_ = true;
    }

    void openReadingPipe(uint8_t, const uint8_t *address)
    {
        antenna.listens_to = address[0];
    }

    void powerUp()
    {
        antenna.state = STANDBY;
    }

    void powerDown()
    {
        antenna.state = ASLEEP;
    }

    void startListening()
    {
        antenna.state = LISTENING;
    }

    void stopListening(const uint8_t *address)
    {
        antenna.sends_to = address[0];
        antenna.state = antenna.state == ASLEEP ? ASLEEP : STANDBY;
    }

    bool write(const void *frame, uint8_t len, bool without_ack)
    {
        uint8_t padded[32] = {0};

        if (antenna.state != STANDBY) {
            return false;
        }
        memcpy(padded, frame, min(len, sizeof padded));
        transmit(padded, keeps_length_ ? min(len, sizeof padded) : sizeof padded);
        return without_ack && may_skip_ack_;
    }

    bool available()
    {
        if (antenna.heard_len == 0) {
            doze();
        }
        return antenna.heard_len != 0;
    }

    uint8_t getDynamicPayloadSize()
    {
        return keeps_length_ ? antenna.heard_len : 32;
    }

    void read(uint8_t *frame, uint8_t len)
    {
        copyHeard(frame, len);
        antenna.heard_len = 0;
    }

  private:
    bool keeps_length_ = false, may_skip_ack_ = false;
};
