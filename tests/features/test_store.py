from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vcmnet.features import store
from vcmnet.features.store import FeatureStore


@given(st.lists(st.integers(0, 9), min_size=1), st.booleans(), st.integers(0, 300), st.data())
def test_rows_come_back_from_memory_or_from_disk(lengths, is_sequence, limit, data):
    random = np.random.default_rng(0)
    arrays = [random.random((n, 3) if is_sequence else 3, np.float32) for n in lengths]
    rows = data.draw(st.lists(st.integers(0, len(arrays) - 1)))
    with patch.object(store, "MEMORY_LIMIT_BYTES", limit):
        stored = FeatureStore.from_arrays(iter(arrays), ["a", "b", "c"])
    assert (len(stored), stored.width, stored.is_sequence) == (len(arrays), 3, is_sequence)
    assert stored.lengths.tolist() == (lengths if is_sequence else [1] * len(arrays))
    for _ in range(2):
        for row, taken in zip(rows, stored.take(rows), strict=True):
            np.testing.assert_array_equal(taken, arrays[row])
            taken += 1  # A copy: the second round sees no change.


def test_an_empty_store():
    assert FeatureStore.from_arrays([], ["a", "b"]).take([]).shape == (0, 2)


def test_a_wrong_width_is_refused():
    with pytest.raises(ValueError, match="2 names"):
        FeatureStore.from_arrays([np.zeros(4)], ["a", "b"])
