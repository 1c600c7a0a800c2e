"""Writes the graphs in this folder: `./dev python make.py`.

Unless its name says otherwise, each gives image * parameters[0] + parameters[1].
"""

from pathlib import Path

import onnx
import onnx.parser

IMAGE = "float[1, 3, h, w]"
AFFINE = "gain, offset = Split <axis = -1> (p) scaled = Mul(x, gain) z = Add(scaled, offset)"


def write(name, image=IMAGE, parameters="float[2]", last="y = Identity(z)", result=None, body=AFFINE):
    inputs = f"{image} x, {parameters} p" if parameters else f"{image} x"
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["" : 17]>
        test ({inputs}) => ({result or f"{image} y"}) {{ {body} {last} }}""")
    onnx.save(model, Path(__file__).parent / f"{name}.onnx")


write("affine")
write("unbatched", "float[3, h, w]")
write("batched", "float[n, 3, h, w]", "float[n, 2]")
write("float64", "double[1, 3, h, w]", "double[2]")
write("fixed-size", "float[1, 3, 2, 4]")
write("nhwc", "float[1, 2, 4, 3]")
write("bytes", "uint8[1, 3, h, w]", body="z = Identity(x)")
write("root-filter", parameters=None, body="z = Sqrt(x)")
write("logarithm", last="y = Log(z)")
write("noise", last="r = RandomUniformLike(x) y = Mul(z, r)")
write("grey", last="y = ReduceMean <axes = [1]> (z)", result="float[1, 1, h, w] y")
write("two-outputs", result=f"{IMAGE} y, {IMAGE} scaled")

write("root", last="y = Sqrt(z)")

# A filter that halves the image, with its one weight in a file of another name.
halving = onnx.parser.parse_model(f"""
    <ir_version: 8, opset_import: ["" : 17]>
    test ({IMAGE} x) => ({IMAGE} y) {{ y = Mul(x, gain) }}""")
halving.graph.initializer.append(onnx.helper.make_tensor("gain", onnx.TensorProto.FLOAT, [1], b"\0\0\0\x3f", raw=True))
(Path(__file__).parent / "gain.bin").unlink(missing_ok=True)
onnx.save(
    halving, Path(__file__).parent / "external.onnx", save_as_external_data=True, location="gain.bin", size_threshold=0
)
