"""The base of every block of settings."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Types and limits only: the defaults stand once, in the workflow's config.yaml."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )
