// Sends A0 every second to `wattle gateway --serial PORT`, and takes commands. See docs/start/tutorial.md.
#include <wattle.h>

#include "gateway_key.h" // replace it: wattle header -k gateway.pub --prepared > gateway_key.h

WattleNode<GATEWAY_KEY_WORK> node(gateway_key, Serial);

int check(int result)
{
    if (result < 0) {
        Serial.println(node.explain(result));
    }
    return result;
}

void setup()
{
    Serial.begin(115200);
    pinMode(LED_BUILTIN, OUTPUT);
    node.provision(Serial); // a new board waits here for `wattle node add --serial PORT`
}

void loop()
{
    check(node.send(String(F("A0=")) + analogRead(A0)));
    if (check(node.listen(1000)) > 0) { // wattle node send ID on, or off, or renew
        if (strcmp(node.command(), "renew") == 0) {
            check(node.renew());
        } else {
            digitalWrite(LED_BUILTIN, strcmp(node.command(), "on") == 0);
        }
    }
}
