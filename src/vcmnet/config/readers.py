"""Where each annotation format keeps the key child, and what its codes mean."""

from typing import Annotated, Literal

from pydantic import Field

from vcmnet.config.base import Settings

Names = Annotated[list[str], Field(min_length=1)]


class EafSettings(Settings):
    child_tiers: Names
    label_tiers: list[str]
    codes: dict[str, str]
    region_tiers: list[str]
    not_region_tiers: list[str]
    outside_regions: Literal["keep", "trim", "drop"]
    words_are_canonical: bool
    word_tiers: list[str]


class TextGridSettings(Settings):
    child_tiers: Names
    codes: dict[str, str]


class LenaSettings(Settings):
    speakers: Names
    unit: Literal["vocalisation", "segment"]


class RttmSettings(Settings):
    speakers: Names
    vcm_codes: dict[str, str]


class ReaderSettings(Settings):
    eaf: EafSettings
    textgrid: TextGridSettings
    lena: LenaSettings
    rttm: RttmSettings
    childproject_sets: dict[str, Literal["strong", "weak", "none"]]
    childproject_profile: str | None
