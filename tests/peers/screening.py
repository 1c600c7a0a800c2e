"""Prints anomalib's PatchCore's seconds to fit one folder and to score another, and its score of each file there.

It has anomalib's backbone, layers, size and nine neighbours, but keeps a hundredth of the patches, as Roth et al. also
do: choosing the usual tenth would take ten times as long.
"""

import json
import os
import sys
import time
from pathlib import Path

import torch
from anomalib.models.image.patchcore.torch_model import PatchcoreModel
from PIL import Image
from torchvision.transforms.functional import normalize, resize, to_tensor


def batches(files):
    for first in range(0, len(files), 8):
        images = torch.stack([resize(to_tensor(Image.open(file)), [256, 256]) for file in files[first : first + 8]])
        yield normalize(images, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])


torch.set_num_threads(len(os.sched_getaffinity(0)))
torch.manual_seed(0)
healthy, others = (sorted(Path(folder).iterdir()) for folder in sys.argv[1:3])
model = PatchcoreModel(["layer2", "layer3"], sys.argv[3])
with torch.no_grad():
    start = time.perf_counter()
    for batch in batches(healthy):
        model(batch)
    model.subsample_embedding(0.01)
    fitted = time.perf_counter()
    model.eval()
    scores = torch.cat([model(batch).pred_score for batch in batches(others)]).tolist()
    scores = {file.name: score for file, score in zip(others, scores, strict=True)}
    print(json.dumps({"fit": fitted - start, "score": time.perf_counter() - fitted, "scores": scores}))
