/* Stands in for arduino-pico's header. */
#ifndef STAND_IN_RP2040SUPPORT_H
#define STAND_IN_RP2040SUPPORT_H

#define ARDUINO_PICO_MAJOR 6

struct RP2040 {
    void idleOtherCore();
    void resumeOtherCore();
    int getFreeStack();
};

extern RP2040 rp2040;

extern "C" void noInterrupts();
extern "C" void interrupts();

#endif
