"""The scores that the two papers print. They come from other data, and are kept apart."""

import pandas as pd

from vcmnet.report.blocks import Section, Table

# Percentages, with the papers' own stars.
TABLE_2019 = {
    "columns": ["Development|F1", "Development|UAR", "Test|F1", "Test|UAR"],
    "Baseline": ["49.5", "47.7", "47.4", "45.5"],
    "Multi-task learning": ["50.9", "54.3*", "48.6", "50.1*"],
    "Domain adversarial training": ["51.9*", "54.6*", "49.5", "50.0*"],
    "Adversarial multi-task learning": ["51.7*", "53.9*", "49.6*", "50.0*"],
}
TABLE_2018 = {
    "columns": ["Development|UAR", "Development|WAR", "Test|UAR", "Test|WAR"],
    "Baseline (missing formants)": ["44.2", "61.9", "43.8", "56.6"],
    "Functionals (eGeMAPS)": ["73.9", "79.9", "66.8", "74.0"],
    "Functionals (ComParE16)": ["71.0", "79.8", "67.7", "76.8"],
    "Bag of audio words (eGeMAPS)": ["72.2", "70.8", "68.4", "67.1"],
    "Bag of audio words (ComParE16)": ["71.3", "71.4", "69.5", "71.2"],
    "GRU (eGeMAPS)": ["72.5", "74.3", "66.7", "70.6"],
    "GRU (ComParE16)": ["71.3", "71.0", "70.4", "70.5"],
    "End-to-end": ["61.9", "83.6", "63.2", "80.1"],
}


def published_section() -> Section:
    return Section(
        "published",
        "Published scores, from other data",
        [
            "These figures are copied from the papers. They were measured on the authors' own "
            "corpora and splits, so they cannot be compared with this run's, and this run does "
            "not reproduce them.",
            _table(
                TABLE_2019,
                "published_2019",
                "Al Futaisi et al. (2019), Table 2",
                "Four classes, 16,827 vocalisations, split at random so that test children were "
                "also trained on. * is the paper's two-tailed z-test. doi:10.1145/3340555.3353751",
            ),
            _table(
                TABLE_2018,
                "published_2018",
                "Zhang et al. (2018), Table 3",
                "Linguistic against non-linguistic, 6,298 vocalisations, split by child. "
                "doi:10.21437/Interspeech.2018-2523",
            ),
        ],
    )


def _table(printed: dict[str, list[str]], name: str, title: str, caption: str) -> Table:
    cells = pd.DataFrame(printed).set_index("columns").T
    data = cells.map(lambda cell: float(cell.rstrip("*")) / 100)
    data = data.rename(columns=lambda column: column.lower().replace("|", "_"))
    data = data.reset_index(names="system").assign(source=f"{title}; from other data")
    shown = cells.map(lambda cell: cell.ljust(5, "\u2007")).add_suffix(" %")
    return Table(name, title, caption, data, shown.reset_index(names="System"))
