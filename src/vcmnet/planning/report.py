"""Which results the report asks for, and why it does without the others."""

from typing import Any, NamedTuple

from vcmnet.config.splits import FEWEST_CHILDREN
from vcmnet.planning.plan import Plan


class ReportPlan(NamedTuple):
    inputs: dict[str, Any]
    # What the job needs beside its inputs, as plain data.
    contents: dict[str, Any]


def plan_report(plan: Plan) -> ReportPlan:
    wanted, results = plan.config.report, plan.results
    strategies, notes = _trainable(plan)
    evaluations = ["dev", "test"]
    if strategies and wanted.cross_validation:
        if plan.annotated_children >= FEWEST_CHILDREN:
            evaluations.append("cv")
        else:
            notes.append("Cross-validation is left out: too few children have human labels.")
    measures = wanted.measures and bool(plan.borrowed_model or _has_labels_to_split(plan))
    if wanted.measures and not measures:
        notes.append("The measures are left out: they need human labels or `prediction.model`.")

    stems = [f"{strategy}_{evaluation}" for strategy in strategies for evaluation in evaluations]
    inputs: dict[str, Any] = {
        "vocalisations": f"{results}/{'partitions' if strategies else 'vocalisations'}.parquet",
        "sources": f"{results}/sources.parquet",
        "models": [f"{results}/models/{strategy}" for strategy in strategies],
        "scores": [f"{results}/{stem}.json" for stem in stems],
        "scored": [f"{results}/scored/{stem}.parquet" for stem in stems],
    }
    if measures:
        inputs |= {
            "measures": f"{results}/measures_by_child.csv",
            "validation": f"{results}/validation.csv",
            "validation_summary": f"{results}/validation_summary.csv",
            "systems": f"{results}/systems.json",
            "predictions": [f"{results}/predictions/{unit}.parquet" for unit in plan.units],
        }
    settings = plan.settings(
        *("task", "weak_task", "preset", "seed", "split", "cross_validation"),
        *(("measures", "prediction") if measures else ()),
    )
    return ReportPlan(inputs, {"settings": settings, "notes": notes})


def _trainable(plan: Plan) -> tuple[list[str], list[str]]:
    config = plan.config
    names = list(dict.fromkeys(config.report.strategies))
    if names and not _has_labels_to_split(plan):
        return [], ["No strategy is trained: too few children have human labels."]
    reasons = {}
    for name in names:
        if not plan.can_train(name):
            reasons[name] = "it learns from weak labels, and this corpus has none"
        elif config.strategies[name].model == "formants" and len(config.task) != 2:
            reasons[name] = "it tells only two classes apart"
    notes = [f"The strategy {name} is left out: {reason}." for name, reason in reasons.items()]
    return [name for name in names if name not in reasons], notes


def _has_labels_to_split(plan: Plan) -> bool:
    imposed = any(source.partition for source in plan.sources)
    by_child = plan.config.split.by == "child" and not imposed
    return plan.annotated_children >= (FEWEST_CHILDREN if by_child else 1)
