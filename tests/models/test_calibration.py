import numpy as np
import pytest
from scipy.special import softmax as reference

from vcmnet.labels import TASKS
from vcmnet.models.calibration import fit_temperature, softmax
from vcmnet.models.training import weak_class_of


@pytest.mark.parametrize("temperature", [0.3, 1, 4])
def test_the_temperature_that_drew_the_labels_is_recovered(temperature):
    random = np.random.default_rng(0)
    logits = random.normal(0, 2 * temperature, (3000, 4))
    truth = reference(logits / temperature, axis=1)
    targets = np.array([random.choice(4, p=row) for row in truth])
    assert fit_temperature(logits, targets) == pytest.approx(temperature, rel=0.1)
    np.testing.assert_allclose(softmax(logits, temperature), truth)


def test_a_few_right_answers_do_not_make_the_model_certain():
    logits = np.array([[1.0, 0.0], [0.0, 1.0]] * 2)
    assert softmax(logits, fit_temperature(logits, np.array([0, 1, 0, 1]))).max() < 0.85


def test_each_class_maps_to_the_weak_class_that_holds_it():
    assert weak_class_of(TASKS["five"], TASKS["linguistic"]) == [0, 0, 1, 1, 1]
    assert weak_class_of(TASKS["linguistic"], TASKS["vcm"]) == [-1, -1]
