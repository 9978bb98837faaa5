from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.metrics import balanced_accuracy_score
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

from vcmnet.config.classical import BoawSettings, FormantSettings, SvmSettings
from vcmnet.config.strategies import Objective
from vcmnet.errors import InputError
from vcmnet.features.store import FeatureStore
from vcmnet.models import boaw, formants, svm
from vcmnet.models.family import Examples, Training
from vcmnet.models.scaling import Standardiser

NAMES = ["pitch", "f1", "x", "y"]
SVM = SvmSettings(complexity=0.1, balanced=True, bound=5)
BOAW = BoawSettings(
    **SVM.model_dump(), codebook_size=16, codebook="kmeans", codebook_frames=900, assignments=2
)
FORMANTS = FormantSettings(descriptors=["pitch", "f1"])
SYSTEMS = [
    (svm, SVM, 2),
    (svm, SVM, 3),
    (boaw, BOAW, 2),
    (boaw, BOAW.model_copy(update={"codebook": "random"}), 3),
    (formants, FORMANTS, 2),
]


def fitted(family, settings, inputs, targets):
    """Trained on the first rows, as many as there are targets."""
    train = Examples(np.arange(len(targets)), np.asarray(targets), np.zeros(len(targets)))
    none = Examples(*np.zeros((3, 0), int))
    classes = [f"class {k}" for k in np.unique(targets)]
    training = Training(
        inputs, train, none, none, none, classes, [], [], Objective(), 1, "cpu", {}, Path()
    )
    return family.fit(training, settings)


def logits(family, settings, model, inputs, rows):
    tensors = safetensors.numpy.load(safetensors.numpy.save(model.tensors))
    return family.Predictor(tensors, settings, {}).logits(inputs, np.asarray(rows, int))


def stored(arrays):
    return {"features": FeatureStore.from_arrays(arrays, NAMES)}


def separable(family, classes):
    rng = np.random.default_rng(0)
    targets = np.arange(120) % classes
    arrays = [
        rng.normal(2 * np.eye(4)[k + 1], 1, (rng.integers(20, 60), 4)) * 1000 for k in targets
    ]
    return [a.mean(axis=0) for a in arrays] if family is svm else arrays, targets


@pytest.mark.parametrize(("family", "settings", "classes"), SYSTEMS)
def test_it_learns_and_scores_each_row_on_its_own(family, settings, classes):
    arrays, targets = separable(family, classes)
    inputs = stored(arrays)
    model = fitted(family, settings, inputs, targets[:60])
    together = logits(family, settings, model, inputs, range(60, 120))
    assert (together.argmax(axis=1) == targets[60:]).mean() > 0.8
    alone = [logits(family, settings, model, inputs, [row])[0] for row in range(60, 120)]
    np.testing.assert_allclose(alone, together, atol=1e-12)
    assert logits(family, settings, model, inputs, []).shape == (0, classes)


@pytest.mark.parametrize(("family", "settings", "classes"), SYSTEMS)
def test_only_training_rows_shape_the_model(family, settings, classes):
    arrays, targets = separable(family, classes)
    changed = arrays[:60] + [100 * array + 7 for array in arrays[60:]]
    first, second = (fitted(family, settings, stored(a), targets[:60]) for a in (arrays, changed))
    np.testing.assert_equal(first.tensors, second.tensors)


@given(st.integers(2, 4), st.sampled_from([1e-4, 1e-2, 1.0]), st.booleans())
def test_the_svm_finds_the_boundaries_that_liblinear_finds(classes, complexity, balanced):
    targets = np.minimum(np.arange(150) % 7, classes - 1)
    vectors = np.random.default_rng(classes).normal(np.eye(4)[targets])
    settings = SvmSettings(complexity=complexity, balanced=balanced, bound=None)
    with mock.patch.object(svm, "_CACHED_VALUES", 200):
        model = fitted(svm, settings, stored(vectors), targets)
    scores = logits(svm, settings, model, stored(vectors), range(150))

    standard = (vectors - vectors.mean(axis=0)) / vectors.std(axis=0)
    # liblinear shrinks the bias like any weight, unless its constant feature is large.
    reference = LinearSVC(C=complexity, dual=False, intercept_scaling=1000, tol=1e-12)
    reference.fit(
        standard, targets, compute_sample_weight("balanced" if balanced else None, targets)
    )
    margins = scores[:, 1] if classes == 2 else scores / 2
    np.testing.assert_allclose(margins, reference.decision_function(standard), atol=0.005)


def test_balancing_lets_the_svm_find_rare_classes():
    targets = np.tile([0] * 18 + [1, 2], 40)
    inputs = stored(np.random.default_rng(0).normal(1.5 * np.eye(4)[targets]))

    def uar(balanced):
        settings = SvmSettings(complexity=0.001, balanced=balanced, bound=None)
        model = fitted(svm, settings, inputs, targets[:400])
        predicted = logits(svm, settings, model, inputs, range(400, 800)).argmax(axis=1)
        return balanced_accuracy_score(targets[400:], predicted)

    assert uar(True) > 0.65 > 0.45 > uar(False)


def test_the_svm_joins_several_inputs():
    arrays, targets = separable(svm, 2)
    inputs = {"flat": FeatureStore.from_arrays(np.ones((120, 1)), ["one"])} | stored(arrays)
    model = fitted(svm, SVM, inputs, targets)
    assert (logits(svm, SVM, model, inputs, range(120)).argmax(axis=1) == targets).all()


@given(st.integers(1, 50), st.integers(2, 40), st.integers(1, 45))
def test_the_histogram_counts_the_nearest_words(length, size, assignments):
    rng = np.random.default_rng([length, size])
    frames, words = rng.normal(size=(length, 4)), rng.normal(size=(size, 4))
    nearest = cdist((frames - 1) / 2, words).argsort(axis=1)[:, :assignments]
    codebook = boaw.Codebook(words, Standardiser(np.ones(4), np.full(4, 2), None), assignments)
    expected = np.bincount(nearest.ravel(), minlength=size) / nearest.size
    np.testing.assert_allclose(codebook.histogram(frames), expected, rtol=1e-6)


def test_fewer_distinct_frames_than_words_make_a_smaller_codebook():
    inputs = stored([np.eye(4)[[k, k, 2, 3]] for k in (0, 1, 0, 1)])
    assert fitted(boaw, BOAW, inputs, [0, 1, 0, 1]).notes["words"] == 4


@pytest.mark.parametrize("above", [0, 1])
def test_the_formant_threshold_lies_between_the_classes_whichever_is_above(above):
    voiced_frames = [1, 2, 3, 7, 9]
    inputs = stored([np.where(np.arange(10)[:, None] < n, 1, [0, 1, 1, 1]) for n in voiced_frames])
    model = fitted(formants, FORMANTS, inputs, [1 - above] * 3 + [above] * 2)
    assert model.notes == {"threshold": 0.5, "class_above": f"class {above}"}


def test_formants_explains_what_it_cannot_do():
    arrays, targets = separable(formants, 3)
    with pytest.raises(InputError, match="two classes"):
        fitted(formants, FORMANTS, stored(arrays), targets)
    with pytest.raises(InputError, match="egemaps_lld"):
        fitted(formants, FormantSettings(descriptors=["f9"]), stored(arrays), targets % 2)
