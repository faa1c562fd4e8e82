"""Finds when each phone of a known text sounds in a recording."""

from collections.abc import Sequence

import numpy as np

from ..model.transcript import Phone
from .audio import Samples
from .sounds import Pronunciation

_FRAME_S = 0.01


def align(samples: Samples, words: Sequence[tuple[Pronunciation, ...]]) -> list[Phone]:
    """Phones whose `word` is an index in `words`; none if the text does not fit."""
    from pocketsphinx import Decoder

    decoder = Decoder(
        lm=None, dict=None, bestpath=False, beam=1e-100, wbeam=1e-80, pbeam=1e-100, loglevel="FATAL"
    )
    ways = {}
    for index, choices in enumerate(words):
        for number, way in enumerate(choices, start=1):
            name = f"w{index}" if number == 1 else f"w{index}({number})"
            ways[name] = (index, way)
            decoder.add_word(name, " ".join(sound.model for sound in way), False)
    raw = (np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes()
    decoder.set_align_text(" ".join(name for name in ways if "(" not in name))
    for first_pass in (True, False):
        decoder.start_utt()
        decoder.process_raw(raw, full_utt=True)
        decoder.end_utt()
        if first_pass:
            if decoder.hyp() is None:
                return []
            decoder.set_alignment()
    phones = []
    for word in decoder.get_alignment():
        index, way = ways.get(word.name, (-1, ()))
        for sound, entry in zip(way, word, strict=False):
            start, end = (entry.start + 1) * _FRAME_S, (entry.start + entry.duration + 1) * _FRAME_S
            phones.append(Phone(sound.symbol, start, end, index, sound.stressed))
    return phones
