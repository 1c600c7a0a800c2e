"""One PyTorch module on each runtime that people use on a processor, set up for the most images a second."""

import os
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import torch

sys.modules["openvino_telemetry"] = None  # OpenVINO then reports to nobody
import openvino  # noqa: E402

THREADS = len(os.sched_getaffinity(0))
SHAPE = (1, 3, 224, 224)


class Logits(torch.nn.Module):
    """A model of timm or of Transformers, as a function from a tensor to a tensor."""

    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, images):
        outputs = self.model(images)
        return getattr(outputs, "logits", outputs)


def export(module, file):
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(Logits(module).eval(), torch.rand(SHAPE), file, input_names=["images"], dynamo=False)
    return file


def image_by_image(function):
    """Each thread takes whole images, which beats sharing each layer on all of these runtimes."""
    pool = ThreadPoolExecutor(THREADS)
    return lambda batch: np.concatenate(list(pool.map(function, np.split(batch, len(batch)))))


def in_pytorch(module):
    torch.set_num_threads(THREADS)
    module = Logits(module).eval().to(memory_format=torch.channels_last)

    @torch.inference_mode()
    def run(batch):
        parts = torch.from_numpy(batch).split(4)
        return torch.cat([module(part.contiguous(memory_format=torch.channels_last)) for part in parts]).numpy()

    return run


def in_onnx_runtime(file):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options)
    return image_by_image(lambda image: session.run(None, {"images": image})[0])


def in_openvino(file, precision):
    settings = {"INFERENCE_PRECISION_HINT": precision, "INFERENCE_NUM_THREADS": THREADS, "NUM_STREAMS": THREADS}
    compiled, own = openvino.Core().compile_model(file, "CPU", settings), threading.local()

    def run(image):
        if not hasattr(own, "request"):
            own.request = compiled.create_infer_request()
        return own.request.infer(image)[0]

    return image_by_image(run)


def runtimes(module, file):
    """By name, functions from a batch of normalised images to the logits. `file` is the module's export."""
    found = {
        "PyTorch": in_pytorch(module),
        "ONNX Runtime": in_onnx_runtime(file),
        "OpenVINO": in_openvino(file, "f32"),
    }
    if "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        found["OpenVINO, bfloat16"] = in_openvino(file, "bf16")
    return found


def images_a_second(runtime, batch):
    runtime(batch[:THREADS])
    start = time.perf_counter()
    runtime(batch)
    return len(batch) / (time.perf_counter() - start)


def processor():
    return f"{openvino.Core().get_property('CPU', 'FULL_DEVICE_NAME').strip()}, {THREADS} threads"
