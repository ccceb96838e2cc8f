// An ESP32 that joins by itself, and then reports to LoRaBridge between deep sleeps. See
// docs/how-to/radios.md. Upload the same firmware to every board. Each prints a code: give that to `wattle
// node approve`.
#include <LoRa.h>
#include <esp_sleep.h>
#include <wattle.h>

#include "gateway_key.h" // replace it: wattle header -k gateway.pub --prepared > gateway_key.h

const long FREQUENCY = 868100000; // one that your country allows
const uint32_t SLEEP_SECONDS = 600, JOINING_SLEEP_SECONDS = 120, REPLY_MS = 400;
const uint8_t FRAME_BYTES = 51, NSS_PIN = 5, RESET_PIN = 14; // of an SX1276 on the default SPI pins

bool sendFrame(const uint8_t *frame, size_t len)
{
    return LoRa.beginPacket() && LoRa.write(frame, len) == len && LoRa.endPacket();
}

// This memory survives deep sleep, so a wake need not write to flash.
RTC_NOINIT_ATTR WattleNode<GATEWAY_KEY_WORK, FRAME_BYTES> node(gateway_key, sendFrame);

void check(int result)
{
    if (result < 0) {
        Serial.println(node.explain(result));
    }
}

// Call it straight after each frame: the radio hears nothing that comes sooner.
void awaitReply()
{
    uint8_t frame[FRAME_BYTES];

    for (uint32_t began = millis(); millis() - began < REPLY_MS;) {
        size_t len = LoRa.parsePacket();
        if (len != 0 && len <= sizeof frame && node.receive(frame, LoRa.readBytes(frame, len)) > 0 &&
            strcmp(node.command(), "renew") == 0) {
            check(node.renew());
        }
    }
}

void report()
{
    check(node.join()); // harmless once it has joined. Wi-Fi and Bluetooth must be off.
    if (node.id() != 0) {
        check(node.send(String("A0=") + analogRead(A0)));
        awaitReply();
    }
    for (uint8_t frames = 0; frames < 8 && node.isDue(); frames++) { // joining, renewal and acknowledgements
        check(node.sendDue());
        awaitReply();
    }
    char code[WATTLE_NODE_CODE_BYTES];
    if (node.joinCode(code) == WATTLE_OK) {
        Serial.println(code);
    }
}

void setup()
{
    Serial.begin(115200);
    LoRa.setPins(NSS_PIN, RESET_PIN);
    if (LoRa.begin(FREQUENCY)) {
        LoRa.setTxPower(14);
        LoRa.enableCrc();
        report();
        LoRa.sleep();
    } else {
        Serial.println("no radio");
    }
    Serial.flush();
    esp_deep_sleep(1000000ULL * (node.id() != 0 ? SLEEP_SECONDS : JOINING_SLEEP_SECONDS));
}

void loop() // never reached: each wake starts at setup
{
}
