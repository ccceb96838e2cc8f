// Carries frames both ways between nRF24L01+ nodes and `wattle gateway --serial PORT`. See
// docs/how-to/radios.md. It holds no key. For any board, with the radio's CE on pin 9 and CSN on 10.
#include <RF24.h>
#include <wattle.h>

const uint8_t UPLINK[] = "uWatl", DOWNLINK[] = "dWatl"; // the nodes'

int writeSerial(void *, const uint8_t *data, size_t len)
{
    return Serial.write(data, len) != len;
}

RF24 radio(9, 10);
uint8_t uplink[32], downlink[32];
wattle_sink to_gateway = {writeSerial, nullptr};
wattle_slip_reader from_gateway = {downlink, sizeof downlink, 0, 0};

void setup()
{
    Serial.begin(115200);
    while (!radio.begin()) {
        Serial.println(F("no radio"));
        delay(1000);
    }
    radio.enableDynamicPayloads(); // or it pads each frame to 32 bytes, which breaks the frame's tag
    radio.enableDynamicAck();
    radio.openReadingPipe(1, UPLINK);
    radio.startListening();
}

void loop()
{
    if (size_t len = radio.available() ? radio.getDynamicPayloadSize() : 0) {
        radio.read(uplink, len);
        wattle_slip_write(&to_gateway, uplink, len);
    }
    while (Serial.available()) {
        if (size_t len = wattle_slip_read(&from_gateway, Serial.read())) {
            radio.stopListening(DOWNLINK);
            radio.write(downlink, len, true); // without the radio's own acknowledgement
            radio.startListening();
        }
    }
}
