"""Settings of the 2018 paper's systems that are not networks."""

from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from vcmnet.config.base import Settings


class SvmSettings(Settings):
    complexity: PositiveFloat
    balanced: bool
    bound: PositiveFloat | None


class BoawSettings(SvmSettings):
    codebook_size: int = Field(ge=2)
    codebook: Literal["kmeans", "random"]
    codebook_frames: PositiveInt
    assignments: PositiveInt

    @model_validator(mode="after")
    def _sizes_fit(self) -> Self:
        if not self.assignments < self.codebook_size <= self.codebook_frames:
            raise ValueError("codebook_size must be above assignments and at most codebook_frames")
        return self


class FormantSettings(Settings):
    descriptors: list[str] = Field(min_length=1)
