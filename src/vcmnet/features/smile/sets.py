"""What each feature set includes from the installed package, and the levels that it reads."""

from typing import NamedTuple


class FeatureSet(NamedTuple):
    # Files under the package's config folder, without `.conf.inc`.
    descriptor_configs: tuple[str, ...]
    functional_configs: tuple[str, ...]
    # The levels that the stock config joins, in its order.
    descriptor_levels: tuple[str, ...]
    functional_levels: tuple[str, ...]


FEATURE_SETS = {
    "compare": FeatureSet(
        ("compare/ComParE_2016_core.lld",),
        ("compare/ComParE_2016_core.func",),
        (
            "is13_lld_nzsmo",
            "is13_lldA_smo",
            "is13_lldB_smo",
            "is13_lld_nzsmo_de",
            "is13_lldA_smo_de",
            "is13_lldB_smo_de",
        ),
        (
            "is13_functionalsA",
            "is13_functionalsB",
            "is13_functionalsNz",
            "is13_functionalsF0",
            "is13_functionalsLLD",
            "is13_functionalsDelta",
        ),
    ),
    "egemaps": FeatureSet(
        ("gemaps/v01b/GeMAPSv01b_core.lld", "egemaps/v02/eGeMAPSv02_core.lld"),
        ("gemaps/v01b/GeMAPSv01b_core.func", "egemaps/v02/eGeMAPSv02_core.func"),
        ("egemapsv02_lldsetE_smo", "egemapsv02_lldsetF_smo"),
        (
            "gemapsv01b_functionalsF0",
            "gemapsv01b_functionalsLoudness",
            "egemapsv02_functionalsMeanStddevZ",
            "egemapsv02_functionalsMeanStddevVoiced",
            "egemapsv02_functionalsMeanUnvoiced",
            "gemapsv01b_temporalSet",
            "egemapsv02_leq",
        ),
    ),
}
