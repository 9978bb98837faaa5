import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from neural_data import frames, same_tensors, settings_for, training_on, vectors

from vcmnet.errors import InputError
from vcmnet.models.neural import checkpoint, gru, mlp
from vcmnet.models.neural.batches import BatchStream
from vcmnet.models.neural.loop import Trainer
from vcmnet.models.neural.stopping import dev_figures, kept_epoch

AMTL = {"train": 40, "dev": 20, "weak": 90, "alpha": 1, "beta": 0.1}


@pytest.fixture
def interrupt(monkeypatch):
    """Runs a fit that is stopped as its third epoch begins."""

    def run(family, training, settings):
        train_epoch = Trainer.train_epoch

        def stopping(self, epoch):
            if epoch == 3:
                raise KeyboardInterrupt
            return train_epoch(self, epoch)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(checkpoint, "SAVE_EVERY_SECONDS", 0)
            patch.setattr(Trainer, "train_epoch", stopping)
            family.fit(training, settings)

    return run


@pytest.mark.parametrize(("family", "model", "data"), [(mlp, "mlp", vectors), (gru, "gru", frames)])
def test_resumed_training_equals_undisturbed(tmp_path, caplog, interrupt, family, model, data):
    training = training_on(tmp_path, *data(150), **AMTL)
    settings = settings_for(model, batch_size=16, min_batches=4)
    undisturbed = family.fit(training, settings)
    interrupt(family, training, settings)
    with caplog.at_level(logging.INFO):
        resumed = family.fit(training, settings)
    assert "Resuming after epoch 2" in caplog.text
    assert "Epoch 2:" not in caplog.text
    assert resumed.history == undisturbed.history
    assert same_tensors(resumed.tensors, undisturbed.tensors)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("fault", ["cut short", "a changed byte", "other features", "other rate"])
def test_an_unfit_checkpoint_is_ignored(tmp_path, caplog, interrupt, fault):
    training, settings = training_on(tmp_path, *vectors(150), **AMTL), settings_for("mlp")
    undisturbed = mlp.fit(training, settings)
    earlier = training_on(tmp_path, *vectors(150, seed=int(fault == "other features")), **AMTL)
    rate = 0.1 if fault == "other rate" else settings.learning_rate
    interrupt(mlp, earlier, settings_for("mlp", learning_rate=rate))
    (path,) = tmp_path.iterdir()
    content = path.read_bytes()
    if fault == "cut short":
        path.write_bytes(content[:-100])
    if fault == "a changed byte":
        path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    assert same_tensors(mlp.fit(training, settings).tensors, undisturbed.tensors)
    assert "training starts again" in caplog.text


def test_the_seed_matters(tmp_path):
    fits = [
        mlp.fit(training_on(tmp_path, *vectors(40), train=40, seed=seed), settings_for("mlp"))
        for seed in (1, 2)
    ]
    assert not same_tensors(fits[0].tensors, fits[1].tensors)


def test_the_model_is_that_of_the_kept_epoch(tmp_path):
    features, targets = vectors(2100, gap=0.4)
    # The better it learns the training labels, the worse it does on these.
    targets[100:] = 1 - targets[100:]
    training = training_on(tmp_path, features, targets, train=100, dev=2000)
    settings = settings_for("mlp", epochs=50, patience=8, learning_rate=0.003)
    fitted = mlp.fit(training, settings)
    kept = fitted.notes["kept_epoch"]
    assert kept < len(fitted.history) < 50
    logits = mlp.Predictor(fitted.tensors, settings, {}).logits(training.inputs, training.dev.rows)
    accuracy = np.mean(logits.argmax(axis=1) == training.dev.targets)
    assert accuracy == pytest.approx(fitted.history[kept - 1]["dev_uar"])


def test_a_weak_objective_without_weak_data_is_explained(tmp_path):
    with pytest.raises(InputError, match="supervision `weak`"):
        mlp.fit(training_on(tmp_path, *vectors(20), train=20, alpha=1), settings_for("mlp"))


def test_a_diverging_fit_is_explained(tmp_path):
    settings = settings_for("mlp", learning_rate=1e20)
    with pytest.raises(InputError, match="learning_rate"):
        mlp.fit(training_on(tmp_path, *vectors(20), train=20), settings)


def history_of(accuracies, clips):
    targets = np.arange(clips) % 2
    history = []
    for epoch, accuracy in enumerate(accuracies, start=1):
        predicted = np.where(np.arange(clips) < round(accuracy * clips), targets, 1 - targets)
        history.append({"epoch": epoch, **dev_figures(np.eye(2)[predicted], targets)})
    return history


def test_one_lucky_clip_does_not_choose_the_epoch_but_a_large_dev_set_does():
    accuracies = [0.9, 0.8, 0.8, 0.8, 0.5]
    assert kept_epoch(history_of(accuracies, 10)) == 4
    assert kept_epoch(history_of(accuracies, 4000)) == 1


@given(st.integers(1, 300), st.integers(1, 20), st.booleans())
def test_every_pass_holds_every_row_once(count, size, by_length):
    lengths = np.random.default_rng(count).integers(1, 99, count) if by_length else None
    stream = BatchStream(count, size, [1], lengths)
    second_pass = [stream[stream.per_pass + step] for step in range(stream.per_pass)]
    assert sorted(np.concatenate(second_pass)) == list(range(count))
    assert all(1 <= len(batch) <= size for batch in second_pass)


def test_buckets_leave_little_padding():
    lengths = np.random.default_rng(0).lognormal(4.3, 0.6, 4096).astype(int)
    stream = BatchStream(len(lengths), 64, [1], lengths)
    batches = [lengths[stream[step]] for step in range(stream.per_pass)]
    assert sum(batch.max() * len(batch) for batch in batches) < 1.25 * lengths.sum()
