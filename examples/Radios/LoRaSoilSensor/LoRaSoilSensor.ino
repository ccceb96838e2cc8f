// Wakes every ten minutes, and sends the soil's moisture and the weather to LoRaBridge. See
// docs/how-to/radios.md. For an Uno, an SX1276 (NSS on pin 10, RESET on 9), a BME280, and a probe on A0 fed
// by pin 7.
#include <Adafruit_BME280.h>
#include <LoRa.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <wattle.h>

#include "gateway_key.h" // replace it: wattle header -k gateway.pub > gateway_key.h

const long FREQUENCY = 868100000; // one that your country allows
const uint16_t SLEEP_SECONDS = 600, REPLY_MS = 400, RENEW_AFTER_WAKES = 30 * 144;
const uint8_t FRAME_BYTES = 51, PROBE_POWER_PIN = 7;

bool sendFrame(const uint8_t *frame, size_t len)
{
    return LoRa.beginPacket() && LoRa.write(frame, len) == len && LoRa.endPacket();
}

WattleNode<GATEWAY_KEY_WORK, FRAME_BYTES> node(gateway_key, sendFrame);
Adafruit_BME280 weather;
uint16_t wakes;

void check(int result)
{
    if (result < 0) {
        Serial.println(node.explain(result));
    }
}

// Call it straight after each frame: the radio hears nothing that comes sooner.
// This and sendReading are not inlined, so that the KEM has their RAM.
__attribute__((noinline)) void awaitReply()
{
    uint8_t frame[FRAME_BYTES];

    for (uint32_t began = millis(); millis() - began < REPLY_MS;) {
        size_t len = LoRa.parsePacket();
        if (len != 0 && len <= sizeof frame) {
            for (size_t i = 0; i < len; i++) {
                frame[i] = LoRa.read();
            }
            if (node.receive(frame, len) > 0 && strcmp_P(node.command(), PSTR("renew")) == 0) {
                check(node.renew());
            }
        }
    }
}

// In Cayenne LPP: each item is a channel, a type and a big-endian value.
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
    LoRa.sleep();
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
    while (!LoRa.begin(FREQUENCY) || !weather.begin(0x76)) {
        Serial.println(F("no radio, or no BME280"));
        powerDown();
    }
    LoRa.setTxPower(14);
    LoRa.enableCrc();
    weather.setSampling(weather.MODE_FORCED, weather.SAMPLING_X1, weather.SAMPLING_NONE, weather.SAMPLING_X1);
}

void loop()
{
    sendReading();
    awaitReply();
    if (++wakes % RENEW_AFTER_WAKES == 0) {
        check(node.renew());
    }
    for (uint8_t frames = 0; frames < 4 && node.isDue(); frames++) { // acknowledgements and renewal
        check(node.sendDue());
        awaitReply();
    }
    powerDown();
}
