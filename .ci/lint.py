"""Runs every linter; `./dev lint` calls this with them on PATH.

clang-tidy is slow, so a pass is remembered under a hash of all that it depends on: the command, the settings, and
the project's files that the source includes. A change then costs only the sources that it can affect. It reads the
product as the compiler does, a folder's sources at once, since most of its time goes to the standard headers.
"""

import argparse
import hashlib
import json
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE_ROOTS = [ROOT, ROOT / "sdk/include", ROOT / "plugins/support"]
# A copy of the headers as they were released, which stands for old plugins and so must never change.
FROZEN = ROOT / "tests/abi/frozen"
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)


def project_files() -> list[Path]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split("\0")
    files = [ROOT / name for name in names]
    return [file for file in files if file.is_file() and not file.is_relative_to(FROZEN)]


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *map(str, files)], cwd=ROOT, check=False).returncode == 0


def with_includes(source: Path, seen: set[Path]) -> set[Path]:
    seen.add(source)
    for name in INCLUDE.findall(source.read_text()):
        for folder in [source.parent, *INCLUDE_ROOTS]:
            header = (folder / name).resolve()
            if header.is_file() and header not in seen:
                with_includes(header, seen)
    return seen


def changed_since(commit: str, sources: list[Path]) -> list[Path]:
    """The sources that differ from the commit's, and one that includes each header that does. All, without history."""
    listing = subprocess.run(["git", "diff", "-z", "--name-only", commit], cwd=ROOT, capture_output=True, check=False)
    changed = {ROOT / name for name in listing.stdout.decode().split("\0")}
    if listing.returncode != 0 or any(file.name == ".clang-tidy" for file in changed):
        return sources
    chosen, uncovered = [], set(changed)
    for source in sorted(sources, key=lambda source: source not in changed):
        if covered := uncovered & with_includes(source, set()):
            chosen.append(source)
            uncovered -= covered
    return chosen


def compile_commands() -> dict[Path, str]:
    """Without the precompiled headers, which are GCC's."""
    entries = json.loads((ROOT / "build/compile_commands.json").read_text())
    return {Path(entry["file"]): re.sub(r" -include \S+/cmake_pch\.hx*", "", entry["command"]) for entry in entries}


def sources_of(unit: Path) -> set[Path]:
    """What the compiler reads at once: one source, or those that CMake has joined."""
    return set(map(Path, INCLUDE.findall(unit.read_text()))) if unit.parent.name == "Unity" else {unit}


def tidy(source: Path, command: str, cache: Path) -> bool:
    digest = hashlib.sha256(f"{shutil.which('clang-tidy')} {command}".replace(str(ROOT), "").encode())
    settings = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    for file in [*filter(Path.exists, settings), *sorted(with_includes(source, set()))]:
        digest.update(file.read_bytes().replace(bytes(ROOT), b""))
    passed = cache / digest.hexdigest()
    if passed.exists():
        return True
    # The standard library must be that of the compiler which builds the project.
    prefix = Path(next(word for word in command.split() if word.endswith(("g++", "gcc")))).parent.parent
    extra = [
        f"--gcc-toolchain={prefix}",
        f"-isystem{prefix}/include",
        "-Wno-unknown-warning-option",
        "-Wno-c2y-extensions",
    ]
    extra += [f"--sysroot={sysroot}" for sysroot in prefix.glob("*/sysroot")]
    flags = shlex.split(command.partition(" -o ")[0])
    start = next(i for i, flag in enumerate(flags) if flag.startswith("-"))
    call = ["clang-tidy", "--quiet", str(source), "--", *flags[start:], *extra]
    result = subprocess.run(call, cwd=ROOT, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    passed.touch()
    return True


def tidy_all(sources: list[Path], jobs: int, cache: Path) -> bool:
    commands = compile_commands()
    unit_of = {source: unit for unit in commands if unit.exists() for source in sources_of(unit)}
    unbuilt = [source for source in sources if source not in unit_of]
    units = {unit_of[source] for source in sources if source in unit_of}
    for source in unbuilt:
        print(f"{source}: no CMake target builds this file")
    cache.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(lambda unit: tidy(unit, commands[unit], cache), units))
    return all(results) and not unbuilt


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint")
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: the whole project)")
    parser.add_argument("--fix", action="store_true", help="only format the files, in place")
    parser.add_argument("--since", metavar="COMMIT", help="run clang-tidy only on what has changed since")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    chosen = [path.resolve() for path in options.paths] or [ROOT]
    files = [file for file in project_files() if any(file.is_relative_to(path) for path in chosen)]

    sources = [file for file in files if file.suffix in {".c", ".cpp"}]
    code = sources + [file for file in files if file.suffix in {".h", ".hpp"}]
    python = [file for file in files if file.suffix == ".py"]
    shell = [file for file in files if file.suffix == ".sh" or file in {ROOT / "dev", ROOT / ".ci/run"}]
    if options.fix:
        fixes = [(["clang-format", "-i"], code), (["ruff", "check", "-q", "--fix-only"], python)]
        return 0 if sum(not passes(*fix) for fix in [*fixes, (["ruff", "format", "-q"], python)]) == 0 else 1

    if options.since:
        sources = changed_since(options.since, sources)
    subprocess.run(["ninja", "-C", "build", "--quiet", "build.ninja"], cwd=ROOT, check=True)
    results = {
        "clang-format": passes(["clang-format", "--dry-run", "--Werror"], code),
        "ruff": passes(["ruff", "check", "-q"], python) & passes(["ruff", "format", "-q", "--diff"], python),
        "mypy": passes(["mypy"], [file for file in python if not file.is_relative_to(ROOT / "tests")]),
        "shellcheck": passes(["shellcheck", "--external-sources"], shell),
        "clang-tidy": tidy_all(sources, options.jobs, options.cache),
    }
    for name, passed in results.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
