"""DIRECT-LSR as the paper describes it, in NumPy: the benchmark's stand-in for the authors' own script."""

import numpy as np


class Direct:
    """Cells of the unit cube, each with its centre, its value, and how often each side has been trisected."""

    def __init__(self, function, dimensions, max_depth=6):
        self.function = function
        self.max_depth = max_depth
        self.centres = np.full((1, dimensions), 0.5)
        self.cuts = np.zeros((1, dimensions), dtype=int)
        self.values = function(self.centres)
        self.slope = 0.0

    def sizes(self):
        return np.linalg.norm(3.0**-self.cuts, axis=1) / 2

    def bound(self):
        return (self.values - self.slope * self.sizes()).min()

    def promising(self):
        """The lowest cell of each size that lies on the lower right hull and could improve on the best."""
        levels = np.where(self.cuts.min(axis=1) < self.max_depth, self.cuts.sum(axis=1), -1)
        order = np.lexsort((self.values, levels))
        cells = order[np.unique(levels[order], return_index=True)[1]]
        cells = cells[levels[cells] >= 0]
        sizes, values, best = self.sizes()[cells], self.values[cells], self.values.min()
        chosen = []
        for i, cell in enumerate(cells):
            steepest = ((values[:i] - values[i]) / (sizes[:i] - sizes[i])).min(initial=np.inf)
            flattest = ((values[i] - values[i + 1 :]) / (sizes[i] - sizes[i + 1 :])).max(initial=0)
            if flattest <= steepest and values[i] - steepest * sizes[i] <= best - 1e-4 * abs(best):
                chosen.append(cell)
        return chosen

    def step(self):
        """One round, evaluated as one batch. False if no cell is left to divide."""
        plans = []
        for cell in self.promising():
            axes = np.flatnonzero(self.cuts[cell] == self.cuts[cell].min())
            offsets = np.eye(self.cuts.shape[1])[axes] * 3.0 ** -(self.cuts[cell].min() + 1)
            plans.append((cell, axes, self.centres[cell] + np.concatenate([offsets, -offsets])))
        if not plans:
            return False
        points = np.concatenate([plan[2] for plan in plans])
        values = self.function(points)
        cuts, start = [], 0
        for cell, axes, _ in plans:
            cuts.append(self.divide(cell, axes, values[start : start + 2 * len(axes)].reshape(2, -1)))
            start += 2 * len(axes)
        self.centres = np.concatenate([self.centres, points])
        self.values = np.concatenate([self.values, values])
        self.cuts = np.concatenate([self.cuts, *cuts])
        return True

    def divide(self, cell, axes, values):
        # On this symmetric design, the least-squares plane has the central differences as its gradient.
        step = 3.0 ** -(self.cuts[cell].min() + 1)
        self.slope = max(self.slope, np.linalg.norm((values[0] - values[1]) / (2 * step)))
        cuts = np.empty((2, len(axes), self.cuts.shape[1]), dtype=int)
        for place in np.argsort(values.min(axis=0)):
            self.cuts[cell, axes[place]] += 1
            cuts[:, place] = self.cuts[cell]
        return cuts.reshape(-1, self.cuts.shape[1])
