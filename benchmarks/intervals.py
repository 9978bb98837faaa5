"""Per-child estimates and intervals on real labelling errors, each child left out in turn.

Experts' labels are the truth, and volunteers' labels of the same vocalisations play the classifier.

    python benchmarks/intervals.py DATA/data/babble-labels
"""

import argparse
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pandas as pd

from vcmnet.config.load import load_config
from vcmnet.labels import TASKS, class_of_label
from vcmnet.measures.intervals import ErrorModel, wilson
from vcmnet.measures.validation import validate

TASK = TASKS["vcm"]
DRAWS = 500


def as_clips(labels: pd.DataFrame, truth: str, classifier: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "unit": "clips",
            "audio": labels.index.astype(str),
            "recording": "",
            "child": labels["child"],
            "format": "clip",
            "supervision": "strong",
            "selected": False,
            "onset_ms": 0,
            "offset_ms": labels["duration_ms"],
            "label": labels[truth],
            "predicted": labels[classifier].map(class_of_label(TASK)),
        }
    )


def validation_of(labels: pd.DataFrame, truth: str, classifier: str) -> pd.DataFrame:
    rows = as_clips(labels, truth, classifier)
    sources = rows.drop(columns=["onset_ms", "offset_ms", "label", "predicted"])
    return validate(rows, sources, TASK, load_config().measures)


def binomial(pairs: pd.DataFrame, level: float) -> np.ndarray:
    z = NormalDist().inv_cdf((1 + level) / 2)
    return np.array(
        [(row.predicted, *wilson(row.predicted, row.effective_n, z)) for row in pairs.itertuples()]
    )


def others_errors(pairs: pd.DataFrame, level: float) -> np.ndarray:
    """Plain counting, give or take the conformal quantile of the other children's errors."""
    counted = pairs["predicted"].to_numpy()
    errors = np.abs(counted - pairs["human"].to_numpy())
    rank = round(level * len(errors))
    half = np.array([np.sort(np.delete(errors, i))[rank - 1] for i in range(len(errors))])
    return np.column_stack([counted, counted - half, counted + half]).clip(0, 1)


def cells(human: np.ndarray, estimates: np.ndarray) -> str:
    value, low, high = estimates.T
    inside = (low <= human) & (human <= high)
    held = f"{inside.sum()} of {len(human)}" if len(human) < DRAWS else f"{inside.mean():.0%}"
    return f"{np.abs(value - human).mean():.4f} | {held} | {(high - low).mean():.3f}"


def from_fewer(pairs: pd.DataFrame, children: int, level: float) -> tuple[np.ndarray, np.ndarray]:
    """Learn from a random few children, and estimate all the others."""
    values = pairs[["human", "predicted", "effective_n"]].to_numpy()
    random = np.random.default_rng(0)
    human, estimates = [], []
    for _ in range(DRAWS):
        known, new = np.split(random.permutation(values), [children])
        model = ErrorModel.fit(*known.T, level)
        human += list(new[:, 0])
        estimates += [model.estimate(counted, n) for _, counted, n in new]
    return np.array(human), np.array(estimates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="holds labels.csv: child, duration_ms, lab, crowd"
    )
    labels = pd.read_csv(parser.parse_args().folder / "labels.csv")
    level = load_config().measures.level
    ours = ["estimate", "low", "high"]
    swapped = validation_of(labels, "crowd", "lab")
    few = validation_of(labels.groupby("child").sample(60, random_state=0), "lab", "crowd")

    print(f"| Measure | Method | Mean error | Inside the {level:.0%} interval | Mean width |")
    print("|---|---|---|---|---|")
    for measure, pairs in validation_of(labels, "lab", "crowd").groupby("measure", sort=False):
        human = pairs["human"].to_numpy()
        lines = {
            "counting, binomial interval": (human, binomial(pairs, level)),
            "counting ± the other children's errors": (human, others_errors(pairs, level)),
            "**vcmnet**": (human, pairs[ours].to_numpy()),
        }
        if measure.endswith("_n"):
            lines["vcmnet, learning from 10 children"] = from_fewer(pairs, 10, level)
            for name, table in {"60 vocalisations a child": few, "roles swapped": swapped}.items():
                used = table[table["used"] & (table["measure"] == measure)]
                lines[f"vcmnet, {name}"] = (used["human"].to_numpy(), used[ours].to_numpy())
        for method, results in lines.items():
            print(f"| `{measure}` | {method} | {cells(*results)} |")


if __name__ == "__main__":
    main()
