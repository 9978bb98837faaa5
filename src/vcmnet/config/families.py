"""The families of models. A new one is a module and an entry here."""

from typing import Literal, NamedTuple


class FamilyEntry(NamedTuple):
    # The module with `fit` and `Predictor`, and the settings class, both below `vcmnet`.
    module: str
    settings: str
    takes: Literal["vectors", "frames", "waveform"]
    uses_weak_data: bool = False
    uses_unlabelled_data: bool = False
    # What it needs dev children for, besides a search.
    dev_use: Literal["stopping", "calibration", "none"] = "stopping"


FAMILIES = {
    "mlp": FamilyEntry("models.neural.mlp", "config.neural.MlpSettings", "vectors", True),
    "autoencoder": FamilyEntry(
        "models.neural.autoencoder", "config.neural.AutoencoderSettings", "vectors", True, True
    ),
    "gru": FamilyEntry("models.neural.gru", "config.neural.GruSettings", "frames", True),
    "end_to_end": FamilyEntry(
        "models.neural.end_to_end", "config.neural.EndToEndSettings", "waveform", True
    ),
    "finetune": FamilyEntry(
        "models.neural.finetune", "config.encoders.FinetuneSettings", "waveform", True
    ),
    "ridge": FamilyEntry(
        "models.ridge", "config.encoders.RidgeSettings", "vectors", True, dev_use="none"
    ),
    "svm": FamilyEntry(
        "models.svm", "config.classical.SvmSettings", "vectors", dev_use="calibration"
    ),
    "boaw": FamilyEntry(
        "models.boaw", "config.classical.BoawSettings", "frames", dev_use="calibration"
    ),
    "formants": FamilyEntry(
        "models.formants", "config.classical.FormantSettings", "frames", dev_use="calibration"
    ),
}
