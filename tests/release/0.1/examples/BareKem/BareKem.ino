// ML-KEM-768 encapsulation by itself, as a part for a protocol of your own. To send readings, see
// SerialSensor.
//
// The board has no generator, so this sketch waits for 32 random bytes on the serial line. It answers with
// the ciphertext and, as only a demonstration may, the shared secret: two lines of hex.
#include <wattle.h>

#include "gateway_key.h" // replace it: wattle header -k gateway.pub > gateway_key.h

int readRandom(void *, uint8_t *out, size_t len)
{
    return Serial.readBytes(out, len) != len;
}

int printHex(void *, const uint8_t *data, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        Serial.print(data[i] >> 4, HEX);
        Serial.print(data[i] & 15, HEX);
    }
    return 0;
}

void setup()
{
    Serial.begin(115200);
    Serial.println(F("Send 32 random bytes"));
}

void loop()
{
    static WATTLE_WORKSPACE(work, WATTLE_MLKEM768_STREAM_WORK);
    const wattle_rng rng = {readRandom, nullptr};
    const wattle_sink ciphertext = {printHex, nullptr};
    uint8_t secret[32];

    if (Serial.available() < 32) {
        return;
    }
    int result = wattle_mlkem_encaps_stream(&wattle_mlkem768, &ciphertext, secret, &gateway_key.public_key,
                                            &rng, work, sizeof work);
    Serial.println();
    if (result == WATTLE_OK) {
        printHex(nullptr, secret, sizeof secret);
    } else {
        Serial.print(F("Wattle error "));
        Serial.print(result);
    }
    Serial.println();
    wattle_wipe(secret, sizeof secret);
}
