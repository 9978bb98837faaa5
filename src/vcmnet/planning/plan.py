"""The files and settings of each job. Rules ask here, and hold no logic themselves."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from vcmnet.config.families import FAMILIES
from vcmnet.config.load import load_config
from vcmnet.config.splits import FEWEST_CHILDREN
from vcmnet.config.strategies import INPUT_KINDS
from vcmnet.errors import InputError
from vcmnet.planning import reuse
from vcmnet.planning.digests import code_digest, digest, stat_digest
from vcmnet.planning.sources import corpus_sources, synthetic_folder
from vcmnet.planning.units import Unit, group_units

_SUPERVISION_OF_PARTITION = {"weak": "weak", "unlabelled": "none"}


class Plan:
    def __init__(self, overrides: Mapping[str, Any]) -> None:
        self.overrides = dict(overrides)
        self.config = load_config(overrides)
        self.results = os.path.normpath(self.config.results)
        self.cache = os.path.normpath(self.config.cache)
        self.sources = corpus_sources(self.config)
        self.units = group_units(self.sources, self.cache)
        self.builtin = self.config.recordings is None
        self.synthetic_folder = synthetic_folder(self.config)
        self._fingerprints: dict[str, reuse.Receipt] = {}

    def settings(self, *keys: str) -> dict[str, Any]:
        """Those parts of the config as plain data, whose changes Snakemake notices."""
        return self.config.model_dump(mode="json", include=set(keys))

    @cached_property
    def corpus_digest(self) -> str:
        return digest([source[:-1] for source in self.sources])

    @cached_property
    def has_weak_data(self) -> bool:
        return bool(self.units_with("weak"))

    def units_with(self, *supervisions: str) -> list[str]:
        return [
            n for n, unit in self.units.items() if not unit.supervisions.isdisjoint(supervisions)
        ]

    @cached_property
    def annotated_units(self) -> list[str]:
        """Human labels, and every other annotation of the same audio."""
        audio = {source.audio for source in self.sources if source.supervision == "strong"}
        return [n for n, unit in self.units.items() if not audio.isdisjoint(unit.reading["audio"])]

    @cached_property
    def annotated_children(self) -> int:
        return len({source.child for source in self.sources if source.supervision == "strong"})

    @property
    def can_validate(self) -> bool:
        """Whether enough children have human labels for predictions by a model new to them."""
        return self.annotated_children >= (1 if self.borrowed_model else FEWEST_CHILDREN)

    # Segments

    def generated_files(self, units: Iterable[Unit]) -> list[str]:
        """Users' own files are tracked by fingerprint instead: a path may hold any character."""
        if not self.builtin:
            return []
        sources = [source for unit in units for source in unit.sources]
        return sorted({path for source in sources for path in (source.audio, source.annotation)})

    def segment_files(self, unit: str) -> dict[str, str]:
        stem = f"{self.cache}/segments/{unit}"
        return {"segments": f"{stem}.parquet", "facts": f"{stem}.json"}

    @cached_property
    def reader_settings(self) -> dict[str, Any]:
        return self.settings("readers", "segments")

    def fingerprints(self, unit: str) -> reuse.Receipt:
        if unit not in self._fingerprints:
            settings = self.reader_settings
            self._fingerprints[unit] = reuse.fingerprints(
                self.units[unit].reading, settings["readers"], settings["segments"]
            )
        return self._fingerprints[unit]

    def annotation_mb(self, unit: str) -> int:
        path = self.units[unit].reading["annotation"]
        return os.path.getsize(path) // 10**6 if os.path.isfile(path) else 0

    # Features

    @cached_property
    def feature_folders(self) -> dict[str, str]:
        """Each input's folder. An encoder's is named after its settings too."""
        encoders = self.config.encoders.items()
        return {name: name for name in INPUT_KINDS if name != "waveform"} | {
            name: f"{name}-{digest(settings.model_dump())[:8]}" for name, settings in encoders
        }

    def encoder_folder(self, name: str) -> str:
        return f"{self.cache}/encoders/{self.feature_folders[name]}"

    def encoder_files_digest(self, name: str) -> str:
        """Covers an encoder given as a local folder, and is constant for one given by name."""
        values = self.config.encoders[name].model_dump().values()
        return "".join(folder_digest(v) for v in values if isinstance(v, str) and os.path.isdir(v))

    def shard(self, name: str, unit: str) -> str:
        return f"{self.cache}/features/{self.feature_folders[name]}/{unit}.parquet"

    def shards(self, names: Iterable[str], units: list[str]) -> list[str]:
        return [self.shard(name, unit) for name in names if name != "waveform" for unit in units]

    def features_hold(self, folder: str, unit: str) -> bool:
        return bool(self.units[unit].reading["annotation"]) and reuse.features_hold(
            self.units[unit].reading,
            self.fingerprints(unit),
            self.config.readers,
            self.segment_files(unit)["facts"],
            f"{self.cache}/features/{folder}/{unit}.json",
        )

    def extractor_code(self, name: str) -> str:
        other = "features.encoders" if name in INPUT_KINDS else "features.smile"
        return code_digest("jobs.features", without=(other,))

    # Models

    def can_train(self, strategy: str) -> bool:
        return self.has_weak_data or not self.config.strategies[strategy].needs_weak_data

    def strategy_inputs(self, strategy: str, units: list[str]) -> dict[str, list[str]]:
        """What running a strategy's model on these units reads."""
        chosen = self.config.strategies[strategy]
        # The waveform is cut from the audio, whose fingerprint is in the unit's facts.
        sound = units if "waveform" in chosen.input else []
        return {
            "shards": self.shards(chosen.input, units),
            "sound": [self.segment_files(unit)["facts"] for unit in sound],
            "encoders": [self.encoder_folder(name) for name in chosen.encoders],
        }

    def training_inputs(self, strategy: str) -> dict[str, list[str]]:
        if not self.can_train(strategy):
            raise InputError(
                f"The strategy `{strategy}` learns from weak labels, and {self.config.recordings} "
                "has none. Add LENA .its files, or rows whose `supervision` is `weak`, or use "
                "`baseline`."
            )
        partitions = self.config.strategies[strategy].partitions
        supervisions = [_SUPERVISION_OF_PARTITION.get(name, "strong") for name in partitions]
        return self.strategy_inputs(strategy, self.units_with(*supervisions))

    def gpus(self, strategy: str) -> int:
        """How many GPUs its training asks a scheduler for."""
        family = FAMILIES[self.config.strategies[strategy].model]
        return int(self.config.device == "cuda" and family.module.startswith("models.neural."))

    def dev_use(self, strategy: str) -> str:
        return FAMILIES[self.config.strategies[strategy].model].dev_use

    def search_points(self, strategy: str) -> list[dict[str, Any]]:
        return self.config.strategies[strategy].search_points(self.config.seed)

    def recipe(self, strategy: str) -> dict[str, Any]:
        """All that defines how a strategy trains, apart from its search."""
        chosen = self.config.strategies[strategy]
        return self.settings("task", "weak_task", "seed", "device", "segments", "preset") | {
            "name": strategy,
            "strategy": chosen.model_dump(mode="json", exclude={"search", "trials"}),
            "partitions": chosen.partitions,
        }

    def model_code(self, job: str, strategy: str) -> str:
        family = FAMILIES[self.config.strategies[strategy].model].module
        extractors = ("features.encoders", "features.smile")
        return code_digest(job, without=(*extractors, "synthetic")) + code_digest(family)

    @cached_property
    def one_repeat(self) -> dict[str, Any]:
        """How a repeat of cross-validation splits. Adding repeats leaves earlier ones alone."""
        settings = self.settings("split", "cross_validation")
        settings["cross_validation"]["repeats"] = 1
        return settings

    @cached_property
    def prediction_code(self) -> str:
        families = [family.module for family in FAMILIES.values()] if self.borrowed_model else []
        return code_digest("jobs.prediction", *families)

    @cached_property
    def borrowed_model(self) -> dict[str, str] | None:
        """A model folder from elsewhere that prediction uses, with a digest of its files."""
        folder = self.config.prediction.model
        return None if folder is None else {"folder": folder, "files": folder_digest(folder)}


def folder_digest(folder: str) -> str:
    paths = [os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names]
    return stat_digest(sorted(p for p in paths if not os.path.basename(p).startswith(".")))
