import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from neural_data import store_of
from sklearn.preprocessing import StandardScaler

from vcmnet.models import scaling
from vcmnet.models.scaling import Standardiser, row_blocks


@given(st.integers(0, 1000), st.integers(1, 40), st.sampled_from([0, 1e4]))
def test_blocks_give_the_figures_of_the_whole(seed, pieces, offset):
    values = (np.random.default_rng(seed).normal(size=(30, 5)) + offset).astype(np.float32)
    scaler = Standardiser.from_blocks(np.array_split(values, pieces), None)
    expected = StandardScaler().fit(values.astype(float))
    np.testing.assert_allclose(scaler.mean, expected.mean_, rtol=1e-6)
    np.testing.assert_allclose(scaler.scale, expected.scale_, rtol=1e-6)


def test_only_the_frames_of_the_given_rows_count(monkeypatch):
    monkeypatch.setattr(scaling, "BLOCK_VALUES", 2)
    store = store_of([np.array([[1.0], [3.0], [1.0]]), np.array([[900.0]]), np.array([[3.0]])])
    scaler = Standardiser.fit(store, np.array([0, 2]), None)
    assert (scaler.mean, scaler.scale) == (2, 1)
    assert [list(block) for block in row_blocks(store, np.array([2, 0, 1]))] == [[2], [0, 1]]


def test_outliers_are_bounded_and_constants_stay_finite():
    scaler = Standardiser.from_blocks([np.array([[0, 7], [2, 7]], np.float32)], 5)
    restored = Standardiser.from_tensors(scaler.tensors(), 5)
    values = np.array([[6760, 7], [-np.inf, 8], [2, 7]], np.float32)
    assert restored(values).tolist() == [[5, 0], [-5, 1], [1, 0]]
    assert values[0, 0] == 6760


def test_no_rows_are_refused():
    with pytest.raises(ValueError, match="at least one row"):
        Standardiser.from_blocks([], None)
