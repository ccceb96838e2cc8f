"""Runs protocol.py under cocotb and Icarus Verilog."""

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from rtl.design import SOURCES, Design

TOP = "wattle_ntru_axis"


@pytest.mark.parametrize(
    "name", ["recovers_from_bad_requests_and_a_reset", "erasing_leaves_no_trace_of_a_decryption"]
)
def test_protocol(name, tmp_path):
    runner = get_runner("icarus")
    parameters = Design("small", "ees1087ep1").parameters
    runner.build(
        sources=SOURCES, hdl_toplevel=TOP, parameters=parameters, build_dir=tmp_path, timescale=("1ns", "1ns")
    )
    results = runner.test(test_module="rtl.bench.protocol", hdl_toplevel=TOP, testcase=name)
    assert get_results(results) == (1, 0)
