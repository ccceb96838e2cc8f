// Sends an encrypted reading of A0 every second over a radio with 32-byte frames, which leave 6 bytes for it.
//
// The radio is an nRF24L01+ at its reset channel, rate and address, driven without a library. For any other,
// only sendFrame changes. The receiver must keep each frame's length, and pass it to `wattle gateway` as a
// UDP datagram or through wattle_slip_write.
#include <SPI.h>
#include <wattle.h>

#include "gateway_key.h" // replace it: wattle header -k gateway.pub --prepared > gateway_key.h

const uint8_t CE_PIN = 9, CSN_PIN = 10;
const uint8_t WRITE_REGISTER = 0x20, SEND_WITHOUT_ACK = 0xb0, NOP = 0xff;
const uint8_t CONFIG = 0x00, STATUS_REGISTER = 0x07, DYNPD = 0x1c, FEATURE = 0x1d;
const uint8_t SENT = 0x20, NO_RADIO = 0x80; // in the status; only a floating bus sets the second

// Returns the radio's status.
uint8_t command(uint8_t code, const uint8_t *data, size_t len)
{
    digitalWrite(CSN_PIN, LOW);
    uint8_t status = SPI.transfer(code);
    while (len--) {
        SPI.transfer(*data++);
    }
    digitalWrite(CSN_PIN, HIGH);
    return status;
}

void writeRegister(uint8_t address, uint8_t value)
{
    command(WRITE_REGISTER | address, &value, 1);
}

bool sendFrame(const uint8_t *frame, size_t len)
{
    command(SEND_WITHOUT_ACK, frame, len);
    for (uint16_t polls = 0; polls < 1000; polls++) {
        if ((command(NOP, nullptr, 0) & (SENT | NO_RADIO)) == SENT) {
            writeRegister(STATUS_REGISTER, SENT);
            return true;
        }
    }
    return false;
}

WattleLink<GATEWAY_KEY_WORK, 32> uplink(gateway_key, sendFrame);

void setup()
{
    Serial.begin(115200);
    uplink.provision(Serial); // over the USB cable, never over the air

    pinMode(CE_PIN, OUTPUT);
    SPI.begin();
    pinMode(CSN_PIN, OUTPUT);
    digitalWrite(CSN_PIN, HIGH);
    delay(100);
    writeRegister(FEATURE, 0x05); // frames of any length, without acknowledgement
    writeRegister(DYNPD, 0x01);
    writeRegister(CONFIG, 0x0e); // power up, with a 16-bit CRC
    delay(5);
    digitalWrite(CE_PIN, HIGH);
}

void loop()
{
    uint16_t reading = analogRead(A0);
    int result = uplink.send(&reading, sizeof reading);
    if (result != WATTLE_OK) {
        Serial.print(F("Wattle error "));
        Serial.println(result);
    }
    delay(1000);
}
