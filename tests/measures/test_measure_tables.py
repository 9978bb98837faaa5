import math

import pytest
from predicted_corpus import HOUR, OTHER, C, Corpus, N, Y, every_second, settings

from vcmnet.labels import TASKS
from vcmnet.measures.tables import measure
from vcmnet.measures.validation import summarise, validate


def measured(corpus, **changes):
    rows, sources = corpus.tables
    validation = validate(rows, sources, corpus.task, settings(**changes))
    return *measure(rows, sources, validation, corpus.task, settings(**changes)), validation


def first_row(corpus):
    return measured(corpus)[0].iloc[0]


def test_childprojects_definitions():
    rows = [
        (0, 1000, "", C),
        (2000, 2500, "", N),
        (3000, 3500, "", N),
        (4000, 7000, "", Y),
        (8000, 8400, "", OTHER),
        (9000, 9020, "", ""),
    ]
    row = first_row(Corpus().add("a", "rttm", rows, [(0, HOUR // 2)]))
    expected = {
        "cp_n": 1 / 3,
        "cp_dur": 1 / 2,
        "lp_n": 3 / 4,
        "lp_dur": 2 / 5,
        "voc_chi": 6,
        "voc_chi_ph": 12,
        "voc_dur_chi": 5420,
        "unclassified_voc_chi": 1,
        "non_can_voc_chi_ph": 4,
        "cry_voc_dur_chi_ph": 6000,
        "avg_can_voc_dur_chi": 1000,
        "other_voc_chi": 1,
        "cp_vocalisations": 3,
        "lp_vocalisations": 4,
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected)
    assert row["cp_few"]
    assert math.isnan(row["cp_n_low"])
    assert "9 children" in row["cp_n_note"]


def test_an_empty_denominator_is_missing_and_a_silent_recording_keeps_its_row():
    table = measured(Corpus().add("a", "its", every_second([Y])).add("b", "its", []))[0]
    assert table["cp_n"].isna().all()
    assert table["lp_n"].fillna(-1).tolist() == [0, -1]
    assert table["voc_chi_ph"].tolist() == [1, 0]


def test_rates_use_the_covered_audio_and_durations_are_cut_to_it():
    rows = [(500, 1500, C, C), (5000, 5500, N, N), (20_000, 20_500, N, N)]
    row = first_row(Corpus().add("a", "eaf", rows, [(1000, 10_000), (30_000, 57_000)]))
    assert row[["voc_chi", "voc_chi_ph", "uncovered_voc_chi"]].tolist() == [2, 200, 1]
    assert row["cp_dur"] == 0.5


def test_human_and_automatic_segments_are_not_added_up():
    corpus = Corpus().add("a", "eaf", every_second([C, C], [C, N]), [(0, 2000)])
    corpus.add("a", "its", every_second([N, N, N])).add("a", "rttm", every_second([C, N, N, N]))
    row = first_row(corpus)
    assert row[["segments", "voc_chi", "cp_n", "cp_n_human"]].tolist() == ["rttm", 4, 0.25, 0.5]
    assert measured(corpus, prefer=["its"])[0]["voc_chi"].tolist() == [3]


def test_two_files_of_one_kind_add_only_what_is_new():
    corpus = Corpus().add("a", "eaf", every_second([C, C], [C, C]), [(0, 2000)])
    corpus.add("a", "eaf", every_second([C, N], [C, N], start=1050), [(1000, 3000)])
    assert first_row(corpus)[["voc_chi", "covered_ms"]].tolist() == [3, 3000]


def test_a_childs_recordings_pool_their_counts_within_an_age():
    corpus = Corpus()
    for name, age, predicted in [("1", "9", [C]), ("2", "9", [N, N, N]), ("3", "12", [C, N])]:
        extra = {"age_months": age, "room": name, "group": "x", "cp_n": "mine"}
        corpus.add("007", "its", every_second(predicted), recording=name, **extra)
    columns = ["child", "age_months", "recordings", "room", "group", "cp_n_given", "cp_n"]
    assert measured(corpus)[1][columns].to_numpy().tolist() == [
        ["007", "9", 2, "", "x", "mine", 0.25],
        ["007", "12", 1, "3", "x", "mine", 0.5],
    ]


def test_clips_are_pooled_per_child_and_have_no_rate():
    corpus = Corpus()
    for name, label in enumerate([C, N, N, Y]):
        corpus.add("a", "clip", [(0, 500, label, label)], recording=f"{name}.wav")
    corpus.add("a", "clip", [(0, 500, "linguistic", C)], recording="0.wav", supervision="weak")
    corpus.add("a", "clip", [(0, 500, "", N)], recording="9.wav", supervision="none")
    (row,) = measured(corpus)[0].to_dict("records")
    assert (row["voc_chi"], row["cp_n"], row["cp_n_human"]) == (5, 1 / 4, 1 / 3)
    assert math.isnan(row["voc_chi_ph"])


def test_selected_labels_enter_no_proportion():
    corpus = Corpus().add("a", "its", every_second([N, N]))
    for child in "ab":
        corpus.add(child, "eaf", every_second([C] * 20, [C] * 20), selected=True)
    table, _, validation = measured(corpus)
    assert table["voc_chi"].tolist() == [2, 0]
    assert table["cp_n_human"].isna().all()
    assert validation.empty


def test_a_task_gives_only_the_proportions_that_it_can_express():
    rows = every_second(["linguistic"] * 3 + ["non_linguistic"], [C, N, "laughing", Y])
    row = first_row(Corpus(TASKS["linguistic"]).add("a", "eaf", rows))
    assert row[["lp_n", "lp_n_human"]].tolist() == [0.75, 0.5]
    assert math.isnan(row["cp_n"])
    row = first_row(Corpus({Y: [Y], "rest": [N]}).add("a", "its", every_second([Y, "rest"])))
    assert math.isnan(row["lp_n"])
    assert row["rest_voc_chi"] == 1


def annotated_children(count):
    """Faultless on human segments. LENA adds ten false canonical segments in the human region."""
    corpus = Corpus()
    for child in range(count):
        labels = [C] * (10 + child) + [N] * (30 - child)
        corpus.add(f"c{child}", "eaf", every_second(labels, labels), [(0, 50_000)])
        corpus.add(f"c{child}", "its", every_second(labels + [C] * 10 + [N] * 100))
    return corpus


def test_validation_as_deployed_keeps_to_the_human_regions():
    validation = measured(annotated_children(10))[2]
    rows = validation.query("child == 'c0' and measure == 'cp_n'").set_index("segments")
    assert rows["human"].to_dict() == {"human": 0.25, "its": 0.25}
    assert rows["predicted"].to_dict() == {"human": 0.25, "its": 0.4}
    summary = summarise(validation, 0.9).query("measure == 'cp_n'").set_index("segments")
    assert summary["corrected"].to_dict() == {"human": False, "its": True}
    assert summary.loc["its", "r"] == pytest.approx(1)
    assert summary.loc["its", "mean_error"] == pytest.approx(0.2 * (1 - 14.5 / 40))


def test_each_kind_of_segments_gets_its_own_errors_or_a_warning():
    corpus = annotated_children(10)
    for format in ("its", "rttm"):
        corpus.add(format, format, every_second([C] * 25 + [N] * 25))
    table = measured(corpus)[0].set_index("child")
    assert table.loc["its", "cp_n"] == pytest.approx(15 / 40, abs=0.01)
    assert table.loc["its", "cp_n_counted"] == table.loc["rttm", "cp_n"] == 0.5
    assert "corrected" in table.loc["its", "cp_n_note"]
    assert "leaves out the errors of rttm" in table.loc["rttm", "cp_n_note"]


@pytest.mark.parametrize(
    ("false_canonical", "note"),
    [(0, "on human segments"), (10, "on its segments"), (60, "no interval")],
)
def test_a_stand_in_for_unvalidated_segments_must_fit_the_evidence(false_canonical, note):
    corpus, labels = annotated_children(10), [C] * 10 + [N] * 30
    corpus.add("v", "eaf", every_second(labels, labels), [(0, 100_000)])
    corpus.add("v", "rttm", every_second(labels + [C] * false_canonical))
    assert note in measured(corpus)[0].set_index("child").loc["v", "cp_n_note"]


def test_unlabelled_human_files_are_no_reference_but_silent_ones_are():
    corpus = Corpus().add("a", "its", every_second([C, N, N, N]))
    corpus.add("a", "eaf", every_second([C], [C]), [(0, 1000)]).add("a", "eaf", [], [(1000, 2000)])
    corpus.add("a", "eaf", every_second([N, N], start=2000), [(2000, 4000)])
    deployed = measured(corpus)[2].query("segments == 'its' and measure == 'cp_n'")
    assert deployed[["n_human", "n_predicted", "used"]].to_numpy().tolist() == [[1, 2, False]]


def test_what_humans_left_unlabelled_is_no_error_of_the_automatic_segments():
    heard = [C, N, N, C, C]
    corpus = Corpus().add("a", "eaf", every_second(heard, [C, N, N, "", ""]))
    validation = measured(corpus.add("a", "its", every_second(heard)))[2]
    row = validation.query("segments == 'its' and measure == 'cp_n'").iloc[0]
    assert row["predicted"] == pytest.approx(row["human"]) == 1 / 3
