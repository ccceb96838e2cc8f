// A valve on pin 7 that reports to LoRaBridge twice a minute, and takes commands. See docs/how-to/radios.md.
//     wattle node send ID "open 15" --ttl 5m      opens it for 15 minutes
//     wattle node send ID close
// A command can be lost or jammed, so the valve shuts by itself: when its time is up, and at any reset.
#include <LoRa.h>
#include <wattle.h>

const long FREQUENCY = 868100000; // one that your country allows
const uint32_t REPORT_MS = 30000, REPLY_MS = 400, MINUTE_MS = 60000, MOST_MINUTES = 120;
const uint8_t VALVE_PIN = 7;

bool sendFrame(const uint8_t *frame, size_t len)
{
    return LoRa.beginPacket() && LoRa.write(frame, len) == len && LoRa.endPacket();
}

size_t receiveFrame(uint8_t *frame, size_t cap)
{
    size_t len = LoRa.parsePacket();
    return len <= cap ? LoRa.readBytes(frame, len) : 0;
}

WattleNode<> node(sendFrame, receiveFrame); // without a key it links no KEM, and never renews
uint32_t opened_at, open_ms;

void driveValve()
{
    if (millis() - opened_at >= open_ms) {
        open_ms = 0;
    }
    digitalWrite(VALVE_PIN, open_ms != 0);
}

// Returns false, and changes nothing, unless it understands the whole command.
bool obey(const char *command)
{
    uint32_t minutes = 0;

    if (strncmp(command, "open ", 5) == 0) {
        char *end;
        minutes = strtoul(command + 5, &end, 10);
        if (*end != '\0' || minutes == 0 || minutes > MOST_MINUTES) {
            return false;
        }
    } else if (strcmp(command, "close") != 0) {
        return false;
    }
    opened_at = millis();
    open_ms = minutes * MINUTE_MS;
    return true;
}

int check(int result)
{
    if (result < 0) {
        Serial.println(node.explain(result));
    }
    return result;
}

void setup()
{
    pinMode(VALVE_PIN, OUTPUT);
    Serial.begin(115200);
    check(node.provision(Serial)); // a new board waits here for `wattle node add --serial PORT`
    while (!LoRa.begin(FREQUENCY)) {
        Serial.println(F("no radio"));
        delay(1000);
    }
    LoRa.setTxPower(14);
    LoRa.enableCrc();
}

void loop()
{
    static bool refused;

    check(node.send(String(open_ms != 0 ? "open" : "closed") + (refused ? ", command refused" : "")));
    refused = false;
    for (uint8_t turns = 0; turns < 4; turns++) { // each acknowledgement invites the next command
        if (check(node.listen(REPLY_MS)) > 0) {
            refused |= !obey(node.command());
            driveValve();
        } else if (!node.isDue()) {
            break;
        }
    }
    for (uint32_t began = millis(); millis() - began < REPORT_MS; delay(10)) {
        driveValve();
    }
}
