import pytest
from hypothesis import given
from hypothesis import strategies as st

from vcmnet.corpus.source import Source
from vcmnet.errors import InputError
from vcmnet.planning.units import group_units as group_for_cache


def group_units(sources):
    return group_for_cache(sources, "cache")


def source(audio, annotation=""):
    return Source.unnamed(audio, annotation, "eaf" if annotation else "clip", 0, "", None)


def test_one_more_clip_changes_one_shard():
    clips = [source(f"clips/{number}.wav") for number in range(3000)]
    before, after = group_units(clips), group_units([*clips, source("clips/new.wav")])
    assert len(before) == len(after) > 4
    assert len(after.keys() - before.keys()) == 1
    assert sum(len(unit.sources) for unit in after.values()) == 3001


def test_labels_children_and_order_do_not_rename_a_unit():
    clips = [source(f"{number}.wav") for number in range(20)]
    relabelled = [clip._replace(label="cry", child="b", supervision="weak") for clip in clips]
    assert group_units(clips).keys() == group_units(relabelled[::-1]).keys()


@given(st.text(min_size=1))
def test_a_name_is_safe_in_a_path_and_tells_folders_apart(name):
    units = group_units([source(f"{folder}/{name}.wav", "x.eaf") for folder in "ab"])
    assert len(units) == 2
    assert all(
        unit.isascii() and unit.replace("-", "_").replace("_", "").isalnum() for unit in units
    )


def test_a_repeated_row_is_refused():
    with pytest.raises(InputError, match="count twice"):
        group_units([source("a.wav", "a.eaf"), source("a.wav", "a.eaf")])


def test_studies_that_share_a_cache_keep_equal_paths_apart(tmp_path, monkeypatch):
    names = []
    for study in "ab":
        (tmp_path / study).mkdir()
        monkeypatch.chdir(tmp_path / study)
        names += group_for_cache([source("day1.wav", "day1.its")], "../cache")
    assert len(set(names)) == 2
