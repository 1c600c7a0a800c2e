"""Prints the seconds that anomalib's PatchCore takes to fit one folder, and to score an image of another."""

import json
import os
import sys
import time
from pathlib import Path

import torch
from anomalib.models.image.patchcore.torch_model import PatchcoreModel
from peers.protocol import read_image
from torchvision.transforms.functional import normalize


def batches(folder):
    images = torch.stack([read_image(file) for file in sorted(Path(folder).glob("*.png"))])
    images = normalize(images, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    return images.contiguous(memory_format=torch.channels_last).split(16)


torch.set_num_threads(len(os.sched_getaffinity(0)))
healthy, others = batches(sys.argv[1]), batches(sys.argv[2])
model = PatchcoreModel(["layer2", "layer3"], "resnet18.a1_in1k", num_neighbors=1).to(memory_format=torch.channels_last)
with torch.no_grad():
    model.feature_extractor(healthy[0])
    start = time.perf_counter()
    for batch in healthy:
        model(batch)
    model.subsample_embedding(0.1)
    fitted = time.perf_counter()

    # Fovea's side makes no map either.
    model.eval().anomaly_map_generator.forward = lambda *_: None
    for batch in others:
        model(batch)
    print(json.dumps({"fit": fitted - start, "score": (time.perf_counter() - fitted) / sum(map(len, others))}))
