// Sends an encrypted reading of A0 every second to `wattle gateway --serial PORT`. See
// docs/reference/first-link.md.
#include <wattle.h>

#include "gateway_key.h" // replace it: wattle header -k gateway.pub > gateway_key.h

WattleLink<GATEWAY_KEY_WORK> uplink(gateway_key, Serial);

void setup()
{
    Serial.begin(115200);
    uplink.provision(Serial); // a new board waits here for `wattle provision add --serial PORT`
}

void loop()
{
    char reading[10] = "A0=";
    itoa(analogRead(A0), reading + 3, 10);
    int result = uplink.send(reading);
    if (result != WATTLE_OK) {
        Serial.print(F("Wattle error "));
        Serial.println(result);
    }
    delay(1000);
}
