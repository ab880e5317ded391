"""Make assets/voice/jukebox.opus: a loop of twelve bars of blues, across a room."""

import numpy as np

from lines import VOICE
from opus import RATE, Samples, encode

BEATS_PER_S = 1.6  # The dancers', in src/exhibit/figure/animation.rs.
LOUDNESS = 0.035
KEY = 41  # F, as a MIDI note. All other notes are semitones above it.
ROOTS = [0, 5, 0, 0, 5, 5, 0, 0, 7, 5, 0, 7]
WALKS = [(0, 4, 7, 9), (12, 9, 7, 4)]
CHORD = (16, 22, 26)
# Each four bars' tune, as beats and notes. The second half of a beat comes late.
CALL = [(0.67, 31), (1, 33), (1.67, 36), (3, 33), (3.67, 36), (4.67, 39), (5.67, 38)]
CALL += [(6, 36), (6.67, 33), (7.67, 36)]
ANSWER = [(0.67, 38), (1, 40), (1.67, 43), (3, 38), (4, 39), (4.67, 38), (5.67, 36)]
ANSWER += [(6.67, 33), (7, 31), (7.67, 36)]
# Each instrument's partials, as multiples of its note and heights, and its decay.
BASS = ([(1, 1.0), (2, 0.6), (3, 0.25), (4, 0.1)], 0.28)
PIANO = ([(1, 0.2), (2, 0.07), (3, 0.025)], 0.22)
VIBRAPHONE = ([(1, 0.36), (4, 0.04)], 0.45)
TIMES_S = np.arange(3 * RATE) / RATE


def note(instrument: tuple[list[tuple[int, float]], float], pitch: int) -> Samples:
    partials, decay_s = instrument
    hertz = 440 * 2 ** ((KEY + pitch - 69) / 12)
    waves = [
        height
        * np.sin(2 * np.pi * multiple * hertz * TIMES_S)
        * np.exp(-TIMES_S * multiple**0.5 / decay_s)
        for multiple, height in partials
    ]
    return np.asarray(np.sum(waves, axis=0) * (TIMES_S / 0.006).clip(0, 1), np.float32)


def main() -> None:
    rng = np.random.default_rng(1)
    loop = np.zeros(round(4 * len(ROOTS) / BEATS_PER_S * RATE))

    def play(beat: float, samples: Samples) -> None:
        start = round(beat / BEATS_PER_S * RATE)
        loop[(start + np.arange(len(samples))) % len(loop)] += samples

    for bar, root in enumerate(ROOTS):
        for beat, step in enumerate(WALKS[bar % 2]):
            play(4 * bar + beat, note(BASS, root + step))
        for after in (0, 1.67):
            for step in CHORD:
                play(4 * bar + after, note(PIANO, root + step))
        for after in (0, 1, 1.67, 2, 3, 3.67):
            brush = np.diff(rng.normal(size=len(TIMES_S) + 1)) * np.exp(-TIMES_S / 0.04)
            play(4 * bar + after, (0.07 * brush).astype(np.float32))
    for phrase, tune in enumerate([CALL, CALL, ANSWER]):
        for after, pitch in tune:
            play(16 * phrase + after, note(VIBRAPHONE, pitch))
    muffling = 1 / (1 + (np.fft.rfftfreq(len(loop), 1 / RATE) / 2500) ** 2)
    room = np.fft.irfft(np.fft.rfft(loop) * muffling)
    samples = (room * LOUDNESS / room.std()).astype(np.float32)
    encode(samples, VOICE / "jukebox.opus", 24, {})


if __name__ == "__main__":
    main()
