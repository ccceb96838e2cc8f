"""The flags that each Arduino core gives to C, C++ and assembly, from its platform.txt and boards.txt.

Left out are include paths, -g, -w, -MMD, and the macros for USB and for the vendors' SDKs. Where Debian's
compiler does not know a flag, the nearest stands in its place, with a comment.
"""

from pathlib import Path
from typing import NamedTuple

STAND_IN = Path(__file__).with_name("stand_in")


class Core(NamedTuple):
    tools: str  # the compilers' prefix
    kernels: bool  # whether the processor has a back end
    everywhere: str  # for all three languages
    c_and_cpp: str
    c: str
    cpp: str
    assembly: str
    link: str


ARM = "arm-none-eabi-"
M0, M0_PLUS, M4 = (f"-mcpu=cortex-{name} -mthumb" for name in ("m0", "m0plus", "m4"))
HARD_FLOAT = "-mfloat-abi=hard -mfpu=fpv4-sp-d16"
SMALL = "-Os -ffunction-sections -fdata-sections"
PLAIN_CPP = "-fno-threadsafe-statics -fno-rtti -fno-exceptions"
NEWLIB = "--specs=nano.specs --specs=nosys.specs"


def samd_like(processor, everywhere, *, cpp="gnu++11", assembly=""):
    c_and_cpp = f"{processor} {SMALL} -nostdlib --param max-inline-insns-single=500"
    link = f"{processor} {NEWLIB}"
    return Core(ARM, True, everywhere, c_and_cpp, "-std=gnu11", f"-std={cpp} {PLAIN_CPP}", assembly, link)


def mbed(everywhere, c_and_cpp):
    c_and_cpp += f" -mthumb {SMALL} -nostdlib -fno-exceptions -fomit-frame-pointer -funsigned-char"
    link = f"{c_and_cpp.replace('-nostdlib', '')} --specs=nosys.specs"
    everywhere += " -DARDUINO_ARCH_MBED"
    return Core(ARM, True, everywhere, c_and_cpp, "-std=gnu11", "-std=gnu++14 -fno-rtti", "", link)


CORES = {
    # adafruit/ArduinoCore-samd 1.7.17. It and the next two cores give assembly no -mcpu.
    "feather-m0": samd_like(
        M0_PLUS,
        "-DF_CPU=48000000L -DARDUINO_ARCH_SAMD -DARDUINO_SAMD_ZERO -DARDUINO_SAMD_ADAFRUIT -D__SAMD21G18A__"
        " -DADAFRUIT_FEATHER_M0 -DARM_MATH_CM0PLUS",
    ),
    "feather-m4": samd_like(
        f"{M4} {HARD_FLOAT}",
        "-DF_CPU=120000000L -DARDUINO_ARCH_SAMD -DARDUINO_FEATHER_M4 -DARDUINO_SAMD_ADAFRUIT -D__SAMD51J19A__"
        f" -DADAFRUIT_FEATHER_M4_EXPRESS -D__SAMD51__ -D__FPU_PRESENT -DARM_MATH_CM4 {HARD_FLOAT}",
    ),
    # Seeed-Studio/ArduinoCore-samd 1.8.6
    "xiao-m0": samd_like(
        M0_PLUS,
        "-DF_CPU=48000000L -DARDUINO_ARCH_SAMD -DARDUINO_SEEED_XIAO_M0 -DARDUINO_SAMD_ZERO -D__SAMD21__"
        " -D__SAMD21G18A__ -DARM_MATH_CM0PLUS -DSEEED_XIAO_M0",
        cpp="gnu++14",
    ),
    # sandeepmistry/arduino-nRF5 0.8.0
    "microbit": samd_like(M0, "-DF_CPU=16000000 -DARDUINO_ARCH_NRF5 -DARDUINO_BBC_MICROBIT -DNRF51"),
    "microbit-v2": samd_like(
        f"{M4} {HARD_FLOAT}",
        "-DF_CPU=64000000 -DARDUINO_ARCH_NRF5 -DARDUINO_BBC_MICROBIT_V2 -DNRF52833_XXAA",
    ),
    # arduino/ArduinoCore-samd 1.8.14
    "mkr-wan-1310": samd_like(
        M0_PLUS,
        "-DF_CPU=48000000L -DARDUINO_ARCH_SAMD -DARDUINO_SAMD_MKRWAN1310 -D__SAMD21G18A__",
        assembly=M0_PLUS,
    ),
    # earlephilhower/arduino-pico 6.0.0
    "pico": Core(
        ARM,
        kernels=True,
        everywhere=f"-march=armv6-m {M0_PLUS} -DF_CPU=200000000L -DARDUINO_ARCH_RP2040"
        " -DARDUINO_RASPBERRY_PI_PICO -DPICO_RP2040=1 -DARM_MATH_CM0_FAMILY -DARM_MATH_CM0_PLUS",
        c_and_cpp=f"{SMALL} -fno-exceptions",
        c="-std=gnu2x",  # for gnu23
        cpp="-std=gnu++23 -fno-rtti",
        assembly="",
        link=f"{M0_PLUS} --specs=nosys.specs",
    ),
    # stm32duino/Arduino_Core_STM32 3.0.0-dev
    "nucleo-l073rz": Core(
        ARM,
        kernels=True,
        everywhere=f"{M0_PLUS} -DARDUINO_ARCH_STM32 -DARDUINO_NUCLEO_L073RZ -DSTM32L0xx -DSTM32L073xx",
        c_and_cpp=f"{SMALL} -DNDEBUG --param max-inline-insns-single=500",
        c="-std=gnu17",
        cpp=f"-std=gnu++17 {PLAIN_CPP} -fno-use-cxa-atexit",
        assembly="",
        link=f"{M0_PLUS} {NEWLIB}",
    ),
    # arduino/ArduinoCore-mbed of May 2026. Assembly gets neither -mthumb nor the float ABI.
    "pico-mbed": mbed("-mcpu=cortex-m0plus -DARDUINO_RASPBERRY_PI_PICO", "-DARDUINO_ARCH_RP2040"),
    "nano-33-ble": mbed(
        "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -DARDUINO_ARDUINO_NANO33BLE",
        "-mcpu=cortex-m4 -mfloat-abi=softfp -DARDUINO_ARCH_NRF52840",
    ),
    # arduino/ArduinoCore-renesas 1.5.3
    "uno-r4": Core(
        ARM,
        kernels=True,
        everywhere=f"-mcpu=cortex-m4 {HARD_FLOAT} {SMALL} -fsigned-char -DARDUINO_ARCH_RENESAS"
        " -DARDUINO_MINIMA -DARDUINO_FSP -D_XOPEN_SOURCE=700",
        c_and_cpp="-mthumb -nostdlib -fno-builtin -DF_CPU=48000000 -DARDUINO_UNOR4_MINIMA -D_RENESAS_RA_",
        c="-std=gnu11",
        cpp="-std=gnu++17 -fno-use-cxa-atexit -fno-rtti -fno-exceptions",
        assembly="",
        link=f"{M4} {HARD_FLOAT} {NEWLIB}",
    ),
    # arduino/ArduinoCore-megaavr 1.8.8. avr-gcc 5.4 knows the ATmega4809's instruction set, but not its name.
    "nano-every": Core(
        "avr-",
        kernels=True,
        everywhere="-mmcu=avrxmega3 -D__AVR_ATmega4809__ -D__AVR_DEVICE_NAME__=atmega4809"
        f" -I{STAND_IN}/atmega4809 -flto -DF_CPU=16000000L -DARDUINO_ARCH_MEGAAVR -DARDUINO_AVR_NANO_EVERY",
        c_and_cpp=SMALL,
        c="-std=gnu11 -fno-fat-lto-objects",
        cpp="-std=gnu++11 -fpermissive -fno-exceptions -fno-threadsafe-statics",
        assembly="",
        link="-mmcu=avrxmega3 -Os -flto -fuse-linker-plugin -nostartfiles -Wl,-e,main",
    ),
    # esp8266/Arduino 3.2.0-dev, with picolibc for its own C library
    "d1-mini": Core(
        "xtensa-lx106-elf-",
        kernels=False,
        everywhere="-D__ets__ -DICACHE_FLASH -U__STRICT_ANSI__ -D_GNU_SOURCE -DESP8266 -Os -mlongcalls"
        " -DF_CPU=80000000L -DARDUINO_ARCH_ESP8266 -DARDUINO_ESP8266_WEMOS_D1MINI",
        c_and_cpp=f"{SMALL} -free -fipa-pta -mtext-section-literals -falign-functions=4 -fno-exceptions"
        " -isystem /usr/lib/xtensa-lx106-elf/include",
        c="-std=gnu17 -fno-inline-functions -nostdlib",
        cpp="-std=gnu++17 -fno-rtti",
        assembly="",
        link="-nostdlib -Wl,-e,main -L/usr/lib/xtensa-lx106-elf/lib -lc -lgcc",
    ),
}
