"""The repository as an ESP-IDF component and a Zephyr module, under stand-ins for their CMake functions."""

import re
from pathlib import Path

from lab import ROOT
from lab.build import library_sources
from lab.cache import run_tool

SOURCES = sorted(map(str, library_sources()))


def recording(*functions):
    """CMake that defines these functions to write their arguments to files of their names."""
    return "".join(
        f'function({name})\nfile(WRITE ${{OUT}}/{name} "${{ARGN}}")\nendfunction()\n' for name in functions
    )


def arguments(folder, function):
    return (folder / function).read_text().split(";")


def configure(folder, text):
    head = f'cmake_minimum_required(VERSION 3.20)\nproject(app C)\nset(OUT "{folder}")\n'
    (folder / "CMakeLists.txt").write_text(head + text)
    run_tool(["cmake", "-S", folder, "-B", folder / "build"])


def test_esp_idf_gets_every_source_both_as_a_script_and_in_a_project(tmp_path):
    idf = f'set(ESP_PLATFORM 1)\nset(COMPONENT_DIR "{ROOT}")\n{recording("idf_component_register")}'
    (tmp_path / "early.cmake").write_text(f'{idf}include("{ROOT}/CMakeLists.txt")')
    run_tool(["cmake", f"-DOUT={tmp_path}", "-P", tmp_path / "early.cmake"])
    early = arguments(tmp_path, "idf_component_register")
    (tmp_path / "idf_component_register").unlink()
    configure(tmp_path, f'{idf}add_subdirectory("{ROOT}" wattle)')
    assert arguments(tmp_path, "idf_component_register") == early
    end = early.index("INCLUDE_DIRS")
    assert (early[0], sorted(early[1:end])) == ("SRCS", SOURCES)
    assert (ROOT / "cmake" / early[end + 1] / "wattle.h").exists()  # ESP-IDF starts from the calling file


def test_another_component_may_still_add_it_as_a_subdirectory(tmp_path):
    configure(
        tmp_path,
        f'set(ESP_PLATFORM 1)\nset(COMPONENT_DIR "{tmp_path}")\nadd_subdirectory("{ROOT}" wattle)\n'
        'get_target_property(kind wattle::wattle TYPE)\nfile(WRITE ${OUT}/kind "${kind}")',
    )
    assert arguments(tmp_path, "kind") == ["STATIC_LIBRARY"]


def test_zephyr_gets_every_source_but_only_if_the_option_is_on(tmp_path):
    module = dict(re.findall(r"(\w+): (.+)", (ROOT / "zephyr" / "module.yml").read_text()))
    (option,) = re.findall(r"^config (\w+)", (ROOT / module["kconfig"]).read_text(), re.MULTILINE)
    zephyr = recording("zephyr_library_named", "zephyr_library_sources", "zephyr_include_directories")
    zephyr += f'add_subdirectory("{ROOT / module["cmake"]}" wattle)'
    configure(tmp_path, zephyr)
    assert not list(tmp_path.glob("zephyr_*"))
    configure(tmp_path, f"set(CONFIG_{option} y)\n{zephyr}")
    assert sorted(arguments(tmp_path, "zephyr_library_sources")) == SOURCES
    assert Path(*arguments(tmp_path, "zephyr_include_directories"), "wattle.h").exists()
