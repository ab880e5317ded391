"""Transcribe the clips with Whisper, and list the words that it hears otherwise.

With `--retakes N` a misheard clip is spoken again, up to N times, and the best is kept.
"""

import argparse
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import jiwer
import numpy as np
from ctranslate2.converters import TransformersConverter
from faster_whisper import WhisperModel

from lines import ROOT, VOICE, all_lines, read_aloud
from make import MODELS, load, make_clip
from opus import Samples

RATE = 16000
# Whisper takes as long over one word as over 30 s, so clips are joined.
WINDOW_S = 28
GAP = np.zeros(RATE // 3, np.float32)
TEXTS = all_lines("woman")
VOICES = {guide: load(guide) for guide in MODELS}

# A guide and a message's id.
Clip = tuple[str, str]
# What was said, and what was heard.
Slip = tuple[str, str]


def load_recogniser() -> WhisperModel:
    folder = ROOT / "target" / "whisper-small"
    if not folder.exists():
        converter = TransformersConverter(
            "openai/whisper-small", copy_files=["tokenizer.json"]
        )
        converter.convert(str(folder), quantization="int8")
    return WhisperModel(str(folder), compute_type="int8")


def path_of(clip: Clip) -> Path:
    return VOICE / clip[0] / f"{clip[1]}.opus"


def decode(clip: Clip) -> Samples:
    command = ["opusdec", "--quiet", f"--rate={RATE}", str(path_of(clip)), "-"]
    raw = subprocess.run(command, capture_output=True, check=True).stdout
    return (np.frombuffer(raw, "<i2") / 32768).astype(np.float32)


def words_of(text: str) -> list[str]:
    return re.findall("[a-z']+", read_aloud(text.strip() or ".").lower())


def sound_of(words: str) -> str:
    """So that "rays" is not taken to differ from "raise", or "metre" from "meter"."""
    phonemes = "".join(p for part in VOICES["man"].phonemize(words) for p in part)
    return re.sub("[ˈˌːʲ ]", "", phonemes).replace("ɐ", "ə")


def windows(clips: list[Clip]) -> Iterator[tuple[list[Clip], Samples]]:
    held: list[Clip] = []
    samples = GAP
    for clip in clips:
        own = decode(clip)
        if held and len(samples) + len(own) > WINDOW_S * RATE:
            yield held, samples
            held, samples = [], GAP
        held.append(clip)
        samples = np.concatenate([samples, own, GAP])
    if held:
        yield held, samples


def slips_in(clips: list[Clip], recogniser: WhisperModel) -> dict[Clip, list[Slip]]:
    slips: dict[Clip, list[Slip]] = {clip: [] for clip in clips}
    for held, samples in windows(clips):
        segments, _ = recogniser.transcribe(
            samples, language="en", beam_size=1, temperature=0, without_timestamps=True
        )
        heard = words_of(" ".join(segment.text for segment in segments))
        owned = [(clip, word) for clip in held for word in words_of(TEXTS[clip[1]])]
        said = [word for _, word in owned]
        chunks = jiwer.process_words(" ".join(said), " ".join(heard)).alignments[0]
        # What lies between two stretches that agree.
        agreed = [chunk for chunk in chunks if chunk.type == "equal"]
        starts = [(0, 0)] + [(c.ref_end_idx, c.hyp_end_idx) for c in agreed]
        ends = [(c.ref_start_idx, c.hyp_start_idx) for c in agreed] + [(None, None)]
        for (said_from, heard_from), (said_to, heard_to) in zip(starts, ends):
            slip = (
                " ".join(said[said_from:said_to]),
                " ".join(heard[heard_from:heard_to]),
            )
            if slip[0] != slip[1] and sound_of(slip[0]) != sound_of(slip[1]):
                owners = owned[said_from:said_to] or [owned[max(said_from - 1, 0)]]
                for clip in {clip for clip, _ in owners}:
                    slips[clip].append(slip)
    return slips


def badness(slips: list[Slip]) -> int:
    """Long words matter most, and the anatomical ones are long."""
    return sum(max(len(said), len(heard)) for said, heard in slips)


def retake(slips: dict[Clip, list[Slip]], recogniser: WhisperModel) -> None:
    earlier = {clip: path_of(clip).read_bytes() for clip in slips if slips[clip]}
    for guide, name in earlier:
        make_clip(VOICES[guide], TEXTS[name], path_of((guide, name)))
    for clip, found in slips_in(list(earlier), recogniser).items():
        if badness(found) < badness(slips[clip]):
            slips[clip] = found
        else:
            path_of(clip).write_bytes(earlier[clip])


def report(slips: dict[Clip, list[Slip]]) -> None:
    misheard = {clip: found for clip, found in slips.items() if found}
    for (guide, name), found in misheard.items():
        print(
            f"{guide}/{name}:", "; ".join(f"{said} > {heard}" for said, heard in found)
        )
    print(f"{len(misheard)} of {len(slips)} clips are misheard\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="such as man/greeting-near; else all")
    parser.add_argument("--retakes", type=int, default=0)
    arguments = parser.parse_args()
    every = [(guide, name) for guide in MODELS for name in all_lines(guide)]
    clips = [clip for clip in every if "/".join(clip) in arguments.names] or every
    recogniser = load_recogniser()
    slips = slips_in(clips, recogniser)
    report(slips)
    for _ in range(arguments.retakes):
        retake(slips, recogniser)
        report(slips)


if __name__ == "__main__":
    main()
