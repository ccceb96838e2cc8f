# Bare-metal firmware for the nRF51 of a BBC micro:bit. For another Cortex-M0, change board.c and the two
# memory lines of firmware.ld.
#
#     cmake -B build --toolchain toolchain.cmake
#     cmake --build build
#     qemu-system-arm -M microbit -nographic -kernel build/firmware.elf
cmake_minimum_required(VERSION 3.21)
project(firmware LANGUAGES C)

set(WATTLE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "A checkout of Wattle")
add_subdirectory(${WATTLE_DIR} wattle)

add_executable(firmware main.c board.c startup.c)
set_target_properties(firmware PROPERTIES SUFFIX .elf LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/firmware.ld)
target_compile_options(firmware PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(firmware PRIVATE wattle::wattle)
target_link_options(firmware PRIVATE
    -nostartfiles -T${CMAKE_CURRENT_SOURCE_DIR}/firmware.ld -Wl,--gc-sections -Wl,--print-memory-usage)
