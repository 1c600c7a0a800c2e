"""Each image processor that Transformers gives a classifier, against the library's own pixels."""

import json

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from peers import program
from PIL import Image

EDGE, OBLONG = {"shortest_edge": 77}, {"height": 60, "width": 90}
CUT = {"do_center_crop": True, "crop_size": {"height": 70, "width": 70}}
FAMILIES = (
    "Beit Bit Blip ChineseCLIP CLIP ConvNext DeiT DINOv3ViT EfficientNet Levit MobileNetV1 MobileNetV2 PoolFormer Pvt "
    "RTDetr Segformer Siglip ViT"
)
CASES = [
    *[(family, {}) for family in FAMILIES.split()],
    ("Beit", CUT | {"size": {"height": 81, "width": 81}}),
    ("ConvNext", {"size": EDGE, "crop_pct": 0.95}),
    ("EfficientNet", CUT | {"size": {"height": 81, "width": 81}, "rescale_offset": True}),
    ("Levit", CUT | {"size": EDGE}),
    ("Levit", CUT | {"size": {"height": 81, "width": 81}}),
    ("MobileViT", CUT | {"size": EDGE, "do_flip_channel_order": False}),
    ("Perceiver", {"do_center_crop": False}),
    ("PoolFormer", CUT | {"size": {"height": 70, "width": 70}, "crop_pct": 0.8}),
    ("PoolFormer", {"size": OBLONG, "crop_size": OBLONG}),
    ("ViT", CUT | {"size": EDGE}),
]


def predict(folder, processor):
    """Fovea's outputs and the library's, for a network that gives the means of 6 by 6 parts of each channel."""
    (folder / "images").mkdir()
    with Image.open(program.ROOT / "configs/quickstart/images/normal/retina.jpg") as photograph:
        images = [photograph.resize(size) for size in [(403, 270), (261, 333)]]
    for index, image in enumerate(images):
        image.save(folder / f"images/{index}.png")
    processor.save_pretrained(folder / "model")
    (folder / "model/config.json").write_text(json.dumps({"transformers_version": transformers.__version__}))
    pixels = processor(images, return_tensors="pt").pixel_values
    net = torch.nn.Sequential(torch.nn.AvgPool2d([side // 6 for side in pixels.shape[2:]]), torch.nn.Flatten())
    torch.onnx.export(net, pixels[:1], folder / "model/model.onnx", dynamo=False)
    config = 'task.type = "predict"\ndata.path = "images"\nmodel = { weights = "model", output = "logits" }'
    program.run(config, folder / "run")
    return pd.read_csv(folder / "run/images.csv").filter(regex="^logit_").to_numpy(), net(pixels).numpy()


@pytest.mark.parametrize(("family", "keys"), CASES)
def test_the_model_gets_the_librarys_pixels(tmp_path, family, keys):
    found, expected = predict(tmp_path, getattr(transformers, family + "ImageProcessor")(**keys))
    # DINOv3's alone does not round to 8 bits.
    assert np.abs(found - expected).max() < (5e-3 if family == "DINOv3ViT" else 2e-4)
