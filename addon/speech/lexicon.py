"""How words are pronounced: by the English dictionary, or else by espeak-ng's rules."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from . import espeak
from .languages import Language
from .sounds import Pronunciation, from_ipa, from_model, pair_up
from .tokens import Token


def model_folder() -> Path:
    """Where pocketsphinx keeps its English models."""
    import pocketsphinx

    return Path(pocketsphinx.__file__).parent / "model" / "en-us"


def guess(tokens: Sequence[Token], language: Language) -> list[Pronunciation]:
    """Each word by espeak-ng's rules, which also read numbers and abbreviations."""
    with espeak.loaded() as engine:
        engine.use(language.voice)
        read = {text: engine.phonemes(text) for text in dict.fromkeys(t.text for t in tokens)}
    sounds = [from_ipa(espeak.without_language_switches(read[token.text])) for token in tokens]
    # A word read alone always has a stress, which a function word loses in a sentence.
    return [
        tuple(replace(s, stressed=False) for s in word) if token.key in language.function else word
        for token, word in zip(tokens, sounds, strict=True)
    ]


def pronounce(tokens: Sequence[Token], language: Language) -> list[tuple[Pronunciation, ...]]:
    """The ways in which each word may be said; none for one that cannot be read."""
    choices = []
    for token, guessed in zip(tokens, guess(tokens, language), strict=True):
        listed = _listed(token.key) if language.english else []
        ways = tuple(_stressed_like(phones, guessed) for phones in listed)
        choices.append(ways or ((guessed,) if guessed else ()))
    return choices


def _stressed_like(phones: list[str], guessed: Pronunciation) -> Pronunciation:
    """The dictionary marks no stress, so it is borrowed from the guess."""
    pairs = pair_up(phones, [sound.model for sound in guessed])
    stressed = {i for i, j in pairs if guessed[j].stressed and from_model(phones[i]).vowel}
    return tuple(from_model(phone, i in stressed) for i, phone in enumerate(phones))


def _listed(word: str) -> list[list[str]]:
    entries = re.findall(rf"\n{re.escape(word)}(?:\(\d\))? (.*)", _dictionary())
    return [entry.split() for entry in entries]


@cache
def _dictionary() -> str:
    return "\n" + (model_folder() / "cmudict-en-us.dict").read_text(encoding="utf-8")
