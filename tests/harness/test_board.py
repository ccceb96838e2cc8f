"""A whole AVR program with its peripherals."""

import os
from pathlib import Path

import pytest

import lab
from lab.cache import run_tool

FIRMWARE = r"""
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

static void __attribute__((noinline)) use_stack(uint16_t size)
{
    volatile uint8_t *bytes = __builtin_alloca(size);
    bytes[0] = 0;
}

ISR(USART_RX_vect)
{
    uint8_t byte = UDR0;
    if (byte == 'E') { byte = eeprom_read_byte(0); eeprom_write_byte((uint8_t *)1, 7); }
    if (byte == 'S') use_stack(1000);
    if (byte == 'O') use_stack(2040);
    if (byte == 'W') wdt_enable(WDTO_15MS);
    if (byte == 'H') sleep_mode();
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = byte;
}

volatile uint8_t static_data[100];

int main(void)
{
    UBRR0 = 8;
    UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
    sei();
    for (;;) { static_data[0]++; sleep_mode(); }
}
"""


@pytest.fixture
def board(tmp_path, monkeypatch):
    run_tool(["avr-gcc", "-mmcu=atmega328p", "-Os", lab.c_source(FIRMWARE), "-o", tmp_path / "echo.elf"])
    monkeypatch.chdir(tmp_path)  # a relative path is the caller's, though tools run at the root
    return lab.Board(Path("echo.elf"), eeprom=b"!")


def test_a_long_input_is_echoed_whole(board):
    text = b"0123456789" * 100 + b"\n"
    board.send(text)
    assert board.run_until(b"\n") == text


def test_the_eeprom_starts_from_its_image_and_keeps_writes(board):
    board.send(b"EH")
    assert board.run(1_000_000) == b"!"
    assert board.halted
    assert board.eeprom == b"!\x07" + b"\xff" * 1022


def test_untouched_ram(board):
    board.send(b"S")
    board.run_until(b"S")
    assert 2048 - 100 - 1000 - 40 < board.untouched_ram < 2048 - 100 - 1000


@pytest.mark.parametrize(("command", "message"), [(b"O", "stack met static data"), (b"W", "watchdog")])
def test_failures_are_reported(board, command, message):
    board.send(command)
    with pytest.raises(lab.LabError, match=message):
        board.run(1_000_000)


def test_the_pseudo_terminal_carries_both_ways(board):
    with board.terminal() as terminal:
        port = os.open(terminal.path, os.O_RDWR | os.O_NOCTTY)
        os.write(port, b"\n")
        assert any(terminal.run(10_000) for _ in range(100_000))
        assert os.read(port, 10) == b"\n"
        os.close(port)
