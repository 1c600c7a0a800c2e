"""Puts the engine into the wheel: what `./dev install` leaves, without LibTorch and the plugins that need it.

PyPI takes no file over 100 MB, so what Fovea never calls is left out where that is safe.
"""

import platform
import re
import shutil
import struct
import subprocess
import tempfile
import zipfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

RUNTIME = "lib/fovea/runtime"
OPENED_LATER = ("libopenvino_onnx_frontend.so*", "libopenvino_intel_cpu_plugin.so")  # so no binary names them
# OpenCV's codecs link these 9 MB, but Fovea writes no AVIF, and neither reads nor writes JPEG XL.
UNCALLED_CODECS = ("libaom.", "librav1e.", "libSvtAv1Enc.", "libjxl.", "libjxl_threads.")
FIND_WHEEL_ENVIRONMENT = "source ./dev --help >/dev/null && environment wheel .ci/wheel-environment.yml"
HOW_TO_GET = """the wheel leaves out the plugins that need LibTorch
give a state dict of timm's the model.type "timm", give any network as fovea.Model, or export it to ONNX
or run `./dev install PREFIX` in Fovea's source, and set FOVEA_ENGINE=PREFIX/bin/fovea"""


class EngineHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="fovea-wheel-")
        whole, engine = Path(self._scratch.name, "whole"), Path(self._scratch.name, "engine")
        subprocess.run([Path(self.root, "dev"), "install", whole], check=True, stdout=subprocess.DEVNULL)
        settings = Path(self.root, "build/CMakeCache.txt").read_text()
        environment = Path(re.findall(r"^CMAKE_PREFIX_PATH:PATH=(.*)", settings, re.MULTILINE)[0])

        # The installation has all of MKL. The wheel has room for none, and takes Netlib's BLAS and LAPACK instead.
        netlib = self._wheel_environment()
        folders = [whole / RUNTIME, netlib / "lib"]

        shutil.copytree(whole / "lib/fovea/stand-ins", whole / "lib/fovea/plugins", dirs_exist_ok=True)
        shutil.rmtree(whole / "lib/fovea/stand-ins")
        shutil.copytree(
            whole, engine, ignore=shutil.ignore_patterns("*.so", "*.so.*", "doc", "support", "fovea-support")
        )
        binaries = list(whole.glob("bin/*"))
        for plugin in sorted(whole.glob("lib/fovea/plugins/*.so")):
            if any("libtorch" in name for name in libraries_of([plugin], folders)):
                (engine / plugin.relative_to(whole)).with_suffix(".absent").write_text(HOW_TO_GET)
            else:
                binaries.append(plugin)
        opened = [file.resolve() for pattern in OPENED_LATER for file in folders[0].glob(pattern)]
        libraries = libraries_of([*binaries, *opened], folders) | {own_name(file): file for file in opened}
        # A wheel holds no links, so each library gets the name by which it is asked for.
        copies = {engine / binary.relative_to(whole): binary for binary in binaries}
        copies |= {engine / RUNTIME / name: file for name, file in libraries.items()}
        for copy, original in copies.items():
            copy_binary(original, copy, next(environment.glob("bin/*-gnu-strip")))
        for data in engine.glob(f"{RUNTIME}/libicudata.*"):
            blank_locales(data)
        unlink_codecs(list(copies), engine / RUNTIME, environment)

        script = Path(self.root, "sdk/cmake/licences.cmake")
        for prefix, folder in zip([environment, netlib], folders, strict=True):
            files = [file.name for file in libraries.values() if file.parent == folder.resolve()]
            if prefix == environment:
                files.append("cacert.pem")
            variables = [f"-DENVIRONMENT={prefix}", f"-DFILES={';'.join(files)}", f"-DFOLDER={engine}/share/licenses"]
            subprocess.run([environment / "bin/cmake", *variables, "-P", script], check=True)
        require_licence_texts(engine / "share/licenses")

        glibc = max(int(minor) for file in copies for minor in re.findall(rb"GLIBC_2\.(\d+)", file.read_bytes()))
        build_data["tag"] = f"py3-none-manylinux_2_{glibc}_{platform.machine()}"
        build_data["pure_python"] = False
        build_data["force_include"][str(engine)] = "fovea/engine"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        recompress(Path(artifact_path), Path(self._scratch.name), self._wheel_environment() / "bin/7zz")
        self._scratch.cleanup()

    def _wheel_environment(self) -> Path:
        return Path(subprocess.check_output(["bash", "-c", FIND_WHEEL_ENVIRONMENT], cwd=self.root, text=True).strip())


@cache
def needed_by(binary: Path) -> list[str]:
    return subprocess.check_output(["patchelf", "--print-needed", binary], text=True).split()


def own_name(library: Path) -> str:
    return subprocess.check_output(["patchelf", "--print-soname", library], text=True).strip() or library.name


def libraries_of(binaries: list[Path], folders: list[Path]) -> dict[str, Path]:
    """The file of each library that they need, but for UNCALLED_CODECS, by the name under which it is asked for.

    It is taken from the first folder in which that name does not stand for MKL. The system's own are in neither.
    """
    found: dict[str, Path] = {}
    waiting = list(binaries)
    while waiting:
        for name in needed_by(waiting.pop()):
            files = [(folder / name).resolve() for folder in folders]
            files = [file for file in files if file.exists() and not file.name.startswith("libmkl")]
            if files and name not in found and not name.startswith(UNCALLED_CODECS):
                found[name] = files[0]
                waiting.append(files[0])
    return found


def copy_binary(original: Path, copy: Path, strip: Path) -> None:
    # These have Intel's IPP linked in, which may be passed on only as it is.
    if original.name.startswith(("libopencv_core.", "libopencv_imgproc.")):
        shutil.copy(original, copy)
    else:
        subprocess.run([strip, "--strip-unneeded", "-o", copy, original], check=True)


def blank_locales(library: Path) -> None:
    """Fills ICU's locales, word lists and names with zeros, which compress away. Fovea only converts and folds text.

    The library holds one package: a header that starts with its own length, a count, and for each item the offsets
    of its name and of its data, both from the count.
    """
    data = bytearray(library.read_bytes())
    header = data.index(b"CmnD") - 12
    start = header + struct.unpack_from("<H", data, header)[0]
    (count,) = struct.unpack_from("<I", data, start)
    offsets = [start + offset for offset in struct.unpack_from(f"<{2 * count}I", data, start + 4)]
    for name, begin, end in zip(offsets[::2], offsets[1::2], offsets[3::2], strict=False):
        if data[name : data.index(0, name)].endswith((b".res", b".dict", b".brk", b"/ucadata.icu", b"/unames.icu")):
            data[begin:end] = bytes(end - begin)
    library.write_bytes(data)


def unlink_codecs(binaries: list[Path], runtime: Path, environment: Path) -> None:
    """The loader insists on the functions of UNCALLED_CODECS, so those who name them get a library of traps instead.

    That has a name of its own, and so never stands in for a codec that somebody's plugin needs.
    """

    def symbols(kind: str, libraries: Iterable[Path]) -> set[str]:
        nm = next(environment.glob("bin/*-gnu-nm"))
        listing = subprocess.check_output([nm, "--dynamic", "--just-symbols", kind, *libraries], text=True)
        return set(listing.replace("@@", "@").split())

    links = [(binary, name) for binary in binaries for name in needed_by(binary) if name.startswith(UNCALLED_CODECS)]
    called = symbols("--undefined-only", {binary for binary, _ in links})
    called &= symbols("--defined-only", {environment / "lib" / name for _, name in links})
    source = "".join(f"void {symbol.split('@')[0]}(void) {{ __builtin_trap(); }}\n" for symbol in sorted(called))
    traps = runtime / "libfovea_no_codecs.so"
    with tempfile.NamedTemporaryFile("w") as versions:
        print("JXL_0 { Jxl*; };", file=versions, flush=True)
        flags = ["-shared", "-nostdlib", f"-Wl,--version-script={versions.name}", "-x", "c", "-", "-o", str(traps)]
        subprocess.run([environment / "bin/gcc", *flags], input=source, text=True, check=True)
    subprocess.run(["patchelf", "--remove-rpath", traps], check=True)
    for binary, name in links:
        subprocess.run(["patchelf", "--replace-needed", name, traps.name, binary], check=True)


def recompress(wheel: Path, scratch: Path, seven_zip: Path) -> None:
    """The same files by 7-Zip's deflate, which needs 3% less room than zlib's."""
    files, listing = scratch / "files", scratch / "files.txt"
    with zipfile.ZipFile(wheel) as archive:
        listing.write_text("\n".join(archive.namelist()))
    subprocess.run([seven_zip, "x", "-bso0", "-bsp0", f"-o{files}", wheel], check=True)
    wheel.unlink()
    flags = ["-bso0", "-bsp0", "-tzip", "-mm=Deflate", "-mtc=off"]
    subprocess.run([seven_zip, "a", *flags, wheel.resolve(), f"@{listing}"], cwd=files, check=True)


def require_licence_texts(folder: Path) -> None:
    packages = [line.split("\t")[0] for line in (folder / "packages.tsv").read_text().splitlines()[1:]]
    if bare := [package for package in packages if not any(folder.glob(f"{package}/*"))]:
        raise RuntimeError(
            f"conda's package cache has no licence text of {', '.join(bare)}, so the wheel may not ship them\n"
            "remove the build environment from ~/.cache/fovea, so that its packages are fetched again"
        )
