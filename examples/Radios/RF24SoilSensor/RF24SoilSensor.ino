// Wakes every ten minutes, and sends the soil's moisture and the weather to RF24Bridge. See
// docs/how-to/radios.md. For an Uno, an nRF24L01+ (CE on pin 9, CSN on 10), a BME280, and a probe on A0 fed
// by pin 7.
#include <Adafruit_BME280.h>
#include <RF24.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <wattle.h>

#include "gateway_key.h" // replace it: wattle header -k gateway.pub > gateway_key.h

const uint8_t UPLINK[] = "uWatl", DOWNLINK[] = "dWatl"; // all nodes share both addresses
const uint16_t SLEEP_SECONDS = 600, REPLY_MS = 200, RENEW_AFTER_WAKES = 30 * 144;
const uint8_t PROBE_POWER_PIN = 7;

RF24 radio(9, 10);

bool sendFrame(const uint8_t *frame, size_t len)
{
    radio.powerUp();
    radio.stopListening(UPLINK);
    bool sent = radio.write(frame, len, true); // without the radio's own acknowledgement
    radio.startListening();                    // it keeps a reply that comes while the KEM runs
    return sent;
}

size_t receiveFrame(uint8_t *frame, size_t) // the node always has room for 32 bytes
{
    size_t len = radio.available() ? radio.getDynamicPayloadSize() : 0;
    if (len != 0) {
        radio.read(frame, len);
    }
    return len;
}

// Frames of 32 bytes leave 16 for a reading, and 8 for a command.
WattleNode<GATEWAY_KEY_WORK, 32> node(gateway_key, sendFrame, receiveFrame);
Adafruit_BME280 weather;
uint16_t wakes;

int check(int result)
{
    if (result < 0) {
        Serial.println(node.explain(result));
    }
    return result;
}

// In Cayenne LPP: each item is a channel, a type and a big-endian value. Not inlined: the KEM needs its RAM.
__attribute__((noinline)) void sendReading()
{
    digitalWrite(PROBE_POWER_PIN, HIGH);
    delay(100);
    int16_t soil = analogRead(A0);
    digitalWrite(PROBE_POWER_PIN, LOW);

    weather.takeForcedMeasurement();
    int16_t temperature = weather.readTemperature() * 10;
    uint8_t humidity = weather.readHumidity() * 2;
    uint8_t reading[] = {
        1,
        2,
        highByte(soil),
        lowByte(soil), // 0 to 10.23
        2,
        103,
        highByte(temperature),
        lowByte(temperature), // in 0.1 degrees Celsius
        3,
        104,
        humidity, // in 0.5%
    };
    check(node.send(reading, sizeof reading));
}

EMPTY_INTERRUPT(WDT_vect)

// The watchdog wakes the chip every 8 seconds. RAM is kept, so a wake writes nothing to the EEPROM.
void powerDown()
{
    Serial.flush();
    radio.powerDown();
    ADCSRA &= ~bit(ADEN);
    set_sleep_mode(SLEEP_MODE_PWR_DOWN);
    for (uint16_t slept = 0; slept < SLEEP_SECONDS; slept += 8) {
        wdt_enable(WDTO_8S);
        WDTCSR |= bit(WDIE); // an interrupt in place of the reset; it clears this bit
        while (WDTCSR & bit(WDIE)) {
            sleep_mode();
        }
        wdt_disable();
    }
    ADCSRA |= bit(ADEN);
}

void setup()
{
    Serial.begin(115200);
    pinMode(PROBE_POWER_PIN, OUTPUT);
    check(node.provision(Serial)); // a new board waits here for `wattle node add --serial PORT`
    while (!radio.begin() || !weather.begin(0x76)) {
        Serial.println(F("no radio, or no BME280"));
        powerDown();
    }
    radio.enableDynamicPayloads(); // or it pads each frame to 32 bytes, which breaks the frame's tag
    radio.enableDynamicAck();
    radio.openReadingPipe(1, DOWNLINK);
    weather.setSampling(weather.MODE_FORCED, weather.SAMPLING_X1, weather.SAMPLING_NONE, weather.SAMPLING_X1);
}

void loop()
{
    sendReading();
    if (++wakes % RENEW_AFTER_WAKES == 0) {
        check(node.renew());
    }
    for (uint8_t turns = 0; turns < 8; turns++) { // listen also acknowledges, and carries a renewal on
        if (check(node.listen(REPLY_MS)) > 0) {
            if (strcmp_P(node.command(), PSTR("renew")) == 0) {
                check(node.renew());
            }
        } else if (!node.isDue()) {
            break;
        }
    }
    powerDown();
}
