"""How the models got there: learning curves, and the settings that were tried."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from vcmnet.report.blocks import Block, Figure, Section, Table, percent, spoken
from vcmnet.report.drawing import COLOURS, GREY, panels, to_svg
from vcmnet.report.run import Run

_CURVES = {
    "dev_uar": ("Development UAR", COLOURS[0]),
    "domain_accuracy": ("Domain classifier's accuracy", COLOURS[1]),
}
Trials = list[dict[str, Any]]


def training_section(run: Run) -> Section:
    histories = {name: model["history"] for name, model in run.models.items() if model["history"]}
    searches = {name: m["search"] for name, m in run.models.items() if len(m["search"]) > 1}
    blocks: list[Block] = [_curves(run, histories)] if histories else []
    if searches:
        blocks += [_sweeps(run, searches), _trials(searches)]
    return Section("training", "Training", blocks)


def _curves(run: Run, histories: dict[str, Trials]) -> Figure:
    canvas, axes = panels(len(histories), 2.1)
    tables = {name: pd.DataFrame(history) for name, history in histories.items()}
    lines = {}
    for axis, (name, table) in zip(axes, tables.items(), strict=True):
        for column, (label, colour) in _CURVES.items():
            if column in table:
                (lines[label],) = axis.plot(
                    table["epoch"], 100 * table[column], ".-", color=colour, clip_on=False
                )
        axis.set(title=name, xlabel="Epoch", ylabel="%", ylim=(0, 100))
        axis.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axis.grid(axis="y")
    canvas.legend(lines.values(), lines, loc="outside lower center", ncols=min(len(axes), 2))
    caption = "An epoch is one round of training, after which the model is scored."
    if len(lines) > 1:
        caption += (
            " The domain classifier guesses whether a vocalisation has a human or a weak label. "
            "Adversarial training works against it, and succeeds where it falls to 50%."
        )
    data = pd.concat(tables, names=["strategy"]).reset_index("strategy")
    svg = to_svg(canvas, run.synthetic)
    return Figure("learning_curves", "Learning curves", caption, svg, data)


def _sweeps(run: Run, searches: dict[str, Trials]) -> Figure:
    """A grid of one or two settings is one panel of lines. Other searches get one per setting."""
    views: list[tuple[str, str, str | None]] = []
    for name, trials in searches.items():
        varied = [key for key in trials[0]["point"] if len(_levels(trials, key)) > 1]
        if len(varied) == 2:
            views.append((name, varied[0], varied[1]))
        else:
            views += [(name, key, None) for key in varied or trials[0]["point"]]
    canvas, axes = panels(len(views), 2.3)
    for axis, (name, across, by) in zip(axes, views, strict=True):
        _draw_sweep(axis, searches[name], across, by)
        axis.set(title=name, xlabel=spoken(across), ylabel="Development UAR (%)")
    caption = (
        "Each dot is a model trained with other settings, as in the 2018 paper's Figure 2. The "
        "ring marks the one that was kept. The test set plays no part in that choice."
    )
    return Figure("sweeps", "Settings tried", caption, to_svg(canvas, run.synthetic))


def _draw_sweep(axis: Axes, trials: Trials, across: str, by: str | None) -> None:
    levels = _levels(trials, across)

    def place(trial: dict[str, Any]) -> tuple[int, float]:
        return levels.index(trial["point"][across]), 100 * trial["dev_uar"]

    for level in _levels(trials, by) if by else [None]:
        points = sorted(place(t) for t in trials if not by or t["point"][by] == level)
        is_line = len(dict(points)) == len(points)
        axis.plot(*zip(*points, strict=True), "o-" if is_line else "o", label=_written(level))
    chosen = place(next(trial for trial in trials if trial["chosen"]))
    axis.plot(*chosen, "o", markersize=11, markerfacecolor="none", markeredgecolor=GREY)
    axis.set_xticks(range(len(levels)), map(_written, levels), rotation=30 * (len(levels) > 4))
    axis.margins(0.12, 0.2)
    axis.grid(axis="y")
    if by:
        axis.legend(title=spoken(by), fontsize=7, title_fontsize=7, ncols=2)


def _levels(trials: Trials, key: str) -> list[Any]:
    values = list({repr(trial["point"][key]): trial["point"][key] for trial in trials}.values())
    return sorted(values) if all(isinstance(value, int | float) for value in values) else values


def _written(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def written_settings(point: dict[str, Any]) -> str:
    return ", ".join(f"{spoken(key)} {_written(value)}" for key, value in point.items())


def _trials(searches: dict[str, Trials]) -> Table:
    trials = [(name, trial) for name, search in searches.items() for trial in search]
    data = pd.DataFrame(
        {"strategy": name, "dev_uar": trial["dev_uar"], "chosen": trial["chosen"], **trial["point"]}
        for name, trial in trials
    )
    shown = pd.DataFrame(
        {
            "Strategy": name,
            "Settings": written_settings(trial["point"]),
            "Development UAR %": percent(trial["dev_uar"]),
            "Kept": "yes" * trial["chosen"],
        }
        for name, trial in trials
    )
    return Table("sweeps", "Every trial", "", data, shown, labels=2, folded=True)
