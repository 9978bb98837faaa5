from predicted_corpus import OTHER, VCM, C, Corpus, N, Y, every_second, settings

from vcmnet.measures.systems import score_systems

LABELS = [C, N, Y, "laughing", N]


def scores(corpus):
    return score_systems(*corpus.tables, VCM, settings(), seed=1)


def with_humans(predicted=(C, N, Y, OTHER, Y)):
    return Corpus().add("a", "eaf", every_second(predicted, LABELS))


def test_labels_are_matched_by_overlap_and_ours_are_scored_on_the_same_segments():
    theirs = every_second([N] * 4, [N, N, Y, "junk"], start=100)
    corpus = with_humans().add("a", "vcm", [*theirs, (4400, 5400, C, N)], system="theirs")
    ((name, result),) = scores(corpus.add("a", "rttm", every_second([N] * 5))).items()
    assert (name, result["n"], result["n_human"]) == ("theirs", 4, 5)
    assert result["confusion"] == [[1, 0, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    assert (result["uar"], result["ours"]["uar"]) == (0.75, 1)


def test_lena_is_scored_on_the_distinction_that_it_makes():
    lena = ["linguistic", Y, Y, "vegetative", "linguistic"]
    result = scores(with_humans().add("a", "its", every_second([N] * 5, lena)))["its"]
    assert result["classes"] == ["linguistic", "non_linguistic"]
    assert result["confusion"] == result["ours"]["confusion"] == [[2, 1], [0, 2]]


def test_a_system_is_scored_even_without_predictions_of_ours():
    corpus = with_humans([""] * 5).add("a", "vcm", every_second([""] * 5, LABELS))
    assert (scores(corpus)["vcm"]["uar"], scores(corpus)["vcm"]["ours"]) == (1, None)


def test_a_system_that_matches_too_little_is_left_out_with_a_warning(caplog):
    assert scores(with_humans().add("a", "vcm", every_second([N] * 2, [C, N]))) == {}
    assert "no human label of crying, other" in caplog.text


def test_selected_labels_score_nothing():
    corpus = Corpus().add("a", "eaf", every_second([N] * 5, LABELS), selected=True)
    assert scores(corpus.add("a", "vcm", every_second([N] * 5, LABELS))) == {}


def test_clips_are_matched_by_their_audio():
    corpus = Corpus()
    for name, (human, theirs) in enumerate([(C, C), (N, C), (Y, Y), ("junk", Y)]):
        corpus.add("a", "clip", [(0, 500, human, N)], recording=f"{name}.wav")
        crowd = {"supervision": "none", "system": "crowd"}
        corpus.add("a", "clip", [(0, 500, theirs, N)], recording=f"{name}.wav", **crowd)
    assert scores(corpus)["crowd"]["war"] == 0.5
