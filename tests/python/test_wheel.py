"""What the wheel holds, and that it stands alone."""

import csv
import importlib.metadata
import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import fovea
import pytest
from cases import config, grey_model

ROOT = Path(__file__).resolve().parents[2]
ENGINE = Path(fovea.__file__).parent / "engine"
RUNTIME = ENGINE / "lib/fovea/runtime"
pytestmark = pytest.mark.skipif("FOVEA_ENGINE" in os.environ, reason="the engine is not the wheel's")


def command(*words):
    return subprocess.check_output([Path(sys.executable).with_name("fovea"), *words], text=True)


def test_it_requires_only_numpy_and_pandas(greys):
    required = [name for name in importlib.metadata.requires("fovea-fundus") if "python_version <" not in name]
    assert sorted(name.split(">")[0] for name in required) == ["numpy", "pandas"]
    script = """
import sys
sys.modules.update(dict.fromkeys(["torch", "PIL", "cv2", "IPython"]))
import fovea
model = fovea.Model(lambda batch: 9 * batch[:, 0, 0, :2], preprocess=lambda image: image, size=8)
print(len(fovea.run({"task.type": "predict", "data.path": "greys", "model": model}, quiet=True).images))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "4\n"


def test_the_command_is_on_the_path_and_has_the_packages_version():
    assert command("--version") == f"fovea {fovea.__version__}\n"


def test_its_libraries_are_its_own_or_glibc():
    binaries = [*ENGINE.glob("bin/*"), *ENGINE.glob("lib/fovea/plugins/*.so")]
    listing = subprocess.check_output(["ldd", *binaries], text=True)
    outside = {line.split()[0] for line in listing.splitlines() if "=>" in line and str(ENGINE) not in line}
    assert outside <= {
        f"lib{name}" for name in ["c.so.6", "m.so.6", "dl.so.2", "pthread.so.0", "rt.so.1", "resolv.so.2"]
    }


def packages():
    with open(ENGINE / "share/licenses/packages.tsv") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_it_holds_no_mkl_under_any_name():
    assert not [file.name for file in RUNTIME.iterdir() if re.search(rb"libmkl_|MKL_Get_Version", file.read_bytes())]


def test_intels_code_in_opencv_is_shipped_as_it_came():
    settings = (ROOT / "build/CMakeCache.txt").read_text()
    environment = Path(re.search(r"^CMAKE_PREFIX_PATH:PATH=(.*)", settings, re.MULTILINE)[1])
    libraries = list(RUNTIME.glob("libopencv*"))
    assert libraries
    assert all(file.read_bytes() == (environment / "lib" / file.name).read_bytes() for file in libraries)
    assert "Intel Simplified Software License" in (ENGINE / "share/licenses/libopencv/ippicv-EULA.txt").read_text()


def test_each_library_comes_with_its_licence_text():
    def stem(name):
        return name.split(".so")[0].replace("libgomp", "libomp")

    listed = {stem(name) for package in packages() for name in package["files"].split()}
    assert {stem(file.name) for file in RUNTIME.glob("*.so*")} <= listed
    assert {"eigen", "nlohmann_json", "tomlplusplus", "ca-certificates"} <= {each["package"] for each in packages()}
    for package in packages():
        folder = ENGINE / "share/licenses" / package["package"]
        files = [file for file in folder.rglob("*") if file.is_file() and "recipe" not in file.parts]
        texts = " ".join(file.read_text(errors="replace") for file in files)
        assert re.search(r"copyright|licen[cs]e|permission", texts, re.IGNORECASE), package
        if "GPL" in package["licence"]:
            assert "END OF TERMS AND CONDITIONS" in texts, package
            assert any("url" in file.read_text() for file in folder.glob("recipe/*.yaml")), package


def test_it_declares_each_librarys_licence_and_none_is_the_gpl_alone():
    declared = set(importlib.metadata.metadata("fovea-fundus")["License-Expression"].split(" AND "))
    for package in packages():
        assert any(set(choice.split(" AND ")) <= declared for choice in package["licence"].split(" OR ")), package
    assert "LicenseRef-IntelSimplifiedSoftwareOct2022" in declared
    assert all("exception" in licence for licence in declared if licence.startswith(("GPL", "AGPL")))


def test_it_states_the_processor_that_its_binaries_ask_the_loader_for():
    # The note GNU_PROPERTY_X86_ISA_1_NEEDED has a bit for each level, from the baseline up.
    note = re.compile(re.escape(struct.pack("<II", 0xC0008002, 4)) + b"(....)", re.DOTALL)
    binaries = [*ENGINE.glob("bin/*"), *ENGINE.glob("lib/fovea/*/*.so*")]
    asked = [note.search(file.read_bytes()) for file in binaries]
    level = max(int.from_bytes(found[1], "little") for found in asked if found).bit_length()
    assert f"x86-64-v{level} " in importlib.metadata.metadata("fovea-fundus")["Summary"]


def test_only_models_are_left_out_and_they_say_how_to_get_them(greys):
    listed = json.loads(command("list", "--json"))
    sources = {(file.parents[1].name, file.parent.name) for file in ROOT.glob("plugins/*/*/CMakeLists.txt")}
    assert {(plugin["kind"], plugin["name"]) for plugin in listed} == {each for each in sources if each[0] != "support"}
    assert {plugin["kind"] for plugin in listed if not Path(plugin["library"]).exists()} == {"model"}
    weights = ROOT / "configs/quickstart/model"
    for model in ({"weights": weights}, {"type": "resnet", "weights": weights}):
        with pytest.raises(fovea.InputError, match=r"(?s)need LibTorch.*FOVEA_ENGINE"):
            fovea.run(config("predict", greys, model))


def test_what_needs_opencv_icu_and_onnx_runtime_works(greys):
    Path("labels.csv").write_text("IMAGE,Label\n051,dárk\n204,light\n")
    model = {"weights": ROOT / "tests/plugins/model/onnx/graphs/plain.onnx", "mean": [0.5] * 3, "std": [0.2] * 3}
    model["fit"] = "stretch"
    table = {"type": "table", "path": "labels.csv", "images": greys}
    assert fovea.run({"task.type": "predict", "data": table, "model": model}).images.label.tolist() == ["dárk", "light"]
    blurred = fovea.run(config("robustness", greys, grey_model(), perturbation={"type": "gaussian-blur"})).images
    assert blurred.worst_margin.tolist() == pytest.approx([3, 1, 1, 3], abs=1e-4)


def test_a_type_checker_sees_its_types():
    Path("user.py").write_text('import fovea\nfovea.Model(len, fit="round")\nreveal_type(fovea.open("a").missed)\n')
    Path("mypy.ini").write_text("[mypy]\n[mypy-torch.*,IPython.*,PIL.*]\nfollow_imports = skip\n")  # for speed
    said = subprocess.run([sys.executable, "-m", "mypy", "user.py"], capture_output=True, text=True)
    assert 'Argument "fit"' in said.stdout
    assert "list[" in said.stdout
