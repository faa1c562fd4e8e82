"""Sends BML to `byplay serve`, or to the panel's Live mode, and prints the feedback.

python client.py [--port N] [BLOCK.xml ...]
"""

import argparse
import json
import socket
from pathlib import Path

GREETING = """
<bml id="greeting" xmlns="http://www.bml-initiative.org/bml/bml-1.0">
  <speech id="words" start="0.4"><text>Good <sync id="accent"/>morning.</text></speech>
  <head id="nod" lexeme="NOD" stroke="words:accent"/>
</bml>
"""


def perform(port: int, blocks: list[str]) -> None:
    """Each block is sent when the one before it is over."""
    with socket.create_connection(("127.0.0.1", port)) as link, link.makefile("rb") as replies:

        def send(**message: object) -> None:
            link.sendall(json.dumps(message).encode() + b"\n")

        send(type="hello", protocol=1)
        print(json.loads(replies.readline()))
        for block in blocks:
            send(type="bml", text=block)
            for reply in map(json.loads, replies):
                print(reply.get("xml") or reply)
                if reply["type"] == "warning" or reply.get("final"):
                    break


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("blocks", nargs="*", type=Path, help="files of one <bml> block each")
    parser.add_argument("--port", type=int, default=7390)
    given = parser.parse_args()
    perform(given.port, [path.read_text(encoding="utf-8") for path in given.blocks] or [GREETING])
