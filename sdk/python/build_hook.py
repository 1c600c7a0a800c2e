"""Puts the engine into the wheel: what `./dev install` leaves, without LibTorch and the plugins that need it."""

import json
import os
import platform
import re
import shutil
import struct
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

RUNTIME = "lib/fovea/runtime"
HOW_TO_GET = """the wheel leaves out the plugins that need LibTorch
load the network in Python and give it as fovea.Model, or export it to ONNX
or run `./dev install PREFIX` in Fovea's source, and set FOVEA_ENGINE=PREFIX/bin/fovea"""


class EngineHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="fovea-wheel-")
        whole, engine = Path(self._scratch.name, "whole"), Path(self._scratch.name, "engine")
        subprocess.run([Path(self.root, "dev"), "install", whole], check=True, stdout=subprocess.DEVNULL)
        settings = Path(self.root, "build/CMakeCache.txt").read_text()
        environment = Path(re.findall(r"^CMAKE_PREFIX_PATH:PATH=(.*)", settings, re.MULTILINE)[0])

        shutil.copytree(
            whole, engine, ignore=shutil.ignore_patterns("*.so", "*.so.*", "doc", "support", "fovea-support")
        )
        binaries = list(whole.glob("bin/*"))
        for plugin in sorted(whole.glob("lib/fovea/plugins/*.so")):
            if any("libtorch" in name for name in libraries_of([plugin], whole / RUNTIME)):
                (engine / plugin.relative_to(whole)).with_suffix(".absent").write_text(HOW_TO_GET)
            else:
                binaries.append(plugin)
        libraries = libraries_of(binaries, whole / RUNTIME)
        copies = copy_binaries(binaries, libraries, whole, engine, next(environment.glob("bin/*-gnu-strip")))
        for data in engine.glob(f"{RUNTIME}/libicudata.*"):
            blank_locales(data)
        copy_licences({file.name for file in libraries.values()}, environment, engine / "share/licenses")

        glibc = max(int(minor) for file in copies for minor in re.findall(rb"GLIBC_2\.(\d+)", file.read_bytes()))
        build_data["tag"] = f"py3-none-manylinux_2_{glibc}_{platform.machine()}"
        build_data["pure_python"] = False
        build_data["force_include"][str(engine)] = "fovea/engine"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


@cache
def needed_by(binary: Path) -> list[str]:
    return subprocess.check_output(["patchelf", "--print-needed", binary], text=True).split()


def libraries_of(binaries: list[Path], runtime: Path) -> dict[str, Path]:
    """The file of each bundled library that the loader maps for them, by the name under which it is asked for."""
    found: dict[str, Path] = {}
    waiting = list(binaries)
    while waiting:
        for name in needed_by(waiting.pop()):
            if name not in found and (runtime / name).exists():
                found[name] = (runtime / name).resolve()
                waiting.append(found[name])
    return found


def copy_binaries(
    binaries: list[Path], libraries: dict[str, Path], whole: Path, engine: Path, strip: Path
) -> list[Path]:
    """A wheel holds no links, so a library that has several names keeps one."""
    kept_name = {file: name for name, file in libraries.items()}
    copies = {binary: engine / binary.relative_to(whole) for binary in binaries}
    copies |= {file: engine / RUNTIME / name for file, name in kept_name.items()}
    for original, copy in copies.items():
        subprocess.run([strip, "--strip-unneeded", "-o", copy, original], check=True)
        for name in needed_by(original):
            if name in libraries and kept_name[libraries[name]] != name:
                subprocess.run(["patchelf", "--replace-needed", name, kept_name[libraries[name]], copy], check=True)
    return list(copies.values())


def blank_locales(library: Path) -> None:
    """Fills ICU's locales and word lists with zeros, which saves a fifth of the wheel. Fovea only converts text.

    The library holds one package: a header that starts with its own length, a count, and for each item the offsets
    of its name and of its data, both from the count.
    """
    data = bytearray(library.read_bytes())
    header = data.index(b"CmnD") - 12
    start = header + struct.unpack_from("<H", data, header)[0]
    (count,) = struct.unpack_from("<I", data, start)
    offsets = [start + offset for offset in struct.unpack_from(f"<{2 * count}I", data, start + 4)]
    for name, begin, end in zip(offsets[::2], offsets[1::2], offsets[3::2], strict=False):
        if data[name : data.index(0, name)].endswith((b".res", b".dict", b".brk")):
            data[begin:end] = bytes(end - begin)
    library.write_bytes(data)


def copy_licences(libraries: set[str], environment: Path, folder: Path) -> None:
    for record in environment.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if libraries.intersection(map(os.path.basename, package["files"])) and texts.is_dir():
            shutil.copytree(texts, folder / package["name"])
