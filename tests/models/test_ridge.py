from dataclasses import replace

import numpy as np
import pytest
from neural_data import DEFAULTS, same_tensors, store_of, training_on, vectors
from sklearn.linear_model import Ridge

from vcmnet.config.encoders import RidgeSettings
from vcmnet.errors import InputError
from vcmnet.models import ridge
from vcmnet.models.calibration import softmax
from vcmnet.models.ridge.solver import RidgeSolver

SETTINGS = RidgeSettings(**DEFAULTS["ridge"])


def on_last_rows(training, count):
    fitted = ridge.fit(training, SETTINGS)
    rows = np.arange(len(training.inputs["x"]))[-count:]
    predictor = ridge.Predictor(fitted.tensors, SETTINGS, {})
    return softmax(predictor.logits(training.inputs, rows)), fitted.notes


@pytest.mark.parametrize(("count", "width"), [(90, 12), (20, 70)])
def test_the_solver_equals_scikit_learn(count, width):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(count, width)), random.normal(size=(count, 3))
    weights, folds = random.uniform(0.2, 3, count), np.arange(count) % 4
    solver = RidgeSolver(np.array_split(x, 3), weights, folds, 0.7)
    reference = Ridge(0.7, fit_intercept=False)
    np.testing.assert_allclose(solver.solve(y), reference.fit(x, y, weights).coef_.T, atol=1e-4)
    for held in (folds == fold for fold in range(4)):
        expected = reference.fit(x[~held], y[~held], weights[~held]).predict(x[held])
        np.testing.assert_allclose(solver.held_out(y)[held], expected, atol=1e-4)


def test_confidence_matches_accuracy_although_the_training_rows_are_fitted_too_well(tmp_path):
    x, y = vectors(3300, width=200, gap=0.15)
    probabilities, _ = on_last_rows(training_on(tmp_path, x, y, 300), 3000)
    accuracy = (probabilities.argmax(axis=1) == y[300:]).mean()
    assert 0.7 < accuracy < 0.9
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.06)


def test_noisy_weak_labels_help(tmp_path):
    x, y = vectors(1620, width=100, gap=0.3)
    given = y.copy()
    given[20:620:5] ^= 1
    alone, taught = (
        on_last_rows(training_on(tmp_path, x, given, 20, weak=600, alpha=alpha), 1000)[0].argmax(1)
        for alpha in (0, 1)
    )
    assert (taught == y[620:]).mean() > (alone == y[620:]).mean() + 0.1


def test_misleading_weak_labels_are_left_out(tmp_path):
    x, y = vectors(700, gap=0.5)
    y[200:] ^= 1
    training = training_on(tmp_path, x, y, 200, weak=500, alpha=1)
    fitted = ridge.fit(training, SETTINGS)
    assert fitted.notes["weak_data_kept"] is False
    without = replace(training, objective=training.objective.without_weak_data())
    assert same_tensors(fitted.tensors, ridge.fit(without, SETTINGS).tensors)


@pytest.mark.parametrize("weak_class_of", [[0, 0, 1], [0, -1, 1]])
def test_coarse_weak_labels_keep_the_classes_within_them_apart(tmp_path, weak_class_of):
    random, y = np.random.default_rng(0), np.arange(930) % 3
    x = random.normal(size=(930, 30)) + 1.5 * np.repeat(np.eye(3), 10, axis=1)[y]
    given = np.concatenate([y[:30], y[30:] // 2])
    training = training_on(tmp_path, x, given, 30, weak=600, alpha=1)
    training = replace(training, classes=list("abc"), weak_class_of=weak_class_of)
    probabilities, notes = on_last_rows(training, 300)
    assert notes["weak_data_kept"]
    assert (probabilities.argmax(axis=1) == y[-300:]).mean() > 0.95


@pytest.mark.parametrize("train", [2, 6])
def test_one_child_with_two_inputs_is_enough(tmp_path, train):
    x, y = vectors(20, gap=3)
    training = training_on(tmp_path, x, y, train)
    training = replace(training, inputs={**training.inputs, "constant": store_of(np.ones((20, 2)))})
    assert np.array_equal(on_last_rows(training, 10)[0].argmax(axis=1), y[10:])


def test_an_adversary_is_refused(tmp_path):
    with pytest.raises(InputError, match="no adversary"):
        ridge.fit(training_on(tmp_path, *vectors(40), 20, weak=20, beta=0.1), SETTINGS)
