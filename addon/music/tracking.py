"""Hears the beats of a recording, and how loud each is.

Onsets are rises in the spectrum, the tempo is the likeliest path through their local
autocorrelations, and the beats are the best chain of onsets at that tempo (after Ellis, 2007).
"""

import numpy as np

from ..model.arrays import Floats, Ints
from ..model.errors import InputError, Place
from ..model.music import Beat
from ..speech.audio import RATE, Recording, Samples
from ..speech.contours import HOP, frame_blocks, level_db

STEP_S = HOP / RATE
WIDTH, BANDS, BASS_BANDS = 512, 36, 6
ONSET_LEAD_S = 0.006
"""A window feels a rise this long before its middle reaches it."""
PERIODS = np.arange(28, 121)
"""In steps: 214 to 50 beats a minute."""
USUAL_PERIOD, PERIOD_OCTAVES = 50, 1.1
STRETCH, STRIDE = 600, 50
"""The steps over which a tempo is judged, and from one judgement to the next."""
TEMPO_INERTIA, TIGHTNESS = 9.0, 60.0
VOLUME_BY_DB = ((-42.0, -12.0), (0.0, 1.0))
SILENCE_DB = 35.0
"""Below the loudest beat."""
FEWEST_BEATS = 4


def track_beats(recording: Recording) -> list[Beat]:
    """Bars are taken to have four beats, and to start where the bass is strongest."""
    samples = recording.mono()
    rises = _rises(samples)
    onsets = rises.mean(axis=1) + rises[:, :BASS_BANDS].mean(axis=1)
    onsets = np.maximum(onsets - _smoothed(onsets, 50), 0.0)
    onsets /= np.sqrt(_smoothed(onsets**2, 400) + 0.05 * onsets.var() + 1e-12)
    steps = _chain(_smoothed(onsets, 2), _periods(onsets))
    power = 10 ** (level_db(samples) / 10)
    decibels = 10 * np.log10(np.add.reduceat(power, steps) / np.diff(steps, append=len(power)))
    heard = np.flatnonzero(decibels > max(decibels.max() - SILENCE_DB, -70.0))
    struck = np.flatnonzero(np.maximum.reduceat(onsets, steps) > 1.0)
    if len(heard) < FEWEST_BEATS or len(struck) < FEWEST_BEATS:
        remedy = "Give a few bars of music, or a MIDI file"
        raise InputError(Place(str(recording.path)), "has no beat that can be heard", remedy)
    kept = slice(heard[0], min(heard[-1], struck[-1]) + 1)
    lengths = np.diff(steps, append=2 * steps[-1] - steps[-2])[kept] * STEP_S
    steps, volumes = steps[kept], np.interp(decibels[kept], *VOLUME_BY_DB)
    bass = _smoothed(rises[:, :BASS_BANDS].mean(axis=1), 3)[steps]
    upbeats = -max(range(4), key=lambda first: bass[first::4].sum()) % 4
    times = np.where(steps > 0, steps * STEP_S + ONSET_LEAD_S, 0.0)
    return [
        Beat(time, length, (n + upbeats) // 4 + 1, (n + upbeats) % 4 + 1, volume, n)
        for n, (time, length, volume) in enumerate(np.c_[times, lengths, volumes].tolist())
    ]


def _rises(samples: Samples) -> Floats:
    """By step and band."""
    edges = np.unique(np.geomspace(1, WIDTH // 2, BANDS + 8).astype(int))[:-1]
    bands = np.concatenate(
        [
            np.add.reduceat(np.abs(np.fft.rfft(frames * np.hanning(WIDTH))) ** 2, edges, axis=1)
            for frames in frame_blocks(samples, WIDTH)
        ]
    )
    levels = np.log1p(5 * np.sqrt(bands / (bands.mean() + 1e-12)))
    # Against the last few steps, so that the beating of a held chord is no onset.
    before = np.pad(levels, ((3, 0), (0, 0)))
    recent = np.max([before[lag : lag + len(levels)] for lag in range(3)], axis=0)
    return np.asarray(np.maximum(levels - recent, 0.0))


def _periods(onsets: Floats) -> Floats:
    """The beat's length at every step."""
    padded = np.pad(_smoothed(onsets, 3), STRETCH // 2)
    stretches = np.lib.stride_tricks.sliding_window_view(padded, STRETCH)[::STRIDE]
    stretches = (stretches - stretches.mean(axis=1, keepdims=True)) * np.hanning(STRETCH) ** 0.5
    alike = np.fft.irfft(np.abs(np.fft.rfft(stretches, 2 * STRETCH)) ** 2)
    alike /= alike[:, :1] + 1e-9
    # A beat's multiples and its half recur too.
    fit = alike[:, PERIODS] + 0.5 * alike[:, 2 * PERIODS] + 0.25 * alike[:, 4 * PERIODS]
    fit = (fit + 0.25 * alike[:, PERIODS // 2]).clip(0)
    fit *= np.exp(-0.5 * (np.log2(PERIODS / USUAL_PERIOD) / PERIOD_OCTAVES) ** 2)
    changes = TEMPO_INERTIA * np.abs(np.log(PERIODS[:, None] / PERIODS))
    best, came_from = np.zeros(len(PERIODS)), []
    for row in fit:
        came_from.append((best - changes).argmax(axis=1))
        best = (best - changes).max(axis=1) + row
    path = [int(best.argmax())]
    for choices in came_from[:0:-1]:
        path.append(int(choices[path[-1]]))
    return np.interp(np.arange(len(onsets)), STRIDE * np.arange(len(path)), PERIODS[path[::-1]])


def _chain(onsets: Floats, periods: Floats) -> Ints:
    totals, before = onsets.copy(), np.full(len(onsets), -1)
    for step, period in enumerate(periods.tolist()):
        gaps = np.arange(round(period / 2), min(round(2 * period), step) + 1)
        worth = totals[step - gaps] - TIGHTNESS * np.log(gaps / period) ** 2
        if len(gaps) and worth.max() > 0:
            totals[step] += worth.max()
            before[step] = step - gaps[worth.argmax()]
    last = max(len(totals) - round(periods[-1]), 0)
    steps = [last + int(totals[last:].argmax())]
    while before[steps[-1]] >= 0:
        steps.append(int(before[steps[-1]]))
    return np.array(steps[::-1])


def _smoothed(values: Floats, half: int) -> Floats:
    weights = np.hanning(2 * half + 1)
    return np.convolve(np.pad(values, half), weights / weights.sum(), "valid")
