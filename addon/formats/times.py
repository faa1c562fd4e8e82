"""Reads times as people and programs write them, and refuses those that cannot be meant."""

import math
import re
import unicodedata

from ..model.errors import InputError, Place
from .limits import MAX_TIME_S
from .text_files import excerpt

_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,3})?) ?(ms|s|secs?|seconds?)?")
# Some subtitle editors put a colon before the fraction.
_CLOCK = re.compile(r"(?:(\d{1,9}):)?(\d{1,9}):(\d\d?)(?:[.,:](\d{1,9}))?")
_LONGEST_TIME = 40  # characters


def seconds(value: object, place: Place, unit_s: float = 1.0) -> float:
    """A number of units, or a clock time such as `1:02:03.5` or `02:03,500`."""
    text = unicodedata.normalize("NFKC", str(value)).strip().lower()
    short = len(text) <= _LONGEST_TIME
    if short and (number := _NUMBER.fullmatch(text)):
        unit_s = {None: unit_s, "ms": 0.001}.get(number[2], 1.0)
        return checked(float(number[1].replace(",", ".")) * unit_s, place)
    if short and (clock := _CLOCK.fullmatch(text)):
        hours, minutes, whole = (int(part or 0) for part in clock.groups()[:3])
        if whole < 60 and (minutes < 60 or not clock[1]):
            return checked(3600 * hours + 60 * minutes + whole + float(f"0.{clock[4] or 0}"), place)
    cause = "a time is missing" if value in (None, "") else f"{excerpt(str(value))} is not a time"
    raise InputError(place, cause, "Write it in seconds, as 62.5, or as 00:01:02.500")


def checked(time: float, place: Place) -> float:
    """A time within the limit, to the microsecond."""
    if math.isnan(time) or time < 0:
        raise InputError(place, f"the time {time:g} s is before the start", "Count times from 0")
    if time > MAX_TIME_S:
        cause = f"a time of {time / 3600:.5g} hours is past the limit of {MAX_TIME_S / 3600:g}"
        raise InputError(place, cause, "Correct it, or check the unit of the times")
    return round(time, 6) + 0.0


def span(start: object, end: object, place: Place) -> tuple[float, float]:
    """Two times, in order."""
    first, last = seconds(start, place), seconds(end, place)
    if last < first:
        cause = f"this ends at {last:g} s, before it starts at {first:g} s"
        raise InputError(place, cause, "Correct one of the two times")
    return first, last
