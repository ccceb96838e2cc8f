/* Stands in for <SPI.h> in a sketch, with the sending half of an nRF24L01+ on the bus: CE on pin 9 and CSN on
 * pin 10. What would go on the air leaves the serial port in SLIP. It checks a sketch against our reading of
 * the chip's commands, and is no evidence about a real chip.
 *
 * With MISO_STUCK_AT defined there is no radio, and every transfer gives that byte. */
#include <wattle.h>

class MockRadio
{
  public:
    void begin()
    {
        begun_ = true;
    }

    uint8_t transfer(uint8_t byte)
    {
#ifdef MISO_STUCK_AT
        return MISO_STUCK_AT;
#endif
        if (!begun_ || !selected_) {
            return 0;
        }
        if (position_++ == 0) {
            command_ = byte;
            transmitIfDue();
            return status_;
        }
        if (command_ == W_TX_PAYLOAD_NOACK && (feature_ & EN_DYN_ACK) && len_ < sizeof payload_) {
            payload_[len_++] = byte;
            loaded_at_ = micros();
        } else if (command_ == (W_REGISTER | STATUS)) {
            status_ &= ~(byte & TX_DS);
        } else if (command_ == (W_REGISTER | CONFIG)) {
            config_ = byte;
            configured_at_ = micros();
        } else if (command_ == (W_REGISTER | DYNPD)) {
            dynpd_ = byte;
        } else if (command_ == (W_REGISTER | FEATURE)) {
            feature_ = byte;
        }
        return 0;
    }

    void drive(uint8_t pin, uint8_t level)
    {
        bool is_output = *portModeRegister(digitalPinToPort(pin)) & digitalPinToBitMask(pin);

        if (is_output && pin == 9) {
            enabled_ = level == HIGH;
        } else if (is_output && pin == 10) {
            if (!selected_) {
                position_ = 0;
            }
            selected_ = level == LOW;
        }
    }

  private:
    enum { W_REGISTER = 0x20, W_TX_PAYLOAD_NOACK = 0xb0 };
    enum { CONFIG = 0x00, STATUS = 0x07, DYNPD = 0x1c, FEATURE = 0x1d };
    enum { PRIM_RX = 0x01, PWR_UP = 0x02, TX_DS = 0x20, DPL_P0 = 0x01, EN_DYN_ACK = 0x01, EN_DPL = 0x04 };
    enum { POWER_UP_US = 1500, AIR_US = 300 };

    static int toSerial(void *, const uint8_t *data, size_t len)
    {
        return Serial.write(data, len) != len;
    }

    /* A frame that is loaded before the last has left is joined to it, which spoils both. */
    void transmitIfDue()
    {
        bool on =
            enabled_ && (config_ & (PWR_UP | PRIM_RX)) == PWR_UP && micros() - configured_at_ > POWER_UP_US;
        bool keeps_length = (feature_ & EN_DPL) && (dynpd_ & DPL_P0);
        wattle_sink line = {toSerial, nullptr};

        if (on && keeps_length && len_ != 0 && micros() - loaded_at_ > AIR_US) {
            wattle_slip_write(&line, payload_, len_);
            len_ = 0;
            status_ |= TX_DS;
        }
    }

    bool begun_ = false, selected_ = false, enabled_ = false;
    uint8_t command_ = 0, position_ = 0;
    uint8_t config_ = 0x08, status_ = 0x0e, dynpd_ = 0, feature_ = 0; /* as after reset */
    uint8_t payload_[32], len_ = 0;
    uint32_t configured_at_ = 0, loaded_at_ = 0;
} SPI;

#define digitalWrite SPI.drive
