"""Writes sound as Opus."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 22050


def encode(samples: Samples, path: Path, kbps: int, tags: dict[str, str]) -> None:
    command = ["opusenc", "--quiet", "--raw", "--raw-chan=1", f"--raw-rate={RATE}"]
    command += ["--speech", f"--bitrate={kbps}", "--framesize=60", "--padding=0"]
    command += [f"--comment={key}={value}" for key, value in tags.items()]
    raw = (samples * 32767).astype("<i2").tobytes()
    subprocess.run([*command, "-", path], input=raw, check=True)
