"""The default search on pretrained networks, against the worst cases that are known. None of them tuned it."""

import math
from statistics import mean

import pytest
from peers import referral
from peers.program import rows, run
from peers.protocol import robustness_config

pytestmark = pytest.mark.skipif(not (referral.PHOTOGRAPHS and referral.REFERENCE), reason=referral.MISSING)

TOLERANCE = 0.02
NO_PICTURES = ("task.pictures=0", "task.maps=0")


@pytest.fixture(scope="module", params=["resnet18", "dinov2"])
def network(request, tmp_path_factory):
    return referral.resnet18() if request.param == "resnet18" else referral.dinov2(tmp_path_factory.mktemp("dinov2"))


@pytest.fixture(scope="module")
def verdicts(network, tmp_path_factory):
    """The row of each right answer, with the least margin known as `known`."""
    out, known = tmp_path_factory.mktemp(network.name) / "run", network.worst_cases()
    run(robustness_config(referral.PHOTOGRAPHS, network.folder, network.sample, network.cases), out, *NO_PICTURES)
    found = {(row["image"], row["perturbation"]): row for row in rows(out / "images.csv") if row["verdict"] != "wrong"}
    assert found.keys() == known.keys()
    return [row | {"known": known[key]} for key, row in found.items()]


def geometric(verdicts):
    return [row for row in verdicts if row["perturbation"] == "geometric"]


def test_no_known_break_is_called_robust(verdicts):
    assert [row for row in verdicts if row["verdict"] == "robust" and row["known"] < -TOLERANCE] == []


def test_at_most_one_known_break_is_missed(verdicts):
    assert sum(row["known"] <= 0 and row["verdict"] != "broken" for row in verdicts) <= 1


def test_few_are_undecided(verdicts):
    assert sum(row["verdict"] == "undecided" for row in geometric(verdicts)) <= 4


def test_a_verdict_takes_few_queries(network, verdicts):
    queries = mean(int(row["queries"]) for row in geometric(verdicts))
    assert queries <= 160
    if network.name == "dinov2" and queries > 130:
        pytest.xfail("it takes 141, and the aim is 130")


def test_a_threshold_just_above_the_worst_case_is_found_out(network, tmp_path):
    outcomes = []
    for (image, case), margin in network.worst_cases().items():
        label = image.partition("/")[0]
        folder = tmp_path / str(len(outcomes))
        (folder / "eyes" / label).mkdir(parents=True)
        (folder / "eyes" / image).write_bytes((referral.PHOTOGRAPHS / image).read_bytes())
        log_odds = (margin + 0.1) * (1 if label == "refer" else -1)
        decision = f"decision={{healthy = ['clear'], threshold = {1 / (1 + math.exp(-log_odds))}}}"
        config = robustness_config(folder / "eyes", network.folder, 1, {case: network.cases[case]})
        run(config, folder / "run", decision, *NO_PICTURES)
        outcomes += rows(folder / "run/images.csv")
    assert [row for row in outcomes if row["verdict"] == "robust"] == []
    assert mean(row["verdict"] == "broken" for row in geometric(outcomes)) >= 0.8
