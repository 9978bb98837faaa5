"""The card that travels with a model. It names no child."""

from typing import Any

_SYNTHETIC = (
    "**Trained on synthetic audio.** It shows that the workflow runs, says nothing about accuracy "
    "on children, and is refused for any other audio."
)
_LIMITS = """## Limits

- The dev children also chose the epoch and the settings, so the dev scores are optimistic. Report
  the test or cross-validation scores.
- Other ages, languages, recorders and segmenters can lower accuracy. Validate on some annotated
  children of your own.
- It classifies segments that are already cut, and assumes that each holds the key child.
- It is a research tool, and gives no diagnosis.
- Features made by openSMILE are licensed for research only.
"""


def card_text(description: dict[str, Any]) -> str:
    dev = description["dev"]
    lines = [f"# Model `{description['strategy']}`", ""]
    if description["synthetic"]:
        lines += [_SYNTHETIC, ""]
    lines += [
        f"A `{description['model']}` model on {' and '.join(description['input'])}.",
        "model.json holds its settings and library versions.",
        "",
        "## Task",
        "",
        *(f"- `{name}`: {', '.join(labels)}" for name, labels in description["task"].items()),
        "",
        "## Data",
        "",
        "| Partition | Children | Vocalisations | Minutes | Median length (ms) |",
        "|---|---|---|---|---|",
        *(
            f"| {name} | {n['children']} | {n['vocalisations']} | {n['minutes']} "
            f"| {n['median_ms']} |"
            for name, n in description["data"].items()
        ),
        "",
        "## Scores on dev",
        "",
        f"UAR {dev['uar']:.1%} and accuracy {dev['war']:.1%}, over {dev['n']} vocalisations "
        f"of {dev['classes']} of the {len(description['classes'])} classes.",
        "",
        _LIMITS,
    ]
    return "\n".join(lines)
