"""Where the errors fall: between which classes, and for which children."""

import re

import numpy as np
import pandas as pd

from vcmnet.report.blocks import Block, Figure, Section, Table, count, percent, spoken
from vcmnet.report.drawing import COLOURS, GREY, panels, short, to_svg
from vcmnet.report.groups import group_columns, groups_of, heading
from vcmnet.report.run import EVALUATION_NAMES, Run

_OWN_CLASSES = (
    "UAR here is over the classes that occur in the row, so rows with few vocalisations vary much."
)


def mistakes_section(run: Run) -> Section:
    blocks: list[Block] = []
    if run.models:
        blocks = [
            f"Everything here is from the {EVALUATION_NAMES[run.main_evaluation]}.",
            _confusions(run),
            _per_class(run),
        ]
        by_child = scores_by(run, "child")
        blocks += [_children_figure(run, by_child), _breakdown(by_child, "child", "child")]
        for number, column in enumerate(group_columns(run.sources)):
            if len(table := scores_by(run, column)):
                # A user's column name may be unfit for a file's.
                name = heading(column) if heading(column) in ("age", "corpus") else f"group{number}"
                blocks.append(_breakdown(table, heading(column), name))
    return Section("mistakes", "Where it goes wrong", blocks)


def scores_by(run: Run, column: str) -> pd.DataFrame:
    rows = []
    for strategy, (_, predictions) in run.evaluations[run.main_evaluation].items():
        labelled = predictions[predictions["target"] != ""]
        repeats = labelled["repeat"].nunique() if "repeat" in labelled else 1
        for group, part in labelled.groupby(groups_of(labelled, column), observed=True):
            right = part["target"] == part["predicted"]
            recalls = right.groupby(part["target"]).mean()
            rows.append(
                {
                    "group": group,
                    "strategy": strategy,
                    "children": part["child"].nunique(),
                    "n": round(len(part) / repeats),
                    "classes": len(recalls),
                    "uar": recalls.mean(),
                    "war": right.mean(),
                }
            )
    return pd.DataFrame(rows)


def _breakdown(data: pd.DataFrame, by: str, name: str) -> Table:
    groups = data.drop_duplicates("group").set_index("group")
    sizes = {"children": "Children", "n": "Vocalisations", "classes": "Classes"}
    if name == "child":
        del sizes["children"]
    shown = groups[list(sizes)].map(count).rename(columns=sizes)
    for strategy, rows in data.groupby("strategy", sort=False):
        shown[f"UAR %|{strategy}"] = rows.set_index("group")["uar"].map(percent)
    if name != "child" and len(shown) < len(shown.columns):
        # The longer side goes down the page, so that no strategy is scrolled out of sight.
        shown.columns = [re.sub(r"(.*)\|(.*)", r"\2, \1", column) for column in shown]
        shown = shown.T.rename(columns=str)
    shown = shown.rename_axis(by.capitalize()).reset_index(allow_duplicates=True)
    title = f"Scores by {by}"
    return Table(f"scores_by_{name}", title, _OWN_CLASSES, data, shown, folded=name == "child")


def _children_figure(run: Run, data: pd.DataFrame) -> Figure:
    canvas, (axis,) = panels(1, 0.7 + 0.3 * len(run.models), columns=1)
    for row, (_, scores) in enumerate(data.groupby("strategy", sort=False)["uar"]):
        spread = row + np.linspace(-0.2, 0.2, len(scores))
        axis.plot(100 * scores, spread, "o", color=COLOURS[0], alpha=0.5, mew=0, clip_on=False)
        axis.vlines(100 * scores.median(), row - 0.35, row + 0.35, "black")
    axis.set_yticks(range(len(run.models)), data["strategy"].unique())
    axis.set(xlim=(0, 100), ylim=(len(run.models) - 0.4, -0.6), xlabel="UAR (%)")
    axis.grid(axis="x")
    caption = "A dot is a child, scored on the classes that child has. The bar is the median."
    return Figure("scores_by_child", "Each child's UAR", caption, to_svg(canvas, run.synthetic))


def _confusions(run: Run) -> Figure:
    evaluations = run.evaluations[run.main_evaluation]
    names = [short(spoken(name)) for name in run.classes]
    places = range(len(names))
    canvas, axes = panels(len(evaluations), 2.7, columns=3 if len(names) <= 5 else 2)
    cells = []
    for axis, (strategy, (scores, _)) in zip(axes, evaluations.items(), strict=True):
        counts = np.array(scores["confusion"], dtype=float)
        shares = counts / counts.sum(axis=1, keepdims=True)
        axis.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
        for (true, predicted), share in np.ndenumerate(shares):
            ink = "white" if share > 0.55 else "black" if share >= 0.005 else GREY
            axis.text(predicted, true, f"{100 * share:.0f}", ha="center", va="center", color=ink)
            pair = run.classes[true], run.classes[predicted]
            cells.append((strategy, *pair, counts[true, predicted], share))
        axis.set_xticks(places, names, rotation=30, ha="right", rotation_mode="anchor")
        axis.set_yticks(places, names)
        axis.tick_params(length=0)
        axis.spines[:].set_visible(False)
        axis.set_title(strategy)
    canvas.supxlabel("Predicted class", fontsize=9)
    canvas.supylabel("Human label", fontsize=9)
    return Figure(
        "confusion",
        "Confusion matrices",
        "Each row shows what one class was taken for, in percent. The diagonal is right.",
        to_svg(canvas, run.synthetic),
        pd.DataFrame(cells, columns=["strategy", "human", "predicted", "n", "share"]),
    )


def _per_class(run: Run) -> Table:
    data = pd.DataFrame(
        {"strategy": strategy, "class": name, **figures}
        for strategy, (scores, _) in run.evaluations[run.main_evaluation].items()
        for name, figures in scores["per_class"].items()
    )
    shown = pd.DataFrame({"Strategy": data["strategy"].unique()})
    for name, rows in data.groupby("class", sort=False):
        for figure in ("recall", "precision"):
            title = f"{spoken(name)} ({count(rows['n'].iloc[0])})|{figure}"
            shown[title] = rows[figure].map(percent).to_numpy()
    caption = (
        "Recall is the percentage of a class that is found. Precision is the percentage of the "
        "predictions of that class that are right. The number of vocalisations is in brackets."
    )
    return Table("scores_by_class", "Scores by class", caption, data, shown)
