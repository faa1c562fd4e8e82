"""What passes over the socket: one JSON object on each line. docs/live.md describes it."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

VERSION = 1
DEFAULT_PORT = 7390
MOST_POSES_PER_S = 120.0
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Whom = Annotated[str, Meta(max_length=200)]


class _Request(Struct, frozen=True, tag_field="type", forbid_unknown_fields=True):
    pass


class Hello(_Request, frozen=True, tag="hello"):
    protocol: int


class Bml(_Request, frozen=True, tag="bml"):
    text: str


class Happening(_Request, frozen=True, tag="event"):
    name: Name
    values: tuple[str | float, ...] = ()
    sender: Whom = ""
    receiver: Whom = ""


class Anticipate(_Request, frozen=True, tag="anticipate"):
    name: Name
    sync: Name
    time: float


class Poses(_Request, frozen=True, tag="poses"):
    rate: Annotated[float, Meta(ge=0, le=MOST_POSES_PER_S)]


Request = Hello | Bml | Happening | Anticipate | Poses
_DECODER = msgspec.json.Decoder(Request)


class BadRequestError(Exception):
    """Says what is wrong with a line."""


def read_request(line: bytes) -> Request:
    try:
        request: Request = _DECODER.decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadRequestError(f"the message cannot be read: {str(error)[:200]}") from None
    return request


def reply(kind: str, /, **fields: Any) -> bytes:
    return msgspec.json.encode({"type": kind, **fields}, enc_hook=float) + b"\n"
