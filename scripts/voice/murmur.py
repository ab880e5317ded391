"""Make assets/voice/murmur.opus: a loop of many voices in a room, with no words."""

import numpy as np
from scipy import signal

from lines import VOICE, all_lines
from make import MODELS, load, speak
from opus import RATE, encode

SECONDS = 20
TALKERS_PER_GUIDE = 7
REVERBERATION_S = 0.7
LOUDNESS = 0.05


def main() -> None:
    rng = np.random.default_rng(1)
    texts = [text for text in all_lines("woman").values() if len(text) > 120]
    loop = np.zeros(RATE * SECONDS)
    for guide in MODELS:
        voice = load(guide)
        speech = [speak(voice, text).samples for text in rng.choice(texts, 3)]
        for _ in range(TALKERS_PER_GUIDE):
            # Backwards it has no words, and at another speed it is another voice.
            talker = np.concatenate([speech[i] for i in rng.permutation(3)])[::-1]
            talker = signal.resample_poly(talker, int(rng.integers(88, 113)), 100)
            talker = np.resize(talker, len(loop)) * rng.uniform(0.4, 1)
            loop += np.roll(talker, rng.integers(len(loop)))
    # Filtering the whole spectrum at once joins the loop's ends.
    times_s = np.arange(len(loop)) / RATE
    echo = rng.normal(size=len(loop)) * 1e-3 ** (times_s / REVERBERATION_S)
    echo[0] = 25
    muffling = 1 / (1 + (np.fft.rfftfreq(len(loop), 1 / RATE) / 1800) ** 2)
    room = np.fft.irfft(np.fft.rfft(loop) * np.fft.rfft(echo) * muffling)
    samples = (room * LOUDNESS / room.std()).astype(np.float32)
    encode(samples, VOICE / "murmur.opus", 24, {})


if __name__ == "__main__":
    main()
