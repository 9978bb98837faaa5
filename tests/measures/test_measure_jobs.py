import json
from types import SimpleNamespace

import pandas as pd
from predicted_corpus import VCM, C, Corpus, N, every_second, settings

from vcmnet.jobs.measures import write_measures
from vcmnet.labels import TASKS


def run(folder, corpus, borrowed=None):
    """The job as its rule calls it when there is no cross-validation."""
    rows, sources = corpus.tables
    rows.to_parquet(folder / "rows.parquet")
    sources.assign(synthetic=False).to_parquet(folder / "sources.parquet")
    outputs = {name: folder / name for name in ("recordings", "children", "validation", "summary")}
    write_measures(
        SimpleNamespace(
            input=SimpleNamespace(
                predictions=[folder / "rows.parquet"],
                vocalisations=folder / "rows.parquet",
                sources=folder / "sources.parquet",
                held_out=[],
            ),
            output=SimpleNamespace(**outputs),
            params=SimpleNamespace(
                settings={"measures": settings().model_dump(), "task": VCM}, borrowed=borrowed
            ),
        )
    )
    return {name: pd.read_csv(path) for name, path in outputs.items()}


def test_a_borrowed_model_needs_no_labels_and_brings_its_task(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"task": TASKS["linguistic"]}))
    corpus = Corpus(TASKS["linguistic"])
    corpus.add("a", "rttm", every_second(["linguistic", "non_linguistic"]))
    tables = run(tmp_path, corpus, {"folder": str(tmp_path)})
    assert tables["recordings"]["lp_n"].tolist() == [0.5]
    assert tables["validation"].empty
    assert tables["summary"].empty


def test_too_few_children_to_cross_validate_still_give_measures(tmp_path):
    labels = [C, N] * 20
    tables = run(tmp_path, Corpus().add("a", "eaf", every_second(labels, labels)))
    (row,) = tables["children"].to_dict("records")
    assert (row["cp_n"], row["cp_few"], row["synthetic"]) == (0.5, False, False)
    assert row["cp_n_note"].startswith("no interval")
    assert not tables["validation"]["used"].any()
