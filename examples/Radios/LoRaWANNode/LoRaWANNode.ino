// Sends A0 over LoRaWAN every 20 minutes, and takes the commands on, off and renew. See
// docs/how-to/radios.md. For an SX1276 and a board with more room than an Uno, such as a Mega.
#include <RadioLib.h>
#include <wattle.h>

#include "gateway_key.h" // replace it: wattle header -k gateway.pub --prepared > gateway_key.h

// From your network's console, for LoRaWAN 1.0.4. Let the device reset its join nonces: they are not stored.
const uint64_t JOIN_EUI = 0, DEV_EUI = 0;
const uint8_t APP_KEY[16] = {0};

const uint8_t DATA_RATE = 3, FRAME_PORT = 1,
              OUTPUT_PIN = 7; // docs/how-to/battery.md shows what each rate carries
const uint32_t TURN_MS = 1200000, AIRTIME_MS_AN_HOUR = 1250; // 30 s a day

SX1276 radio = new Module(10, 2, 9, 3); // NSS, DIO0, RESET, DIO1
LoRaWANNode lorawan(&radio, &EU868);
uint8_t downlink[255];
size_t downlink_len;

// A downlink comes only just after an uplink. It waits for loop, since a callback must not call the node.
bool sendFrame(const uint8_t *frame, size_t len)
{
    return lorawan.sendReceive(frame, len, FRAME_PORT, downlink, &downlink_len) >= RADIOLIB_ERR_NONE;
}

WattleNode<GATEWAY_KEY_WORK, 51> node(gateway_key, sendFrame);

int check(int result)
{
    if (result < 0) {
        Serial.println(node.explain(result));
    }
    return result;
}

bool joinNetwork()
{
    if (!lorawan.isActivated()) {
        if (lorawan.activateOTAA() != RADIOLIB_LORAWAN_NEW_SESSION) {
            Serial.println(F("no answer from the network"));
            return false;
        }
        lorawan.setADR(false); // or it may fall to a rate that cannot carry a frame
        lorawan.setDatarate(DATA_RATE);
        lorawan.setDutyCycle(true, AIRTIME_MS_AN_HOUR);
        delay(lorawan.timeUntilUplink());
    }
    return true;
}

// One frame. Readings take turns with the link's own frames, so they go on during a renewal.
void takeTurn()
{
    static bool link_was_last;
    int16_t value = analogRead(A0);
    uint8_t reading[] = {1, 2, highByte(value), lowByte(value)}; // Cayenne LPP: channel 1, analog

    downlink_len = 0;
    link_was_last = !link_was_last && node.isDue();
    check(link_was_last ? node.sendDue() : node.send(reading, sizeof reading));
    if (downlink_len != 0 && check(node.receive(downlink, downlink_len)) > 0) {
        if (strcmp(node.command(), "renew") == 0) {
            check(node.renew());
        } else {
            digitalWrite(OUTPUT_PIN, strcmp(node.command(), "on") == 0);
        }
    }
}

void setup()
{
    Serial.begin(115200);
    pinMode(OUTPUT_PIN, OUTPUT);
    check(node.provision(Serial)); // a new board waits here for `wattle node add --serial PORT`
    while (radio.begin(ConfigLoRa_t()) != RADIOLIB_ERR_NONE) {
        Serial.println(F("no radio"));
        delay(1000);
    }
    lorawan.beginOTAA(JOIN_EUI, DEV_EUI, nullptr, APP_KEY);
}

void loop()
{
    if (joinNetwork()) {
        takeTurn();
    }
    delay(TURN_MS); // sleep here in a way that keeps RAM, and keeps millis counting
    delay(lorawan.timeUntilUplink());
}
