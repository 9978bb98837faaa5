"""What a split lacks or shares, in words that say what to do about it."""

from collections.abc import Sequence

import pandas as pd

from vcmnet.errors import InputError

_SPLIT = ("train", "dev", "test")


def shares_children(partitions: pd.DataFrame) -> bool:
    """Whether a child is in more than one of train, dev and test."""
    placed = partitions.loc[partitions["partition"].isin(_SPLIT), ["child", "partition"]]
    return bool(placed.drop_duplicates()["child"].duplicated().any())


def missing_classes(
    partitions: pd.DataFrame, classes: Sequence[str], among: Sequence[str] = _SPLIT
) -> list[str]:
    """An explanation for each class that one of these partitions lacks."""
    present = {
        part: set(partitions["target"][partitions["partition"] == part].unique()) for part in among
    }
    lacking = {name: [part for part in among if name not in present[part]] for name in classes}
    return [_explain(partitions, name, parts) for name, parts in lacking.items() if parts]


def require_trainable(
    partitions: pd.DataFrame, classes: Sequence[str], where: str = "", with_dev: bool = True
) -> None:
    """Training needs every class in train, and something in dev to stop and choose by."""
    problems = missing_classes(partitions, classes, ["train"])
    if with_dev and not problems and not (partitions["partition"] == "dev").any():
        children = partitions["child"][partitions["partition"] == "train"].nunique()
        problems.append(
            f"Nothing is left for dev: training needs all there is, from {_children(children)}. "
            "Label more children. For a model of these children only, `split: {by: random}` "
            "divides their vocalisations."
        )
    if problems:
        raise InputError(*(where + problem for problem in problems))


def _explain(partitions: pd.DataFrame, name: str, parts: list[str]) -> str:
    strong = partitions[partitions["supervision"] == "strong"]
    used = strong[(strong["target"] == name) & (strong["partition"] != "")]
    if used.empty:
        found = ", ".join(sorted(set(strong["label"].unique()) - {""})[:20]) or "none"
        return (
            f"The class {name} has no usable vocalisation with a human label (labels found: "
            f"{found}). Label some, or set `task` to classes that the corpus has."
        )
    remedy = "Label it in more children, or merge it with another class in `task`"
    if (used["imposed"] != "").any():
        remedy += ", or change the table's `partition` column"
    return (
        f"The class {name} has no vocalisation in {' or '.join(parts)}: it has {len(used)} in "
        f"all, from {_children(used['child'].nunique())}. {remedy}."
    )


def _children(count: int) -> str:
    return "1 child" if count == 1 else f"{count} children"
