"""The one exception that users see without a traceback."""


class InputError(Exception):
    """Problems that the user can fix. Each names the file, the place, the cause and a remedy."""

    @property
    def problems(self) -> list[str]:
        return [str(problem) for problem in self.args]

    def __str__(self) -> str:
        return "\n".join(self.problems)
