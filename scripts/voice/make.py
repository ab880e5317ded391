"""Make the guides' clips in assets/voice: those whose text is new or has changed."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from mutagen.oggopus import OggOpus
from piper import PiperVoice, SynthesisConfig

from lines import VOICE, all_lines, read_aloud
from opus import RATE, Samples, encode

MODELS = {
    "woman": "en/en_GB/cori/high/en_GB-cori-high.onnx",
    "man": "en/en_US/john/medium/en_US-john-medium.onnx",
}
# A little steadier than the models' own, which makes fewer slips.
DELIVERY = SynthesisConfig(noise_scale=0.55, noise_w_scale=0.6)
# The lips start before the sound, and a sound device needs a moment too.
LEAD_S = 0.1
BETWEEN_SENTENCES_S = 0.25
LOUDNESS = 0.1
# Both models time a phoneme this much late, by where a "p" or a "b" stops the sound.
ALIGNMENT_LAG_S = 0.06
# Every visitor hears the introduction and the greetings, so they get more of the 6 MB.
LESSON_KBPS, OTHER_KBPS = 11, 20
# Words that the phonemiser gets wrong, or that a voice then slurs.
PRONUNCIATIONS = {
    "contract": "kəntɹˈakt",
    "contracts": "kəntɹˈakts",
    "pupils close": "pjˈuːpəlz klˈəʊz",
    "dioptres": "daɪˈɒptəz",
    "dioptre": "daɪˈɒptə",
    "dilated": "dˈaɪleɪtɪd",
    "dilates": "dˈaɪleɪts",
    "apraclonidine": "ˌapɹəklˈɒnɪdiːn",
    "pilocarpine": "pˌaɪləʊkˈɑːpiːn",
    "retinoscope": "ɹˈɛtɪnəskˌəʊp",
    "phoria": "fˈɔːɹiə",
    "exophoria": "ˌɛksəʊfˈɔːɹiə",
    "tropia": "tɹˈəʊpiə",
    "esotropia": "ˌiːsəʊtɹˈəʊpiə",
    "iris": "ˈaɪəɹɪs",
    "presbyopia": "pɹˌɛzbiˈəʊpiə",
    "strabismus": "stɹəbˈɪzməs",
    "varifocals": "vˈeəɹɪfˌəʊkəlz",
}


@dataclass
class Take:
    samples: Samples
    # Each symbol, and how many samples it lasts.
    phonemes: list[tuple[str, int]]


def load(guide: str) -> PiperVoice:
    hf_hub_download("rhasspy/piper-voices", MODELS[guide] + ".json")
    model = hf_hub_download("rhasspy/piper-voices", MODELS[guide])
    return PiperVoice.load(model, include_alignments=True)


def speak(voice: PiperVoice, text: str) -> Take:
    pieces, phonemes = [], []
    for index, sentence in enumerate(re.split(r"(?<=[.?!]) ", read_aloud(text))):
        gap = round(RATE * (BETWEEN_SENTENCES_S if index else LEAD_S))
        pieces.append(np.zeros(gap, np.float32))
        phonemes.append(("^", gap))
        (chunk,) = voice.synthesize(pronounced(voice, sentence), DELIVERY, True)
        samples = chunk.audio_float_array
        level = np.sqrt(np.mean(samples[abs(samples) > 0.02] ** 2))
        pieces.append(samples * min(LOUDNESS / level, 0.9))
        timed = chunk.phoneme_alignments
        phonemes += [(each.phoneme, int(each.num_samples)) for each in timed]
    return Take(np.concatenate(pieces), phonemes)


def pronounced(voice: PiperVoice, sentence: str) -> str:
    """As one block of phonemes, since a block for one word loses the punctuation."""
    phonemes = " ".join("".join(part) for part in voice.phonemize(sentence))
    for word, wanted in PRONUNCIATIONS.items():
        phonemes = phonemes.replace("".join(voice.phonemize(word)[0]), wanted)
    return f"[[{phonemes}]]"


def timings(take: Take) -> str:
    """Each phoneme with its length in hundredths of a second. `_` is a pause."""
    starts: list[tuple[str, int]] = []
    elapsed = stress = 0
    for symbol, length in take.phonemes:
        if symbol in "ˈˌ":
            stress += length
        elif symbol == "^" or (symbol.isalpha() and symbol not in "ːʲ"):
            start = max(0, round(100 * ((elapsed - stress) / RATE - ALIGNMENT_LAG_S)))
            starts.append((symbol.replace("^", "_"), start))
            stress = 0
        elapsed += length
    ends = [start for _, start in starts[1:]] + [round(100 * elapsed / RATE)]
    return " ".join(f"{s}{end - start}" for (s, start), end in zip(starts, ends))


def is_current(path: Path, text: str) -> bool:
    return path.exists() and OggOpus(path)["title"] == [text]


def make_clip(voice: PiperVoice, text: str, path: Path) -> None:
    """Each take differs."""
    take = speak(voice, text)
    kbps = LESSON_KBPS if path.name.startswith("lesson-") else OTHER_KBPS
    encode(take.samples, path, kbps, {"TITLE": text, "PHONEMES": timings(take)})


def main() -> None:
    for guide in MODELS:
        texts = all_lines(guide)
        folder = VOICE / guide
        folder.mkdir(exist_ok=True)
        for path in folder.iterdir():
            if path.stem not in texts:
                path.unlink()
        voice = load(guide)
        for name, text in texts.items():
            path = folder / f"{name}.opus"
            if not is_current(path, text):
                make_clip(voice, text, path)
                print(f"{guide}/{name}", flush=True)


if __name__ == "__main__":
    main()
