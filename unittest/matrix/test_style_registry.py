"""From 30Sep2026 on, LAMMPS lists its styles in generated sources. A stand-in for its build does the same."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STAND_IN = """
cmake_minimum_required(VERSION 3.22)
project(lammps CXX)
set(LAMMPS_SOURCE_DIR ${CMAKE_SOURCE_DIR}/../src)
set(LAMMPS_SIZES smallbig)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_INSTALL_BINDIR bin)
foreach(kind PAIR FIX COMMAND)
  get_property(headers GLOBAL PROPERTY ${kind})
  list(TRANSFORM headers REPLACE ".*/(.*)" "#include <\\\\1>\\n")
  file(WRITE ${CMAKE_BINARY_DIR}/style_${kind}.cpp "" ${headers})
  set_property(GLOBAL APPEND PROPERTY LAMMPS_STYLE_SOURCES ${CMAKE_BINARY_DIR}/style_${kind}.cpp)
endforeach()
get_property(sources GLOBAL PROPERTY LAMMPS_STYLE_SOURCES)
add_library(lammps ${sources})
target_include_directories(lammps PRIVATE ${LAMMPS_SOURCE_DIR} ${LAMMPS_SOURCE_DIR}/STUBS)
"""


def test_the_generated_sources_find_our_styles(tmp_path):
    (tmp_path / "src").symlink_to(Path(os.environ["ANI_HOST_SOURCE"]) / "src")
    (tmp_path / "cmake").mkdir()
    (tmp_path / "cmake/CMakeLists.txt").write_text(STAND_IN)
    build = tmp_path / "build"
    in_tree = f"-DCMAKE_PROJECT_lammps_INCLUDE={ROOT}/cmake/in-tree.cmake"
    subprocess.run(
        ["cmake", "-GNinja", "-S", tmp_path / "cmake", "-B", build, in_tree, "-DML_ANI_CUDA=OFF"], check=True
    )
    assert "pair_ani.h" in (build / "style_PAIR.cpp").read_text()
    objects = [f"CMakeFiles/lammps.dir/style_{kind}.cpp.o" for kind in ("PAIR", "FIX", "COMMAND")]
    commands = subprocess.run(["ninja", "-C", build, "-t", "commands", "-s", *objects], capture_output=True, check=True)
    subprocess.run(["sh", "-e"], input=commands.stdout, cwd=build, check=True)
