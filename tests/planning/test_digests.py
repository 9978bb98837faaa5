import os

from vcmnet.planning.digests import content_digest, stat_digest


def test_audio_replaced_by_an_older_file_of_the_same_size_is_noticed(tmp_path):
    path = tmp_path / "day.wav"
    path.write_bytes(b"one")
    before = stat_digest([str(path)])
    path.write_bytes(b"two")
    os.utime(path, (1000, 1000))
    assert stat_digest([str(path)]) != before


def test_an_annotation_changes_with_its_content_alone(tmp_path):
    path = tmp_path / "day.eaf"
    path.write_text("C")
    before = content_digest(str(path))
    os.utime(path, (1000, 1000))
    assert content_digest(str(path)) == before
    path.write_text("N")
    assert content_digest(str(path)) != before
