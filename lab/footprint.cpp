// One sketch in four forms, for what a node adds to it. The benchmark defines NODE as one of these, each of
// which does more than the last, and BALLAST as the bytes that stand for the sketch's other variables.
#define NONE   0
#define SENDS  1 // is provisioned by cable, and sends
#define OBEYS  2 // takes commands
#define RENEWS 3

#if NODE == RENEWS
#include "gateway_key.h"
WattleNode<GATEWAY_KEY_WORK> node(gateway_key, Serial);
#elif NODE != NONE
#include <wattle.h>
WattleNode<> node(Serial);
#endif

volatile uint8_t ballast[BALLAST];

void setup()
{
    ballast[0] = 1;
    Serial.begin(115200);
    pinMode(LED_BUILTIN, OUTPUT);
#if NODE != NONE
    node.provision(Serial);
#endif
}

void loop()
{
    char reading[10] = "A0=";
    char command;

    itoa(analogRead(A0), reading + 3, 10);
#if NODE != NONE
    node.send(reading);
#else
    Serial.write(reading);
#endif
#if NODE >= OBEYS
    node.listen(100);
    command = *node.command();
#else
    delay(100);
    command = Serial.read();
#endif
    if (command == '1') {
        digitalWrite(LED_BUILTIN, HIGH);
    }
#if NODE == RENEWS
    if (command == 'r') {
        node.renew();
    }
#endif
}
