// Carries frames both ways between LoRa nodes and `wattle gateway --serial PORT`. See docs/how-to/radios.md.
// It holds no key. For any board with an SX1276: NSS on pin 10 and RESET on 9, or call LoRa.setPins.
#include <LoRa.h>
#include <wattle.h>

const long FREQUENCY = 868100000; // the nodes'

int writeSerial(void *, const uint8_t *data, size_t len)
{
    return Serial.write(data, len) != len;
}

uint8_t uplink[255], downlink[255];
wattle_sink to_gateway = {writeSerial, nullptr};
wattle_slip_reader from_gateway = {downlink, sizeof downlink, 0, 0};

void setup()
{
    Serial.begin(115200);
    while (!LoRa.begin(FREQUENCY)) {
        Serial.println(F("no radio"));
        delay(1000);
    }
    LoRa.setTxPower(14);
    LoRa.enableCrc();
}

void loop()
{
    if (size_t len = LoRa.parsePacket()) {
        LoRa.readBytes(uplink, len);
        wattle_slip_write(&to_gateway, uplink, len);
    }
    while (Serial.available()) {
        if (size_t len = wattle_slip_read(&from_gateway, Serial.read())) {
            LoRa.beginPacket();
            LoRa.write(downlink, len);
            LoRa.endPacket();
        }
    }
}
