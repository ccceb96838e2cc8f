// One sketch three times, for what a node adds to it: NODE is 0 without Wattle, 1 without a KEM and 2 with one.
// With a node it is provisioned by cable, sends text and takes commands. BALLAST stands for other variables.
#if NODE == 2
#include "gateway_key.h"
WattleNode<GATEWAY_KEY_WORK> node(gateway_key, Serial);
#elif NODE == 1
#include <wattle.h>
WattleNode<> node(Serial);
#endif

volatile uint8_t ballast[BALLAST];

void setup()
{
    ballast[0] = 1;
    Serial.begin(115200);
    pinMode(LED_BUILTIN, OUTPUT);
#if NODE
    node.provision(Serial);
#endif
}

void loop()
{
    char reading[10] = "A0=";
    char command;

    itoa(analogRead(A0), reading + 3, 10);
#if NODE
    node.send(reading);
    node.listen(100);
    command = *node.command();
#else
    Serial.write(reading);
    delay(100);
    command = Serial.read();
#endif
    if (command == '1') {
        digitalWrite(LED_BUILTIN, HIGH);
    }
#if NODE == 2
    if (command == 'r') {
        node.renew();
    }
#endif
}
