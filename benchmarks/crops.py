"""Cut each clip of a corpus down to its loudest second, about the length of a vocalisation.

    python benchmarks/crops.py FOLDER OUT

OUT is then a FOLDER for accuracy.py and weak_supervision.py. A crop keeps its clip's label.
"""

import argparse
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile


def loudest_second(signal, rate):
    if len(signal) <= rate:
        return signal
    energy = np.cumsum(np.r_[0, signal.astype(float) ** 2])
    start = np.argmax(energy[rate:] - energy[:-rate])
    return signal[start : start + rate]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path, help="a new folder")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True)
    table = pd.read_csv(arguments.folder / "recordings.csv", dtype=str, keep_default_na=False)
    for name in table["audio"]:
        source, crop = arguments.folder / name, arguments.out / Path(name).name
        try:
            signal, rate = soundfile.read(source, dtype="int16")
        except (soundfile.LibsndfileError, ValueError):
            # The workflow gives such a clip its reason.
            shutil.copyfile(source, crop)
            continue
        soundfile.write(crop, loudest_second(signal, rate), rate)
    table["audio"] = [Path(name).name for name in table["audio"]]
    table.to_csv(arguments.out / "recordings.csv", index=False)


if __name__ == "__main__":
    main()
