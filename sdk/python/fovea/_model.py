from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from fovea._errors import InputError
from fovea._live import Live, Table, Warn, name_of
from fovea._open_model import OpenModel
from fovea._perturbation import Perturbation
from fovea._preprocessing import Preprocessing


class Model(Live):
    """A model that stays in this process, on its own device. It stands in a config as its `model`.

    Args:
        net: a `torch.nn.Module`, or any function from a NumPy batch to a row of outputs for each image. A module also
            gives gradients and inner layers.
        classes: the names of the outputs, in order.
        size: of the input: one number, or height and width. With `preprocess` it is measured.
        mean: subtracted from the image, which is in 0..1.
        std: then divides it. Without these two, and without `preprocess`, `net` gets 0..1.
        fit: how a photograph is brought to that size.
        interpolation: the filter for that.
        resizer: the library whose resizing and cropping `net` was trained with, if not Pillow's.
        crop: resize to size / crop, then cut out the centre.
        preprocess: your own function from a whole photograph to the input of `net`, in place of the four above. It
            may take a PIL image, an RGB array of bytes, `image=` as albumentations does, or a tensor. If it adapts to
            each photograph's light, perturbations act before it.
        layout: the order of a batch's axes. By default a module gets "nchw", and a function what `preprocess` gives.
        output: what the outputs are, if not logits. A "mask" is (images, channels, height, width), at the input's size.
        output_key: their place or name, if `net` returns several things and `classes` does not tell which one decides.
        problem: "multi-label" for a sigmoid for each class, or "ordinal" for one for each grade that is reached.
        filter: perturbations without parameters, applied to every image just before `net`.
        version: text that you change whenever the model changes. It then names the model in place of its outputs for
            five trial images.
    """

    __module__ = "fovea"

    def __init__(
        self,
        net: Callable[..., Any],
        *,
        classes: Sequence[str] | None = None,
        size: int | Sequence[int] | None = None,
        mean: float | Sequence[float] | None = None,
        std: float | Sequence[float] | None = None,
        fit: Literal["stretch", "center-crop", "fundus"] | None = None,
        interpolation: Literal["bilinear", "bicubic", "nearest", "area", "lanczos"] | None = None,
        resizer: Literal["pillow", "opencv", "torch", "transformers", "transformers-4"] | None = None,
        crop: float | None = None,
        preprocess: Callable[..., Any] | None = None,
        layout: Literal["nchw", "nhwc"] | None = None,
        output: Literal["logits", "probabilities", "score", "mask"] | None = None,
        output_key: str | int | None = None,
        problem: Literal["multi-class", "multi-label", "ordinal"] | None = None,
        filter: Sequence[Mapping[str, Any] | Perturbation] | None = None,
        version: str | None = None,
    ) -> None:
        if not callable(net):
            raise InputError(
                f"fovea.Model takes a module or a function, not a {type(net).__name__}\n"
                'for a file, write "model": {"weights": PATH} in the config'
            )
        if size is None and preprocess is None:
            raise InputError("fovea.Model does not know the input's size\ngive size=, such as 224, or preprocess=")
        self.net = net
        self.preprocess = preprocess
        self.output_key = output_key
        self.version = version
        self._preprocessing: Preprocessing | None = None
        self._keys: Table = {
            "classes": None if classes is None else [str(name) for name in classes],
            "size": size,
            "mean": mean,
            "std": std,
            "fit": fit,
            "interpolation": interpolation,
            "resizer": resizer,
            "crop": crop,
            "layout": layout,
            "output": output,
            "problem": problem,
            "filter": filter,
        }

    def __repr__(self) -> str:
        keys = "".join(f", {key}={value!r}" for key, value in self._keys.items() if value is not None)
        return f"fovea.Model({name_of(self.net)}{keys})"

    @property
    def _adaptive(self) -> bool:
        return self._preprocessing is not None and self._preprocessing.adaptive

    @property
    def _makes_pixels(self) -> bool:
        return self.preprocess is not None

    def _table(self, stored: Sequence[Table] = ()) -> Table:
        # The function may have changed since the last call.
        found = None if self.preprocess is None else Preprocessing(self.preprocess, self._keys["size"])
        self._preprocessing = found
        return {"object": name_of(self.net), "preprocess": found and found.fingerprint} | self._keys

    def _open(self, table: Table, warn: Warn) -> OpenModel:
        return OpenModel(self.net, self._preprocessing, self.output_key, self.version, table, warn)
