/* Stands in for RadioLib's class A device. The first join fails, and an uplink that comes too soon is
 * refused. */
#include "antenna.h"

enum { RADIOLIB_ERR_NONE = 0, RADIOLIB_LORAWAN_NEW_SESSION = -2, STAND_IN_REFUSES = -1 };

struct Module {
    Module(int, int, int, int)
    {
    }
};

struct ConfigLoRa_t {
};

struct SX1276 {
    SX1276(Module *)
    {
    }

    int16_t begin(const ConfigLoRa_t &)
    {
        return RADIOLIB_ERR_NONE;
    }
};

const int EU868 = 0;

class LoRaWANNode
{
  public:
    LoRaWANNode(SX1276 *, const int *)
    {
    }

    void beginOTAA(uint64_t, uint64_t, const uint8_t *, const uint8_t *)
    {
    }

    int16_t activateOTAA()
    {
        last_uplink_ = millis();
        return ++joins_ == 1 ? STAND_IN_REFUSES : RADIOLIB_LORAWAN_NEW_SESSION;
    }

    bool isActivated()
    {
        return joins_ > 1;
    }

    void setADR(bool)
    {
    }

    void setDatarate(uint8_t)
    {
    }

    void setDutyCycle(bool, uint32_t)
    {
    }

    uint32_t timeUntilUplink()
    {
        uint32_t elapsed = millis() - last_uplink_;
        return elapsed < PAUSE_MS ? PAUSE_MS - elapsed + 1 : 0;
    }

    /* Returns the window in which a downlink came, or 0. */
    int16_t sendReceive(const uint8_t *uplink, size_t len, uint8_t port, uint8_t *downlink,
                        size_t *downlink_len)
    {
        if (!isActivated() || timeUntilUplink() != 0 || port == 0 || port > 223) {
            return STAND_IN_REFUSES;
        }
        transmit(uplink, len);
        last_uplink_ = millis();
        if (antenna.heard_len == 0) {
            return 0;
        }
        copyHeard(downlink, *downlink_len = antenna.heard_len);
        antenna.heard_len = 0;
        return 1;
    }

  private:
    enum { PAUSE_MS = 20 };
    uint8_t joins_ = 0;
    uint32_t last_uplink_ = 0;
};
