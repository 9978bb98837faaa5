"""Only changed stages run again."""

import shutil

import pandas as pd
import pytest
from workflow_lab import FEATURES, ROWS, SCORES, TRAINING

pytestmark = pytest.mark.xdist_group("workflow")

SVM_SCORES = "results/svm_compare_test.json"
ACCOUNT = "results/vocalisations.csv"
EAF = "corpus/annotations/synthetic_01.eaf"
TABLES = {"collect_vocalisations": 1, "feature_table": 1}


def test_the_first_run_does_what_its_targets_need_and_the_second_nothing(lab):
    per_recording = {"read_segments": len(ROWS), "extract_features": len(ROWS)}
    twice = dict.fromkeys(TRAINING, 2)
    assert lab.first_run.jobs == per_recording | TABLES | {"partition": 1} | twice
    assert lab.scores()["synthetic"] is True
    for module in lab.site.rglob("*.py"):
        module.touch()  # As installing the same version again would.
    assert lab.run(SCORES, SVM_SCORES, FEATURES).jobs == {}


def test_alpha_retrains_only_its_strategy(lab):
    strategies = {"amtl": {"objective": {"alpha": 0.25}}, "svm_compare": {}}
    lab.configure(strategies={name: s | {"search": {}} for name, s in strategies.items()})
    assert lab.run(SCORES, SVM_SCORES, FEATURES).jobs == TRAINING
    assert lab.scores()["provenance"]["settings"]["strategy"]["objective"]["alpha"] == 0.25


def test_a_moved_boundary_or_a_new_recording_extracts_only_that_recording(lab):
    before = pd.read_parquet(lab.folder / FEATURES)
    onset = before.loc[before["child"] == "01", "onset_ms"].max()
    lab.edit(EAF, f'TIME_VALUE="{onset}"', f'TIME_VALUE="{onset + 7}"')
    lab.write_table([*ROWS, ("05", "its", "")])
    assert lab.run(FEATURES).jobs == {"read_segments": 2, "extract_features": 2} | TABLES
    after = pd.read_parquet(lab.folder / FEATURES)
    assert after.loc[after["child"] == "01", "onset_ms"].max() == onset + 7
    assert "05" in set(after["child"])


def test_a_corrected_label_and_another_task_extract_nothing(lab):
    crying = (pd.read_csv(lab.folder / ACCOUNT)["label"] == "crying").sum()
    lab.edit(EAF, "<ANNOTATION_VALUE>N<", "<ANNOTATION_VALUE>Y<")
    lab.configure(
        task={"babble": ["canonical"], "rest": ["non_canonical", "crying"]}, weak_task="linguistic"
    )
    assert lab.run(FEATURES, ACCOUNT).jobs == {"read_segments": 1, "partition": 1} | TABLES
    account = pd.read_csv(lab.folder / ACCOUNT)
    assert (account["label"] == "crying").sum() == crying + 1
    assert "babble" in set(account["target"])
    assert lab.run(FEATURES, ACCOUNT).jobs == {}


def test_edited_source_reruns_its_stage_and_what_follows(lab):
    lab.edit("site/vcmnet/partitions/balance.py", r"\Z", "# Edited.\n")
    assert lab.run(SVM_SCORES, FEATURES).jobs == {"partition": 1} | TRAINING


def test_changes_are_noticed_without_snakemakes_own_records(lab):
    shutil.rmtree(lab.folder / ".snakemake")
    assert lab.run(SCORES, FEATURES).jobs == {}
    lab.edit(EAF, "<ANNOTATION_VALUE>N<", "<ANNOTATION_VALUE>Y<")
    jobs = lab.run(SCORES).jobs
    assert jobs["read_segments"] == jobs["train"] == 1 and "extract_features" not in jobs
