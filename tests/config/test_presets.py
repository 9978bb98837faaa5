"""The presets against figures printed in the papers."""

import pytest

from vcmnet.config.load import load_config


def trials(config, name):
    strategy = config.strategies[name]
    return [strategy.trial(values) for values in strategy.search_points(config.seed)]


def test_vcmnet2019_keeps_the_papers_split_and_network_in_every_trial():
    config = load_config({"preset": "vcmnet2019"})
    assert config.split.by == "random"
    assert config.split.train == pytest.approx(8194 / 16827, abs=0.001)
    weights = {"baseline": (0, 0), "mtl": (1, 0), "adversarial": (0, 1), "amtl": (1, 1)}
    for name, in_use in weights.items():
        for _, objective, net in trials(config, name):
            assert (objective.alpha > 0, objective.beta > 0) == in_use
            assert (net.layers, net.head_layers, net.units, net.batch_size) == (3, 2, 100, 128)
            assert (net.dropout, net.l2, net.learning_rate) == (0.2, 1e-4, 1e-3)
            assert not (net.balanced or net.bound or net.averaging or net.input_dropout)
    assert len({str(trial.values) for trial in trials(config, "amtl_search")}) == 30


def test_zhang2018_holds_the_sweeps_of_figure_2():
    config = load_config({"preset": "zhang2018"})
    assert config.split.by == "child"
    assert config.split.train == pytest.approx(2547 / 6298, abs=0.001)
    sizes = [len(trials(config, name)) for name in config.report.strategies]
    assert sizes == [1, 6, 6, 15, 15, 25, 25, 1]
    assert {"layers": 4, "units": 160} in [trial.values for trial in trials(config, "gru_egemaps")]
    assert {trial.settings.complexity for trial in trials(config, "boaw_compare")} == {1e-4}


def test_changing_one_strategy_leaves_those_that_share_its_grid():
    own = {"gru_egemaps": {"settings": {"layers": 2}}}
    config = load_config({"preset": "zhang2018", "strategies": own})
    assert [len(trials(config, name)) for name in ("gru_egemaps", "gru_compare")] == [5, 25]
