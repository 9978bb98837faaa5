import numpy as np
import pytest
from neural_data import frames, settings_for, tones, training_on, vectors

from vcmnet.errors import InputError
from vcmnet.models.neural import mlp
from vcmnet.models.neural.cleaning import CONTRADICTED, OUTLIER, clean_weak_data


def test_flipped_labels_and_stray_sounds_are_removed_and_reported(tmp_path):
    features, targets = vectors(620)
    random = np.random.default_rng(1)
    stray, flipped = np.split(random.permutation(np.arange(20, 620))[:125], [5])
    features[stray] *= 20
    targets[flipped] = 1 - targets[flipped]
    training = training_on(tmp_path, features, targets, train=20, weak=600, alpha=1, clean=True)
    fitted = mlp.fit(training, settings_for("mlp", epochs=1))

    rows = fitted.removed.groupby("reason")["row"].agg(set)
    assert rows[OUTLIER] == set(stray)
    found = len(rows[CONTRADICTED] & set(flipped))
    assert found > 0.9 * len(rows[CONTRADICTED])
    assert found > 0.6 * len(flipped)
    assert fitted.notes["weak_removed"] == rows.map(len).to_dict()


def test_right_labels_stay(tmp_path):
    kept, removed = clean_weak_data(training_on(tmp_path, *vectors(320), train=20, weak=300))
    assert len(removed) <= 3
    assert sorted([*kept.rows, *removed["row"]]) == list(range(20, 320))


@pytest.mark.parametrize("data", [vectors, frames])
@pytest.mark.parametrize("count", [1, 2, 7, 25])
def test_a_tiny_weak_set_keeps_its_classes(tmp_path, data, count):
    training = training_on(tmp_path, *data(40), train=10, weak=count)
    kept, _ = clean_weak_data(training)
    assert set(kept.targets) == set(training.weak.targets)


def test_waveforms_are_refused(tmp_path):
    with pytest.raises(InputError, match="waveform"):
        clean_weak_data(training_on(tmp_path, *tones(8), train=4, weak=4, name="waveform"))
