"""Random seeds that no copy repeats, so that a DataLoader's workers and epochs all differ."""

import os
from typing import Any
from weakref import WeakSet

import numpy as np


class Draws:
    """Each copy, by pickle or by fork, goes on with the next child of the seed sequence."""

    def __init__(self, sequence: np.random.SeedSequence) -> None:
        self._follow(sequence)
        _living.add(self)

    def next_seed(self) -> int:
        return int(self._random.integers(2**63))

    def __reduce__(self) -> tuple[Any, ...]:
        return Draws, (self._branch(),)

    def _follow(self, sequence: np.random.SeedSequence) -> None:
        self._sequence = sequence
        self._random = np.random.default_rng(sequence)

    def _branch(self) -> np.random.SeedSequence:
        return self._sequence.spawn(1)[0]


def _skip_branch() -> None:
    for draws in _living:
        draws._branch()


def _take_branch() -> None:
    for draws in _living:
        draws._follow(draws._branch())


_living: WeakSet[Draws] = WeakSet()
os.register_at_fork(after_in_parent=_skip_branch, after_in_child=_take_branch)
