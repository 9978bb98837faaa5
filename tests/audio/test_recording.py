import os
import struct
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st

from vcmnet.audio import Recording, to_pcm16
from vcmnet.errors import InputError


def tone(rate, seconds=1.0):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)


def bursts(rate, seconds, channels=1):
    """Noise between silences, which makes an MP3 encoder lean on its bit reservoir."""
    noise = np.random.default_rng(0).normal(0, 0.1, (rate * seconds, channels))
    return noise * (np.sin(3 * np.arange(len(noise)) / rate) > 0)[:, None]


def write(path, samples, rate=16_000, **options):
    channels = 1 if samples.ndim == 1 else samples.shape[1]
    with soundfile.SoundFile(path, "w", rate, channels, **options) as file:
        for start in range(0, len(samples), rate):
            file.write(samples[start : start + rate])
    return path


def full_decode(path):
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return soxr.resample(samples.mean(axis=1), rate, 16_000)


@pytest.mark.parametrize("rate", [8000, 11_025, 16_000, 22_050, 44_100, 48_000, 96_000])
@pytest.mark.parametrize(
    ("container", "subtype", "channels"),
    [("WAV", "PCM_16", 1), ("WAV", "PCM_U8", 1), ("RF64", "FLOAT", 2), ("FLAC", "PCM_24", 3)],
)
def test_any_layout_gives_the_same_tone(tmp_path, rate, container, subtype, channels):
    samples = np.tile(tone(rate)[:, None], channels)
    with Recording(write(tmp_path / "a", samples, rate, format=container, subtype=subtype)) as r:
        assert r.duration_ms == 1000
        cut = r.cut(333, 777)
    assert cut.dtype == np.float32
    tolerance = 2e-2 if subtype == "PCM_U8" else 1e-4
    np.testing.assert_allclose(cut, tone(16_000)[333 * 16 : 777 * 16], atol=tolerance)


MP3 = {"format": "MP3", "bitrate_mode": "CONSTANT", "compression_level": 0.95}
CODINGS = {
    "wav": (44_100, 2, {"format": "WAV"}),
    "odd rate": (22_051, 1, {"format": "WAV"}),
    "flac": (8000, 1, {"format": "FLAC"}),
    "vorbis": (16_000, 1, {"format": "OGG"}),
    "vorbis stereo": (44_100, 2, {"format": "OGG"}),
    "opus": (16_000, 1, {"format": "OGG", "subtype": "OPUS"}),
    "mp3": (16_000, 1, {"format": "MP3"}),
    "mp3 stereo": (44_100, 2, {"format": "MP3"}),
    "mp3 constant": (44_100, 1, MP3),
    "mp3 lowest bitrate": (24_000, 2, MP3),
}


@pytest.mark.parametrize("coding", CODINGS)
def test_a_window_is_that_slice_of_a_full_decode(tmp_path, capfd, coding):
    rate, channels, options = CODINGS[coding]
    path = write(tmp_path / "a", bursts(rate, 15, channels), rate, **options)
    whole = full_decode(path)
    capfd.readouterr()
    with Recording(path) as recording:
        end = recording.duration_ms
        assert abs(end - len(whole) / 16) <= 1

        @given(st.integers(0, end - 1), st.integers(1, 5000))
        def check(onset, length):
            offset = min(onset + length, end)
            cut = recording.cut(onset, offset)
            np.testing.assert_allclose(cut, whole[onset * 16 : offset * 16], atol=2**-15)

        check()
        np.testing.assert_allclose(recording.cut(0, end), whole[: end * 16], atol=2**-15)
    assert not capfd.readouterr().err


def test_channels_are_averaged(tmp_path):
    path = write(tmp_path / "a.wav", np.tile([0.5, -0.25], (1600, 1)))
    with Recording(path) as recording:
        assert set(recording.cut(0, 100)) == {0.125}


@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_float_beyond_full_scale_equals_the_clipped_file(tmp_path, rate):
    loud = write(tmp_path / "loud.wav", 6 * tone(rate), rate, subtype="FLOAT")
    clipped = write(tmp_path / "clipped.wav", np.clip(6 * tone(rate), -1, 1), rate, subtype="FLOAT")
    with Recording(loud) as first, Recording(clipped) as second:
        cut = first.cut(0, 1000)
        np.testing.assert_array_equal(cut, second.cut(0, 1000))
    assert np.abs(cut).max() == 1


def test_full_scale_does_not_wrap():
    assert to_pcm16(np.float32([1, -1, 2, 0.5])).tolist() == [32767, -32768, 32767, 16384]


@pytest.mark.parametrize("sample", [np.nan, np.inf, 20_000])
def test_samples_that_are_no_audio_are_refused(tmp_path, sample):
    path = write(tmp_path / "a.wav", np.r_[tone(16_000), sample, tone(16_000)], subtype="FLOAT")
    with Recording(path) as recording, pytest.raises(InputError, match=r"a\.wav.*full scale is 1"):
        recording.cut(500, 1500)


@pytest.mark.parametrize("container", ["WAV", "RF64", "FLAC", "OGG", "MP3"])
def test_a_file_cut_short_has_the_length_that_is_left(tmp_path, container):
    noise = np.random.default_rng(0).normal(0, 0.1, 16_000 * 20)
    path = write(tmp_path / "a", noise, format=container)
    whole = full_decode(path)
    os.truncate(path, path.stat().st_size // 2)
    with Recording(path) as recording:
        end = recording.duration_ms
        assert 8500 < end <= 10_100
        tail = recording.cut(end - 500, end)
        np.testing.assert_allclose(tail, whole[(end - 500) * 16 : end * 16], atol=2**-15)
        with pytest.raises(InputError, match="ends early"):
            recording.cut(15_000, 16_000)


def test_a_short_step_forward_in_an_ogg_file(tmp_path):
    path = write(tmp_path / "a.ogg", bursts(16_000, 40))
    whole = full_decode(path)
    with Recording(path) as recording:
        for onset in range(0, 39_000, 900):
            cut = recording.cut(onset, onset + 100)
            np.testing.assert_allclose(cut, whole[onset * 16 :][:1600], atol=2**-15)


@pytest.mark.parametrize("fault", ["joined", "no length header"])
def test_an_mp3_is_never_read_in_part(tmp_path, fault):
    path = write(tmp_path / "a.mp3", bursts(44_100, 10), 44_100)
    content = path.read_bytes()
    second_frame = content.index(b"\xff\xfb", 60)
    path.write_bytes(2 * content if fault == "joined" else content[second_frame:])
    with Recording(path) as recording, pytest.raises(InputError, match="goes on after"):
        recording.content_key()


def test_a_streamed_flac_that_states_no_length(tmp_path):
    path = write(tmp_path / "a.flac", tone(16_000, 3))
    content = bytearray(path.read_bytes())
    content[22:26] = bytes(4)
    path.write_bytes(content)
    with Recording(path) as recording:
        assert recording.duration_ms == 3000
        np.testing.assert_allclose(recording.cut(0, 3000), tone(16_000, 3), atol=1e-4)


def test_damage_in_the_middle_is_named(tmp_path):
    path = write(tmp_path / "a.flac", np.random.default_rng(0).normal(0, 0.1, 160_000))
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(5000))
    with Recording(path) as recording, pytest.raises(InputError, match=r"a\.flac, near .* damaged"):
        recording.cut(4000, 6000)


def sparse_wav(path, hours, rate, channels, stated_bytes):
    """Silence that takes no disk space, then a second of tone."""
    last = np.repeat(to_pcm16(tone(rate)), channels).tobytes()
    size = int(hours * 3600) * len(last)
    stated = stated_bytes(size)
    layout = struct.pack("<IHHIIHH", 16, 1, channels, rate, len(last), 2 * channels, 16)
    with path.open("wb") as file:
        file.write(b"RIFF" + struct.pack("<I", min(stated + 36, 2**32 - 1)) + b"WAVEfmt " + layout)
        file.write(b"data" + struct.pack("<I", stated))
        file.seek(size - len(last), os.SEEK_CUR)
        file.write(last)
    return path


@pytest.mark.parametrize(
    ("hours", "stated_bytes"),
    [(8, lambda size: size % 2**32), (8, lambda _: 2**32 - 1), (0.5, lambda _: 0)],
    ids=["over 4 GiB, wrapped", "over 4 GiB, saturated", "never filled in"],
)
def test_a_wav_whose_header_misstates_its_length(tmp_path, hours, stated_bytes):
    with Recording(sparse_wav(tmp_path / "a.wav", hours, 48_000, 2, stated_bytes)) as recording:
        end = recording.duration_ms
        assert end == hours * 3_600_000
        cut = recording.cut(end - 900, end - 100)
    np.testing.assert_allclose(cut, tone(16_000)[1600:-1600], atol=1e-4)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")
def test_a_day_at_96_khz_is_read_under_a_memory_cap(tmp_path):
    path = sparse_wav(tmp_path / "a.wav", 24, 96_000, 2, lambda size: size % 2**32)
    script = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from vcmnet.audio import Recording
with Recording(sys.argv[1]) as recording:
    recording.content_key()
    assert len(recording.cut(recording.duration_ms - 120_000, recording.duration_ms)) == 1_920_000
"""
    subprocess.run([sys.executable, "-c", script, path], check=True, timeout=60)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "cannot be opened"),
        (lambda path: path.mkdir(), "not a file"),
        (os.mkfifo, "not a file"),
        (lambda path: path.touch(), "cannot be read as audio"),
        (lambda path: path.write_text("child,audio\n" * 50), "cannot be read as audio"),
        (lambda path: path.symlink_to(".git/annex/objects/Xy/key.wav"), "datalad get"),
        (lambda path: path.write_text("/annex/objects/MD5E-s1--0.wav\n"), "datalad get"),
        (lambda path: write(path, tone(100), 100), "100 Hz"),
    ],
)
def test_what_is_not_audio_is_explained(tmp_path, make, cause):
    make(tmp_path / "a.wav")
    descriptors = len(os.listdir("/dev/fd"))
    with pytest.raises(InputError, match=rf"a\.wav.*{cause}"):
        Recording(tmp_path / "a.wav")
    assert len(os.listdir("/dev/fd")) == descriptors


def test_the_content_key_knows_copies(tmp_path):
    def key(name, samples):
        with Recording(write(tmp_path / name, to_pcm16(samples))) as recording:
            return recording.content_key()

    sound = bursts(16_000, 3)
    assert key("é [1] {x} 'a'.wav", sound) == key("b.flac", sound) != key("c.wav", -sound)
    assert key("d.wav", 0 * sound) != key("e.wav", 0 * sound)
