"""tidy.py CACHE JOBS COMPILE_COMMANDS...: clang-tidy on each of the project's C++ sources.

A source that passed is not checked again until it, a header that it includes or the checks change.
"""

import hashlib
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TIDY = "clang-tidy-22"  # earlier versions spend most of their time on the system's headers


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout


GCC_HEADERS = output_of("g++", "-print-file-name=include").strip()  # for omp.h


def commands_by_source(databases: list[Path]) -> dict[str, list[str]]:
    """The compiler and its flags for each tracked source, from the first build that has it."""
    tracked = {str(ROOT / name) for name in output_of("git", "ls-files", "*.cpp").splitlines()}
    commands: dict[str, list[str]] = {}
    for database in databases:
        for entry in json.loads(database.read_text()):
            words = shlex.split(entry["command"])
            if entry["file"] in tracked and "nvcc" not in words[0]:
                commands.setdefault(entry["file"], words[: words.index("-o")])
    return commands


def passes(source: str, command: list[str], cache: Path, checks: str) -> bool:
    text = output_of(*command, "-E", "-P", "-C", source).replace(str(ROOT), "")
    stamp = cache / hashlib.sha256((checks + text).encode()).hexdigest()
    if not stamp.exists():
        flags = [*command[1:], "-w", "-Wno-unknown-argument", "-idirafter", GCC_HEADERS]
        done = subprocess.run([TIDY, "--quiet", source, "--", *flags], capture_output=True, text=True)
        if done.returncode != 0:
            print(done.stdout or done.stderr)
            return False
        stamp.touch()
    return True


def main() -> int:
    cache, jobs = Path(sys.argv[1]), int(sys.argv[2])
    cache.mkdir(parents=True, exist_ok=True)
    checks = output_of(TIDY, "--dump-config") + output_of(TIDY, "--version")
    databases = sorted((Path(name) for name in sys.argv[3:]), key=lambda path: path.parts[0] != "build")
    commands = commands_by_source([path for path in databases if path.exists()])
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(lambda source: passes(source, commands[source], cache, checks), commands))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
