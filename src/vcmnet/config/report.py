"""What the report holds."""

from vcmnet.config.base import Settings


class ReportSettings(Settings):
    strategies: list[str]
    cross_validation: bool
    measures: bool
