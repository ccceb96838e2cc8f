/* A sketch that uses all of the Arduino classes, for each core to compile and link. It is never run. */
#include <Arduino.h>
#include <wattle.h>

#include "../../examples/SerialSensor/gateway_key.h"

#ifdef ARDUINO_AVR_NANO_EVERY
static_assert(WATTLE_BOARD_EEPROM_BYTES == 256, "the ATmega4809's E2END is an address, not a size");
#endif

static bool sendFrame(const uint8_t *, size_t len)
{
    return len != 0;
}

WattleLink<GATEWAY_KEY_WORK> cable(gateway_key, Serial);
WattleLink<GATEWAY_KEY_WORK, 32> radio(gateway_key, sendFrame);

#if WATTLE_BOARD_STORAGE_BYTES
WattleNode<GATEWAY_KEY_WORK> node(gateway_key, Serial);
#else
static const wattle_storage storage = {};
WattleNode<GATEWAY_KEY_WORK> node(gateway_key, Serial, storage);
#endif
WattleNode<0, 32> plain(sendFrame, nullptr, wattle_storage());

template <class Device> static void sendEachForm(Device &device)
{
    uint8_t bytes[] = {1, 0, 2, 0};
    char text[] = "text";

    device.send(bytes, sizeof bytes);
    device.send(text);
    device.send("literal");
    device.send(F("flash"));
    device.send(F("flash"), 5);
    Serial.print(device.explain(device.send(String(21))));
}

void setup()
{
    cable.provision(Serial);
    radio.start();
    node.provision(Serial);
    node.renew();
    node.join(wattle_rng());
    plain.sendDue();
}

void loop()
{
    sendEachForm(cable);
    sendEachForm(node);
    node.listen(1000);
}
