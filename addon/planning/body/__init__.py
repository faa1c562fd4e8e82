"""Where people go, and what they sit on and pick up."""

from ...model.world import World


class Blocking:
    def __init__(self, world: World) -> None:
        self.world = world
