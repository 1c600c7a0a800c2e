"""Fits the model `gradability`, and writes ../weights.hpp.

    python fit.py DEEPDRID FIVES EVERYDAY

DEEPDRID holds the training part of DeepDRiD (Liu et al., Patterns 3(6):100512, 2022; CC BY-SA 4.0) as images/ and
labels.csv, with the columns image, patient and quality. Patients whose number divides by 3 are left out, for testing.
FIVES holds the training part of FIVES (Jin et al., Scientific Data 9:475, 2022; CC BY 4.0), in any sub-folders. It has
younger eyes and other diseases, and serves only to show what an eye looks like.
EVERYDAY is the folder skimage/data of scikit-image, whose sample pictures stand for what is not an eye.
"""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

import examples
import numpy as np
import pandas as pd
from measures import Plane, measure
from PIL import Image, ImageOps
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

EVERYDAY = (
    "astronaut.png brick.png camera.png cell.png chelsea.png clock_motion.png coffee.png coins.png grass.png "
    "gravel.png hubble_deep_field.jpg ihc.png moon.png motorcycle_left.png page.png rocket.jpg text.png"
)

# Each rule is a reason and the measures that it may use. A sign fixes the direction in which a measure counts, so that
# no accident of one camera can make a darker or softer photograph look better.
APPEARANCE = (
    "light red_over_green green_over_blue colour_spread bright_spot vessels vessel_spread fine_over_middle "
    "middle_over_coarse fine_lines middle_lines dark_over_bright green_texture red_texture red_over_green_texture"
)
RULES = [
    *[("no eye", APPEARANCE)] * 4,
    ("off centre", "+offset"),
    ("dark", "-light +dim_share"),
    ("dark", "+shadow +dark_centre +dim_share -vessels"),
    ("glare", "+bright_share +bright_rim +pale_rim -vessels"),
    ("blurred", "-vessels -fine_over_middle -middle_over_coarse"),
    ("blurred", "-dark_over_bright -fine_lines -middle_lines -middle_over_coarse"),
]
# These learn from the graders. The others tell vessels from noise and from scenes, which varies more between cameras
# than between grades, so they are only kept well clear of every real photograph.
GRADED = [4, 5, 6, 7, 8]
UNGRADED = [0, 1, 2, 3, 9]
FAULTS = ["off centre", "dark", "glare", "blurred"]

# Faults of a file, of which no camera's photographs give examples. These rules are set by hand, between the measures
# of real photographs and those of spoiled copies.
WRONG_COLOURS = [
    ("wrong colours", -3.0, {"red_over_green": -30.0}),
    ("wrong colours", -4.0, {"green_over_blue": -20.0}),
]
BLOCKY = [
    ("blocky", -4.5, {"dark_over_bright": -12.0, "upright": 40.0, "flat_share": 20.0}),
    ("blocky", -10.0, {"flat_share": 30.0}),
]
UNFITTED = ["upright", "flat_share"]

# DeepDRiD's graders reject half of all photographs. Their threshold lies this far below the model's, in log odds.
STRICTNESS = 2.0


@dataclass
class Term:
    """A part of the loss: for these examples, these rules together should give `rejected`."""

    examples: pd.DataFrame
    rules: list[int]
    rejected: Plane | int
    shift: float
    weight: float


def rules_of(reason: str) -> list[int]:
    return [place for place, rule in enumerate(RULES) if rule[0] == reason]


def read_fitted(path: Path) -> examples.Picture:
    """Crops to the lit disc and pads to a square, much as the fit `fundus` does."""
    image = Image.open(path).convert("RGB")
    lit = np.asarray(image).max(axis=2) > 18
    rows, columns = (np.flatnonzero(count > count.max() / 20) for count in (lit.sum(axis=1), lit.sum(axis=0)))
    disc = image.crop((columns[0], rows[0], columns[-1] + 1, rows[-1] + 1))
    return examples.to_picture(ImageOps.pad(disc, (max(disc.size), max(disc.size))))


def gather(deepdrid: Path, fives: Path, everyday: Path) -> list[Term]:
    random = np.random.default_rng(0)
    labels = pd.read_csv(deepdrid / "labels.csv").query("patient % 3 != 0")
    rejected = 1 - labels["quality"].to_numpy()
    eyes = [read_fitted(deepdrid / "images" / name) for name in labels["image"]]
    pictures = [Image.open(everyday / name).convert("RGB") for name in EVERYDAY.split()]

    taken = pd.DataFrame(measure(eye) for eye in eyes)
    varied = pd.DataFrame(measure(examples.from_another_camera(eye, random)) for eye in eyes)
    others = pd.DataFrame(measure(examples.no_eye(pictures, random)) for _ in range(1200))
    terms = [
        Term(taken, GRADED, rejected, STRICTNESS, 1),
        Term(varied, GRADED, rejected, STRICTNESS, 0.7),
        Term(pd.concat([taken, varied]), UNGRADED, 0, 3, 2),
        Term(others, rules_of("no eye"), 1, -1, 2),
    ]
    for fault in FAULTS:
        chosen = (
            examples.from_another_camera(eyes[i], random) for i in random.choice(np.flatnonzero(1 - rejected), 80)
        )
        spoiled = pd.DataFrame(measure(examples.spoiled(eye, fault, random)) for eye in chosen)
        terms.append(Term(spoiled, rules_of(fault), 1, -1, 0.3))
        # Every fault hides vessels, so "blurred" may hold as well.
        rivals = [other for other in ["no eye", *FAULTS] if other not in (fault, "blurred")]
        terms += [Term(spoiled, rules_of(other), 0, 0, 0.03) for other in rivals]
    marked = pd.DataFrame(measure(examples.with_bright_marks(eye, random)) for eye in eyes[::3])
    further = pd.DataFrame(measure(read_fitted(path)) for path in sorted(fives.rglob("*.[jp]*g")))
    # Our copy of FIVES has had some of its hues turned to magenta or green.
    further = further.query("0.1 < red_over_green < 1.1")
    return [*terms, Term(marked, UNGRADED, 0, 3, 0.5), Term(further, rules_of("no eye"), 0, 3, 1)]


def fit(terms: list[Term]) -> Plane:
    """For each rule, a weight for each measure and then a constant."""
    names = list(terms[0].examples)
    eyes = pd.concat(term.examples for term in terms if term.rules != rules_of("no eye"))
    centre, scale = eyes.mean().to_numpy(), eyes.std().to_numpy()
    inputs = [np.c_[(term.examples.to_numpy() - centre) / scale, np.ones(len(term.examples))] for term in terms]
    shape = (len(RULES), len(names) + 1)
    low, high = np.zeros(shape), np.zeros(shape)
    low[:, -1], high[:, -1] = -np.inf, np.inf
    for rule, (_, used) in enumerate(RULES):
        for name in used.split():
            place = rule, names.index(name.lstrip("+-"))
            low[place], high[place] = 0 if name[0] == "+" else -np.inf, 0 if name[0] == "-" else np.inf

    def loss(flat: Plane) -> tuple[float, Plane]:
        weights = flat.reshape(shape)
        gradient = 1e-3 * weights * (np.arange(shape[1]) < len(names))
        total = (gradient * weights).sum() / 2
        for term, x in zip(terms, inputs, strict=True):
            scores = x @ weights[term.rules].T
            odds = logsumexp(scores, axis=1) + term.shift
            total += term.weight * np.mean(np.logaddexp(0, odds) - term.rejected * odds)
            error = (expit(odds) - term.rejected)[:, None] * softmax(scores, axis=1)
            gradient[term.rules] += term.weight * error.T @ x / len(x)
        return total, gradient.ravel()

    start = np.random.default_rng(0).normal(0, 0.1, shape)
    start[:, -1] = -4
    found = minimize(loss, start.ravel(), jac=True, bounds=np.c_[low.ravel(), high.ravel()], options={"maxiter": 600})
    weights = found.x.reshape(shape)
    slopes = weights[:, :-1] / scale
    return np.asarray(np.c_[slopes, weights[:, -1] - slopes @ centre])


def header(names: list[str], weights: Plane) -> str:
    fitted = [
        (reason, row[-1], dict(zip(names, row[:-1], strict=True)))
        for (reason, _), row in zip(RULES, weights, strict=True)
    ]
    no_eye = len(rules_of("no eye"))
    rules = [*fitted[:no_eye], *WRONG_COLOURS, *fitted[no_eye:], *BLOCKY]
    lines = [
        "// Written by fitting/fit.py, which says what the weights were fitted to.",
        "#pragma once\n",
        '#include "measures.hpp"\n',
        "namespace fovea::gradability {\n",
        f"inline constexpr std::array<Rule, {len(rules)}> rules{{{{",
    ]
    for reason, constant, slopes in rules:
        used = ", ".join(f".{name} = {weight:.5g}" for name, weight in slopes.items() if weight != 0)
        lines.append(f'    {{"{reason}", {constant:.5g}, {{{used}}}}},')
    return "\n".join([*lines, "}};\n", "} // namespace fovea::gradability\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("deepdrid", type=Path)
    parser.add_argument("fives", type=Path)
    parser.add_argument("everyday", type=Path)
    arguments = parser.parse_args()
    terms = gather(arguments.deepdrid, arguments.fives, arguments.everyday)
    terms = [replace(term, examples=term.examples.drop(columns=UNFITTED)) for term in terms]
    (Path(__file__).parents[1] / "weights.hpp").write_text(header(list(terms[0].examples), fit(terms)))


if __name__ == "__main__":
    main()
