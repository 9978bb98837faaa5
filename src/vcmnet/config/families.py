"""The families of models. A new one is a module and an entry here."""

from typing import Literal, NamedTuple


class FamilyEntry(NamedTuple):
    # The module with `fit` and `Predictor`, and the settings class, both below `vcmnet`.
    module: str
    settings: str
    takes: Literal["vectors", "frames", "waveform"]
    uses_weak_data: bool = False
    uses_unlabelled_data: bool = False
    # To stop or to calibrate. One that does neither needs dev children only for a search.
    uses_dev: bool = True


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
        "models.ridge", "config.encoders.RidgeSettings", "vectors", True, uses_dev=False
    ),
    "svm": FamilyEntry("models.svm", "config.classical.SvmSettings", "vectors"),
    "boaw": FamilyEntry("models.boaw", "config.classical.BoawSettings", "frames"),
    "formants": FamilyEntry("models.formants", "config.classical.FormantSettings", "frames"),
}
