"""Names for live objects, from what they give for fixed images."""

import hashlib
import math
import numbers
from collections.abc import Iterator, Mapping
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np

from fovea._live import Array, to_array

# Bits kept of the greatest value: for float32, and for 16-bit floats and what a GPU makes of float32.
FINE, COARSE = 11, 6


def fingerprint(*arrays: Array) -> str:
    """A digest of every value, to three digits."""
    digest = hashlib.sha256()
    for array in arrays:
        fractions, exponents = np.frexp(array.astype(np.float32))
        digest.update(np.ldexp(np.round(fractions * 1024), exponents).tobytes())
    return digest.hexdigest()


def signature(results: Array, bits: int = FINE) -> str:
    """One random projection of each result, as "E:N,N,...": multiples of 2^E.

    Unlike digests, two of these can be compared within rounding: by `agree`, and by io/weights_hash.hpp in the engine.
    """
    rows = np.nan_to_num(results.reshape(len(results), -1).astype(float), posinf=0, neginf=0)
    projected = (rows * np.random.RandomState(0).standard_normal(rows.shape)).sum(axis=1) / math.sqrt(rows.shape[1])
    # The factor keeps a greatest value of exactly 1 or 2 away from where the exponent changes.
    exponent = math.frexp(0.9 * np.abs(rows).max())[1] - bits
    return f"{exponent}:" + ",".join(str(round(math.ldexp(value, -exponent))) for value in projected)


def agree(first: str, second: str) -> bool:
    """Whether two signatures differ by no more than their last digit. Any other text must be equal."""
    if ":" not in first or ":" not in second:
        return first == second
    (step, values), (other_step, other_values) = _parse(first), _parse(second)
    return values.shape == other_values.shape and bool(np.abs(values - other_values).max() <= max(step, other_step))


def _parse(text: str) -> tuple[float, Array]:
    exponent, counts = text.split(":")
    step = 2.0 ** int(exponent)
    return step, step * np.array(counts.split(","), float)


def digest_of_contents(function: object) -> str:
    """For a function that cannot be tried: a digest of its code, and of the numbers and arrays within its reach."""
    return hashlib.sha256(b"\0".join(_contents(function, depth=4))).hexdigest()


def _contents(value: object, depth: int) -> Iterator[bytes]:
    if isinstance(value, numbers.Number | str):
        yield str(value).encode()
    elif isinstance(value, np.ndarray) or (hasattr(value, "detach") and not callable(value)):
        yield to_array(value).tobytes()
    elif isinstance(value, CodeType):
        yield value.co_code
    for part in _parts_of(value) if depth > 0 else ():
        yield from _contents(part, depth - 1)


def _parts_of(value: object) -> list[object]:
    """Lists are left out, since functions keep logs in them."""
    match value:
        case FunctionType():
            named = [value.__globals__.get(name) for name in value.__code__.co_names]
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            return [value.__code__, value.__defaults__, value.__kwdefaults__, *cells, *named]
        case CodeType():
            return [*value.co_consts, *value.co_names]
        case MethodType():
            return [value.__func__, value.__self__]
        case partial():
            return [value.func, *value.args, *value.keywords.values()]
        case tuple():
            return list(value)
        case Mapping():
            return list(value.values())
        case ModuleType() | type():
            return []
    methods = [getattr(type(value), "forward", None) or type(value).__call__] if callable(value) else []
    return [*methods, *getattr(value, "__dict__", {}).values()]
