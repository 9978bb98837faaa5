import pytest
from annotation_files import ITS, readers, rows, write

from vcmnet.annotations import read_annotation
from vcmnet.errors import InputError


@pytest.fixture
def read(tmp_path):
    return lambda text=ITS, filter="", **lena: read_annotation(
        write(tmp_path / "a.its", text), readers(lena=lena), filter=filter
    )


def test_pauses_count_and_summaries_do_not(read):
    annotation = read()
    assert rows(annotation) == [
        (1150, 2010, "crying"),
        (11_000, 11_500, "linguistic"),
        (12_000, 12_200, "vegetative"),
    ]
    assert (annotation.regions, annotation.audio_end_ms) == ([(0, 20_000)], 20_000)


def test_faint_segments_and_whole_segments_are_options(read):
    assert rows(read(speakers=["CHN", "CHF"], unit="segment")) == [
        (1000, 3000, "crying"),
        (4000, 5000, "vegetative"),
        (11_000, 13_000, "linguistic"),
    ]


def test_utterance_elements_replace_the_attributes(read):
    child = '><UTT seq="1" startUtt="PT11.10S" endUtt="PT11.40S" Canonical-syllable="1"/></Segment>'
    annotation = read(ITS.replace('endTime="PT13.00S"/>', f'endTime="PT13.00S"{child}'))
    assert rows(annotation)[1:] == [(11_100, 11_400, "linguistic"), (12_000, 12_200, "vegetative")]


def test_filter_picks_a_recording(read):
    assert rows(read(filter="1")) == [(1150, 2010, "crying")]
    with pytest.raises(InputError, match="one of 1, 2"):
        read(filter="3")


def test_an_edited_file_is_noticed(read):
    assert "childUttCnt" in read(ITS.replace('Cnt="1"', 'Cnt="2"')).notes[0]
    with pytest.raises(InputError, match="line 4: endCry1 is missing"):
        read(ITS.replace("endCry1", "x"))
