"""Writes the scores of the examples `gregor` and `aria`, and the drummer's taps for the first.

The blues is our own. The aria is the tune of Verdi's "La donna è mobile" (1851), shortened.
"""

from collections.abc import Iterator
from pathlib import Path

import mido

FOLDER = Path(__file__).parent.parent / "presets" / "examples"
TICKS = 480
Note = tuple[float, float, int, int]
"""Start and length in beats, key and velocity."""

BLUES = (0, 0, 0, 0, 5, 5, 0, 0, 7, 5, 0, 7, 0, 5, 7)
"""The root of each bar, in semitones above A."""
SHUFFLE = 2 / 3
WALK = (0, 4, 7, 9, 10, 9, 7, 4)
RIFFS = (
    ((0, 0.6, 76), (SHUFFLE, 0.3, 79), (1, 0.6, 81), (1 + SHUFFLE, 1.2, 79), (3, 0.6, 76)),
    ((SHUFFLE, 0.3, 75), (1, 0.6, 74), (1 + SHUFFLE, 0.3, 72), (2, 1.4, 69)),
)
DRUMMER = ((100, 78, 13), (122, 122, 16), (158, 100, 16), (68, 127, 16))
"""Beats a minute, how hard, and for how many beats."""

VERSES = """
La:64:1 don:64:1 -na_è:64:1 mo:67:.75 -bi:65:.25 -le:62:1.6 :0:.4
qual:62:1 piu:62:1 -ma_al:62:1 ven:65:.75 -:64:.25 -to,:60:1.6 :0:.4
mu:64:1 -ta:62:1 d'ac:60:1 -cen:60:.25 -:59:.75 -to:59:1.6 :0:.4
e:62:1 di:60:1 pen:57:1 -sie:57:.25 -:55:.75 -ro,:55:1.4 :0:.6
e:67:.75 -:69:.25 di:67:1 pen:67:1 -sier,:69:2 -:67:.6 :0:.4
e:65:1 di:67:1 pen:71:1 -sier!:72:4
"""
HARMONY = "C G C C G G C C G F C C F G C"
CHORDS = {"C": (36, 52, 55, 60), "G": (31, 53, 55, 59), "F": (29, 53, 57, 60)}
INTRODUCTION = ((0, 76), (1, 76), (2, 76), (3, 79), (3.75, 77), (4, 74), (6, 76), (7, 74), (8, 72))
VOICE_FROM, VOICE_KEY = 9, -3
"""The beat at which the singer comes in, and the semitones by which all is moved."""


def track(name: str, channel: int, program: int, notes: list[Note]) -> mido.MidiTrack:
    timed = [(0.0, mido.Message("program_change", channel=channel, program=program))]
    for start, length, key, velocity in notes:
        on = mido.Message("note_on", channel=channel, note=key, velocity=velocity)
        timed += [(start + 1e-6, on), (start + length, on.copy(velocity=0))]
    return in_order([(0.0, mido.MetaMessage("track_name", name=name)), *timed])


def in_order(timed: list[tuple[float, mido.Message]]) -> mido.MidiTrack:
    result, tick = mido.MidiTrack(), 0
    for beat, message in sorted(timed, key=lambda pair: pair[0]):
        result.append(message.copy(time=round(beat * TICKS) - tick))
        tick = round(beat * TICKS)
    return result


def heading(bpm: float, metre: int) -> mido.MidiTrack:
    tempo = mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(bpm))
    return mido.MidiTrack([tempo, mido.MetaMessage("time_signature", numerator=metre)])


def blues() -> mido.MidiFile:
    drums, bass, piano, horn = (list[Note]() for _ in range(4))
    for bar, root in enumerate(BLUES):
        for count in range(4):
            beat = 4 * bar + count
            drums += [(beat, 0.1, 38 if count % 2 else 36, 122), (beat, 0.1, 42, 112)]
            drums.append((beat + SHUFFLE, 0.1, 42, 92))
            bass.append((beat, 0.85, 33 + root + WALK[beat % len(WALK)], 122))
            piano += [(beat + SHUFFLE, 0.25, 57 + root + up, 96) for up in (4, 7, 10)]
        horn += [(4 * bar + at, long, key - 12, 120) for at, long, key in RIFFS[bar % 2] if bar]
    end = 4 * len(BLUES)
    drums += [(end, 0.1, 49, 127), (end, 0.1, 36, 127)]
    bass.append((end, 1, 33, 127))
    piano += [(end, 1, key, 112) for key in (57, 61, 64, 67, 71)]
    parts = ("Drums", 9, 0, drums), ("Bass", 0, 32, bass), ("Piano", 1, 0, piano)
    tracks = [heading(112, 4), *(track(*part) for part in parts), track("Sax", 2, 66, horn)]
    return mido.MidiFile(ticks_per_beat=TICKS, tracks=tracks)


def taps() -> Iterator[str]:
    """The drummer eases into each new tempo over a few beats."""
    time, length = 0.8, 60 / DRUMMER[0][0]
    yield "# Seconds, and how hard the drum is hit.\n"
    for bpm, hit, beats in DRUMMER:
        for _ in range(beats):
            yield f"{time:.3f} {hit}\n"
            length += 0.6 * (60 / bpm - length)
            time += length


def aria() -> mido.MidiFile:
    voice, lyrics, beat = list[Note](), [], float(VOICE_FROM)
    for verse in VERSES.strip().split("\n"):
        for index, entry in enumerate(verse.split()):
            text, key, length = entry.split(":")
            if int(key):
                voice.append((beat, float(length), int(key) + VOICE_KEY, 118))
            if text.strip("-"):
                lead = "/" if not index else "" if text[0] == "-" else " "
                shown = lead + text.lstrip("-").replace("_", " ")
                lyrics.append((beat, mido.MetaMessage("lyrics", text=shown)))
            beat += float(length)
    strings, flute = list[Note](), [(at, 0.7, key + VOICE_KEY, 92) for at, key in INTRODUCTION]
    for bar, name in enumerate(HARMONY.split()):
        low, *chord = (key + VOICE_KEY for key in CHORDS[name])
        strings.append((3 * bar, 0.8, low + 12, 88))
        strings += [(3 * bar + count, 0.4, key, 62) for count in (1, 2) for key in chord]
    end = 3 * len(HARMONY.split())
    strings += [(end, 1, key + VOICE_KEY, 100) for key in (*CHORDS["C"], 48, 64)]
    parts = ("Tenor", 0, 53, voice), ("Strings", 1, 48, strings), ("Flute", 2, 73, flute)
    tracks = [heading(116, 3), in_order(lyrics), *(track(*part) for part in parts)]
    return mido.MidiFile(ticks_per_beat=TICKS, tracks=tracks)


if __name__ == "__main__":
    blues().save(FOLDER / "gregor.mid")
    (FOLDER / "gregor.taps").write_text("".join(taps()))
    aria().save(FOLDER / "aria.mid")
