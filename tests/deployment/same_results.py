"""Fail unless two score files are the same: same_results.py EXPECTED ACTUAL."""

import sys

from vcmnet.files import read_json

expected, actual = map(read_json, sys.argv[1:])
for scores in (expected, actual):
    # A conda environment has its own patch release of Python.
    del scores["provenance"]["versions"]["python"]
if different := [key for key in expected | actual if expected.get(key) != actual.get(key)]:
    sys.exit("\n".join(f"{key}: {expected.get(key)} != {actual.get(key)}" for key in different))
print(f"Same results as the local run: UAR {actual['uar']:.4f} on the synthetic corpus.")
