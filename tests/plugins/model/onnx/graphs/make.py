"""Writes the graphs in this folder: `./dev python make.py`.

Each takes the mean of R, G and B over the image, and multiplies it by WEIGHTS.
"""

import os
from pathlib import Path

import numpy as np
import onnx
import onnx.parser

os.chdir(Path(__file__).parent)
WEIGHTS = np.array([[1, 0], [2, -1], [0, 4]])


def write(name, image, result, last="y = Identity(z)", axes="2, 3", weights=WEIGHTS, more="", first="", **saving):
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : 17]>
        test ({image} x{more}) => ({result}) {{
            {first} mean = ReduceMean <axes = [{axes}], keepdims = 0> ({"floats" if first else "x"})
            z = MatMul(mean, weights)
            {last}
        }}""")
    precision = np.float16 if image.startswith("float16") else np.float32
    model.graph.initializer.append(onnx.numpy_helper.from_array(weights.astype(precision), "weights"))
    if "location" in saving:
        Path(saving["location"]).unlink(missing_ok=True)
    onnx.save(model, f"{name}.onnx", **saving)


write("plain", "float[n, 3, 4, 6]", "float[n, 2] y")
write("free-size", "float[n, 3, h, w]", "float[n, 2] y")
write("free-axes", "float[n, a, b, c]", "float[n, 2] y", axes="1, 2")
write("fixed-batch", "float[2, 3, 4, 6]", "float[2, 2] y")
write("nhwc", "float[n, 4, 6, 3]", "float[n, 2] y", axes="1, 2")
write("float16", "float16[n, 3, 4, 6]", "float16[n, 2] y")
write("traced", "float[n, 3, 4, 6]", "float[1, 2] y", "s = Constant <value_ints = [1, 2]> () y = Reshape(z, s)")
write("squeezed", "float[1, 3, 4, 6]", "float[2] y", "y = Squeeze(z)")
write("several", "float[n, 3, 4, 6]", "float[n, 3, 4, 6] map, float[n, 2] y", "map = Relu(x) y = Identity(z)")
write("softmax", "float[n, 3, 4, 6]", "float[n, 2] y", "y = Softmax(z)")
write("batch-mean", "float[n, 3, 4, 6]", "float[n, 2] y", "m = ReduceMean <axes = [0]> (z) y = Sub(z, m)")
write("single", "float[n, 3, 4, 6]", "float[n] y", weights=WEIGHTS[:, 0])
write("grey", "float[n, 1, 4, 6]", "float[n, 2] y", weights=WEIGHTS[:1])
write("two-inputs", "float[n, 3, 4, 6]", "float[n, 2] y", "y = Add(z, age)", more=", float[n, 1] age")
external = {"save_as_external_data": True, "location": "external.onnx.data", "size_threshold": 0}
write("external", "float[n, 3, 4, 6]", "float[n, 2] y", **external)
write("named-data", "float[n, 3, 4, 6]", "float[n, 2] y", **external | {"location": "tensors.bin"})
write("sigmoid", "float[n, 3, 4, 6]", "float[n, 2] y", "y = Sigmoid(z)")
write("single-sigmoid", "float[n, 3, 4, 6]", "float[n] y", "y = Sigmoid(z)", weights=WEIGHTS[:, 0])
write("bytes", "uint8[n, 3, 4, 6]", "float[n, 2] y", first="floats = Cast <to = 1> (x)")


def in_steps(operator):
    """Its result, rounded down to a multiple of 1/255."""
    return f"p = {operator}(z) k = Constant <value_float = 255.0> () a = Mul(p, k) b = Floor(a) y = Div(b, k)"


write("softmax-8-bits", "float[n, 3, 4, 6]", "float[n, 2] y", in_steps("Softmax"))
write("sigmoid-8-bits", "float[n, 3, 4, 6]", "float[n, 2] y", in_steps("Sigmoid"))
write("log-softmax", "float[n, 3, 4, 6]", "float[n, 2] y", "y = LogSoftmax(z)")
hundredfold = "p = Softmax(z) k = Constant <value_float = 100.0> () y = Mul(p, k)"
write("percent", "float[n, 3, 4, 6]", "float[n, 2] y", hundredfold)
write("mask", "float[n, 3, 4, 6]", "float[n, 3, 4, 6] y", "y = Identity(x)")
write("mask-nhwc", "float[n, 4, 6, 3]", "float[n, 4, 6, 3] y", "y = Identity(x)", axes="1, 2")
