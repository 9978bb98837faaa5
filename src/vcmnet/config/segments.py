"""Which vocalisations are usable, and how long a recording may be."""

from typing import Self

from pydantic import Field, model_validator

from vcmnet.config.base import Settings


class SegmentSettings(Settings):
    # openSMILE has no features for less than 60 ms.
    min_ms: int = Field(ge=60)
    max_ms: int = Field(le=600_000)
    overrun_ms: int = Field(ge=0)
    max_recording_hours: float = Field(gt=0)

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.min_ms > self.max_ms:
            raise ValueError("min_ms is greater than max_ms")
        return self
