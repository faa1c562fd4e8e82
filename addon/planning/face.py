"""The face's part in talk: brows on accents and questions, smiles at pauses."""

from ..model.details import Expression
from ..model.score import Phase
from ..styles.manner import FaceStyle
from .turn import Cue, Turn

BROWS = {"au1": 0.6, "au2": 0.5, "au5": 0.12}
SMILE = {"au12": 0.45, "au6": 0.25}
BROW_PHASES = (Phase(0.16), Phase(0.0, hold=1), Phase(0.35))
SMILE_PHASES = (Phase(0.45), Phase(0.7), Phase(1.0))


def plan_brows(turn: Turn, style: FaceStyle) -> list[Cue]:
    """The brows are up for as long as the accented word lasts."""
    utterance = turn.utterance
    asked = {phrase.last_word for phrase in utterance.phrases if phrase.question}
    strengths = {accent.word: accent.strength for accent in utterance.accents}
    cues = []
    for index, strength in sorted((strengths | dict.fromkeys(asked, 1.0)).items()):
        rng, word = turn.stream(turn.speaker, "brows", index), utterance.words[index]
        if rng.random() < style.brows * strength * (1.6 if index in asked else 1.0):
            cause = f"{'question ending' if index in asked else 'accent'} on '{word.text}'"
            brows = _on_both_sides(BROWS, 0.5 + 0.5 * strength, rng.uniform(-0.15, 0.15))
            cues.append(
                turn.cue(
                    turn.speaker,
                    f"brows.w{index}",
                    "faceLexeme",
                    "RAISE_BROWS",
                    cause,
                    brows,
                    BROW_PHASES,
                    attackPeak=turn.at(turn.scene_time(word.start)),
                    relax=turn.at(turn.scene_time(word.end)),
                )
            )
    return cues


def plan_smiles(turn: Turn, character: str, style: FaceStyle) -> list[Cue]:
    utterance = turn.utterance
    cues = []
    for index, time in enumerate([*(pause.start for pause in utterance.pauses), utterance.end]):
        rng = turn.stream(character, "smile", index)
        if rng.random() < style.smiles:
            smile = _on_both_sides(SMILE, rng.uniform(0.5, 1.0), rng.uniform(-0.15, 0.15))
            start = turn.scene_time(time) + (-0.2 if character == turn.speaker else 0.1)
            cues.append(
                turn.cue(
                    character,
                    f"smile{index}",
                    "faceLexeme",
                    "RAISE_MOUTH_CORNERS",
                    "a pause",
                    smile,
                    SMILE_PHASES,
                    start=turn.at(start),
                )
            )
    return cues


def _on_both_sides(units: dict[str, float], amount: float, lopsided: float) -> Expression:
    sides = {"L": 1 + lopsided, "R": 1 - lopsided}
    return Expression(
        {
            f"{unit}.{side}": value * amount * share
            for unit, value in units.items()
            for side, share in sides.items()
        }
    )
