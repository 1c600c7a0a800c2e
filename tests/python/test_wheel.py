"""What the wheel holds, and that it stands alone."""

import csv
import importlib.metadata
import json
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import fovea
import numpy as np
import pytest
import timm
import torch
import torchvision
from cases import CLASSES, MEAN, STD, config, grey_model, logits, responsive
from timm.models.resnet import Bottleneck, ResNet
from timm.models.vision_transformer import VisionTransformer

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
    binaries = [*ENGINE.glob("bin/*"), *ENGINE.glob("lib/fovea/plugins/*.so"), *RUNTIME.glob("*_frontend.so*")]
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
    libraries = [file for file in RUNTIME.glob("libopencv*") if re.search(rb"ippicv|Intel", file.read_bytes())]
    assert len(libraries) == 2
    assert all(file.read_bytes() == (environment / "lib" / file.name).read_bytes() for file in libraries)
    assert "Intel Simplified Software License" in (ENGINE / "share/licenses/libopencv/ippicv-EULA.txt").read_text()


def test_each_library_comes_with_its_licence_text():
    def stem(name):
        return name.split(".so")[0].replace("libgomp", "libomp")

    listed = {stem(name) for package in packages() for name in package["files"].split()}
    assert {stem(file.name) for file in RUNTIME.glob("*.so*")} - listed == {"libfovea_no_codecs"}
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
    torch.save({"features.0.weight": torch.ones(2)}, "best.pth")
    for model in ({"weights": "best.pth"}, {"type": "torchscript", "weights": "best.pth"}):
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


QUICKSTART = ROOT / "configs/quickstart"
FEEDING = {"classes": CLASSES, "mean": MEAN, "std": STD, "fit": "stretch"}


@pytest.fixture
def without_torch(tmp_path, monkeypatch):
    for name in ("torch", "timm"):
        (tmp_path / f"hidden/{name}").mkdir(parents=True)
        (tmp_path / f"hidden/{name}/__init__.py").write_text(f"raise ModuleNotFoundError('No module named {name}')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "hidden"))


def natively(*arguments, **keys):
    """`fovea.run` by the engine that has LibTorch."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOVEA_ENGINE", os.environ["FOVEA_WHOLE_ENGINE"])
        return fovea.run(*arguments, **{"out": "native"} | keys)


def test_the_quick_start_needs_no_other_package(without_torch):
    command("quickstart", "perturbation.0.strength=0.1", "perturbation.1.strength=0.05", "perturbation.2.strength=3")
    assert set(fovea.open("runs/quickstart").images.predicted) == {"normal"}
    assert Path("runs/quickstart/report.html").stat().st_size


def test_the_quick_starts_graph_computes_its_weights(photos, without_torch):
    asked = config("predict", photos, {"weights": QUICKSTART / "classifier", "size": 96})
    ours, native = fovea.run(asked), natively(asked)
    assert logits(ours) == pytest.approx(logits(native), abs=1e-4)
    assert ours.summary["hashes"] == native.summary["hashes"]


def test_other_state_dicts_say_what_to_install(photos, without_torch):
    with pytest.raises(fovea.InputError, match=r"(?s)needs PyTorch and timm.*pip install timm"):
        fovea.run(config("predict", photos, {"weights": QUICKSTART / "model"}))


def unsettled(net):
    """New biases and norms are all alike, and would hide a tensor in the wrong place."""
    return {name: each + 0.1 * torch.randn_like(each) for name, each in net.state_dict().items()}


def small_vit(**arguments):
    return unsettled(VisionTransformer(32, 8, embed_dim=64, depth=2, num_heads=1, num_classes=2, **arguments))


def resnext_beside_its_average():
    net = responsive(ResNet(Bottleneck, [1, 2, 1, 1], 2, cardinality=4, base_width=2, zero_init_last=False), 48)
    tensors = {f"module.{name}": each for name, each in net.state_dict().items()}
    return {"model": {"layer1.0.conv1.weight": torch.ones(1)}, "ema": tensors}, {"state_dict": "ema"}


def torchvisions_vit():
    return unsettled(torchvision.models.VisionTransformer(32, 8, 2, 2, 64, 96, num_classes=2)), {"heads": 2}


def metas_dinov2():
    tensors = small_vit(init_values=0.5) | {"mask_token": torch.zeros(1, 64), "head.weight": torch.randn(2, 128) / 9}
    return tensors, {}


def retfound():
    return small_vit(global_pool="avg"), {"fc_norm_twice": True, "epsilon": 0.1}


def vit_with_projections_apart():
    tensors = small_vit(no_embed_class=True)
    for name in [name for name in tensors if ".qkv." in name]:
        parts = tensors.pop(name).chunk(3)
        tensors |= {name.replace("qkv", letter): part for letter, part in zip("qkv", parts, strict=True)}
    return tensors, {"positions": "transformers", "pool": "mean"}


@pytest.mark.parametrize(
    "make", [resnext_beside_its_average, torchvisions_vit, metas_dinov2, retfound, vit_with_projections_apart]
)
def test_a_state_dict_gives_what_it_gives_with_libtorch(photos, make):
    saved, keys = make()
    torch.save(saved, "best.pth")
    asked = config("predict", photos, {"weights": "best.pth", "size": [48, 40]} | FEEDING | keys)
    ours, native = fovea.run(asked), natively(asked)
    assert logits(native).std(0).min() > 1e-3
    assert logits(ours) == pytest.approx(logits(native), abs=5e-5)
    assert ours.summary["hashes"] == native.summary["hashes"]
    assert (ours.directory / "config.toml").read_text() == (native.directory / "config.toml").read_text()


@pytest.mark.parametrize("network", ["resnet", "vit"])
def test_its_layers_and_gradients_are_the_same_too(photos, network):
    torch.save(small_vit(), "vit.pth")
    model = {"weights": "vit.pth"} | FEEDING if network == "vit" else {"weights": QUICKSTART / "model", "size": 64}
    explainers = [{"type": "grad-cam"}, {"type": "integrated-gradients", "steps": 4, "max_steps": 4}]
    asked = config("explain", photos, model, explainer=explainers, **{"data.sample": 1, "task.deletion.steps": 0})
    ours, native = fovea.run(asked).directory, natively(asked).directory
    maps = [file.relative_to(native) for file in native.rglob("*.npy")]
    assert len(maps) == 2
    for name in maps:
        expected = np.load(native / name)
        assert np.abs(np.load(ours / name) - expected).max() < 1e-4 * np.abs(expected).max()


def test_the_stand_ins_take_the_same_keys_but_do_not_train(photos):
    for name in ("model-resnet.json", "model-vit.json"):
        native = Path(os.environ["FOVEA_WHOLE_ENGINE"]).parents[1] / "lib/fovea/plugins" / name
        assert (ENGINE / "lib/fovea/plugins" / name).read_text() == native.read_text()
    for model in ({"type": "resnet"}, {"weights": QUICKSTART / "classifier"}):
        with pytest.raises(fovea.InputError, match=r"(?s)need LibTorch.*FOVEA_ENGINE"):
            fovea.run(config("train", photos, model))


def timm_folder(**keys):
    net = responsive(timm.create_model("mobilenetv3_small_050", num_classes=2), 64)
    Path("folder").mkdir()
    torch.save(net.state_dict(), "folder/pytorch_model.bin")
    feeding = {"input_size": [3, 64, 64], "mean": MEAN, "std": STD, "crop_mode": "squash", "crop_pct": 1}
    stated = {"architecture": "mobilenetv3_small_050", "label_names": CLASSES, "pretrained_cfg": feeding}
    Path("folder/config.json").write_text(json.dumps(stated | keys))
    return net


def test_any_architecture_of_timms_runs_from_its_folder_or_by_its_name(photos):
    net = timm_folder()
    expected = logits(fovea.run(config("predict", photos, fovea.Model(net, size=64, **FEEDING)), out="live"))
    assert expected.std(0).min() > 1e-3
    Path("timm.py").write_text("raise SystemExit('the working directory was searched')")
    Path("predict.toml").write_text(f'task.type = "predict"\ndata.path = "{photos}"\nmodel.weights = "folder"\n')
    assert json.loads(command("run", "predict.toml", "--json"))
    assert logits(fovea.open("runs/predict")) == pytest.approx(expected, abs=1e-4)

    torch.save({"state_dict": net.state_dict()}, "best.pth")
    model = {"type": "timm", "architecture": "mobilenetv3_small_050", "weights": "best.pth", "size": 64} | FEEDING
    assert logits(fovea.run(config("predict", photos, model), out="bare")) == pytest.approx(expected, abs=1e-4)
    with pytest.raises(fovea.InputError, match="mobilenetv3_small_075 does not fit"):
        fovea.check(config("predict", photos, model | {"architecture": "mobilenetv3_small_075"}))


class Touch:
    def __reduce__(self):
        return open, ("touched", "w")


def test_neither_weights_nor_their_config_run_code(photos):
    torch.save({"model": small_vit(), "extra": Touch()}, "best.pth")
    fovea.run(config("predict", photos, {"weights": "best.pth"} | FEEDING))
    timm_folder(model_args={"checkpoint_path": "best.pth"})
    with pytest.raises(fovea.InputError, match="checkpoint_path"):
        fovea.check(config("predict", photos, {"weights": "folder"}))
    assert not Path("touched").exists()


def test_an_interpreter_that_fails_is_an_error_and_no_interruption(photos, monkeypatch):
    asked = config("predict", photos, {"weights": QUICKSTART / "model"})
    for python, said in [
        ("/no/python", "cannot start /no/python"),
        ("false", "false, which ran the network, has ended"),
    ]:
        monkeypatch.setenv("FOVEA_PYTHON", python)
        with pytest.raises(fovea.Error, match=said):
            fovea.run(asked)


def test_openvino_runs_a_large_graph(photos):
    shutil.copytree(QUICKSTART / "classifier", "large")
    with open("large/model.safetensors", "ab") as file:
        file.truncate(5_000_000)
    asked = config("predict", photos, {"weights": "large/model.onnx", "size": 64})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LD_DEBUG", "files")
        patch.setenv("LD_DEBUG_OUTPUT", "loaded")
        ours = fovea.run(asked)
    loaded = "".join(file.read_text() for file in Path().glob("loaded.*"))
    for name in ("libopenvino_onnx_frontend", "libopenvino_intel_cpu_plugin"):
        assert re.search(rf"calling init: {ENGINE}/\S*{name}", loaded)
    expected = natively(asked | {"model": {"weights": QUICKSTART / "classifier", "size": 64}})
    assert logits(ours) == pytest.approx(logits(expected), abs=1e-4)
