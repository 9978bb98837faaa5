"""Settings of the per-child measures, their validation and the exports."""

from pydantic import Field

from vcmnet.config.base import Settings


class MeasureSettings(Settings):
    level: float = Field(ge=0.5, lt=1)
    min_vocalisations: int = Field(ge=1)
    min_validation_vocalisations: int = Field(ge=1)
    by: list[str]
    prefer: list[str]
    min_overlap: float = Field(gt=0, le=1)
    annotate_next: int = Field(ge=1)
