"""One character's attention: it sees, expects, feels, and then looks or goes."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import floor, inf

import numpy as np

from ...model.arrays import Floats
from ...model.chance import stream
from ...model.controls import Layer
from ...model.details import ALERT_S, FREE, Look
from ...model.schedule import Schedule
from ...model.score import Phase
from ..emotions import Emotion
from ..gaze.looks import LOOK_S
from ..setting import TICK_S, Setting
from ..turn import Turn
from .acts import Acts
from .belief import Belief
from .guessing import Guess, guess, likeliest
from .knowledge import Knowledge
from .looker import Looker, look_at_place
from .memory import Memories
from .reactions import Episode, Shower, stirred, variant
from .salience import Salience
from .search import Feet
from .sight import Sight
from .temper import Temper
from .view import View
from .wishes import FORGET, RELEASE, Wish, pinned, wishes_of

BEAT = round(ALERT_S / TICK_S)
CLEAR_FRAMES = 2
"""From a beat to what is done on it: the key there takes its slope from the next frame."""
INGRAINED = 0.45
"""A remembered fear of this strength needs no direction."""


@dataclass(frozen=True)
class Shared:
    setting: Setting
    sight: Sight
    temper: Temper
    emotions: Mapping[str, Emotion]
    memories: Memories


class Watcher:
    """While something is out of sight it acts on beats alone, where its keys are pinned.

    So two bakes that differ in what is hidden share every key until that comes into view.
    """

    def __init__(self, who: str, shared: Shared, turns: Sequence[Turn], planned: Schedule) -> None:
        setting, sight, temper = shared.setting, shared.sight, shared.temper
        self.who, self._shared, self._temper = who, shared, temper
        self.wishes = deque(wishes_of(turns, who))
        self.knowledge = Knowledge(sight, temper)
        self.looker = Looker(who, sight, temper.sight, planned)
        self.shower = Shower(temper, shared.emotions, setting.layers, setting.project.settings.seed)
        self.task: Wish | None = None
        self._pinned = list(pinned(turns, who, setting.styles[who].gaze))
        self._salience = Salience(temper.salience)
        self._feet = Feet(who, setting.blocking, temper.search)
        self._attitudes: dict[str, str] = {}
        self._episodes: dict[str, Episode] = {}
        self._seen: dict[str, bool] = {}
        self._guess: Guess | None = None
        self._glance: tuple[str, float, str] | None = None
        self._alert = self._weary = self._unfound = False

    @property
    def busy(self) -> bool:
        return self.task is not None and self._unfound

    def step(self, now: float) -> Acts:
        setting, tick = self._shared.setting, round(now / TICK_S)
        acts = Acts(self.who, now, f"attention.{self.who}.{tick}")
        # Things are where the latest frame has them.
        time = floor(now / setting.frame_s + 1e-6) * setting.frame_s
        view = View(
            self._shared.sight, self.who, time, self.looker.turn(now), self._temper.sight.view
        )
        ground = np.array(setting.blocking.where(self.who, now).place)
        on_beat = tick % BEAT == 0
        while self.wishes and self.wishes[0].time <= now + 1e-6 and (on_beat or not self._alert):
            acts.delay = CLEAR_FRAMES * setting.frame_s * self._alert
            self._take(self.wishes.popleft(), view, ground, acts)
        if not (self.knowledge.beliefs or self.task or setting.project.settings.life.notice):
            self._look(acts, Look(FREE), "nothing is watched")
            return acts
        self.knowledge.observe(view, ground)
        focus = self.knowledge.beliefs.get(self.task.target) if self.task else None
        glanced = self._glance[0] if self._glance else None
        own = self._shared.sight.family(self.task.target) if self.task else ()
        self._salience.observe(view, own, glanced)
        hidden = any(not belief.seen for belief in self.knowledge)
        if (hidden or self._alert) and not on_beat:
            return acts
        acts.delay = CLEAR_FRAMES * setting.frame_s * self._alert
        self._alert = hidden
        learnt = hidden and self.knowledge.around.learn(view, self.knowledge.unheeded)
        self._feet.unknown = frozenset(setting.world.things.keys() - self.knowledge.around.known)
        self._feel(acts)
        self._attend(acts, view, focus, learnt)
        return acts

    def _take(self, wish: Wish, view: View, ground: Floats, acts: Acts) -> None:
        if wish.verb in (RELEASE, FORGET):
            self.task = None
            if wish.verb == FORGET:
                self._attitudes.clear()
                self.knowledge = Knowledge(self._shared.sight, self._temper)
            return
        if self._shared.sight.has(wish.target):
            self.knowledge.track(wish.target, view, ground)
        if wish.verb in ("want", "fear"):
            self._attitudes[wish.target] = wish.verb
            if self.task is not None:
                return
            wish = replace(wish, verb="watch")
        self.task, self._guess, self._weary = replace(wish, time=acts.now), None, False
        self._unfound = wish.verb == "search"
        self._seen.pop(wish.target, None)
        manner = self._shared.memories.manner(self.who, wish.target)
        if manner.shows:
            cause = f"{manner.shows}: {wish.cause}, {manner.why}"
            self.shower.show(acts, manner.shows, manner.strength, wish.target, cause)

    def _attitude(self, name: str) -> str:
        scared = self._shared.memories.of(self.who, name).get("fear", 0.0) >= INGRAINED
        return self._attitudes.get(name, "fear" if scared else "")

    def _feel(self, acts: Acts) -> None:
        for name, belief in self.knowledge.beliefs.items():
            watched = self.task is not None and self.task.target == name
            if not watched and name not in self._attitudes:
                continue
            if self._seen.get(name, False) != belief.seen:
                acts.tell("found" if belief.seen else "lost", name)
            self._seen[name] = belief.seen
            # Turning round to find a thing for the first time is no cause for feelings.
            looking = (
                self.task is not None and acts.now - self.task.time < 3 * self._temper.sight.dwell
            )
            if not belief.seen and (
                self._weary or not watched or (belief.last is None and looking)
            ):
                continue
            episode = self._episodes.setdefault(name, Episode())
            if feeling := stirred(belief, episode, acts.now, self._temper):
                felt, word = variant(feeling[0], self._attitude(name))
                cause, reaction = f"{word}: {feeling[2]}", self._temper.reactions[felt]
                self.shower.show(acts, felt, feeling[1], name, cause)
                if belief.seen and not watched:
                    self._glance = name, acts.now + reaction.hold, cause
                if reaction.retreat:
                    self._feet.back_away(acts, reaction.retreat, cause)

    def _attend(self, acts: Acts, view: View, focus: Belief | None, learnt: bool) -> None:
        task, now = self.task, acts.now
        lost = min(focus.lost_for(now), now - task.time) if task and focus else 0.0
        if focus is None or focus.seen:
            self._feet.stop(acts, f"{focus.name} is found" if focus else "the search is off")
            self._guess, self._weary = None, False
        elif task and not self._weary and lost > self._temper.search.give_up:
            self._weary = True
            self._feet.stop(acts, f"{focus.name} is given up")
            acts.tell("gave up", focus.name)
            acts.warnings += [f"{self.who} did not find {focus.name}"] * self.busy
        self._unfound &= not (focus is None or focus.seen or self._weary)
        if any(start - ALERT_S < now < end for start, end in self._pinned):
            self._look(acts, Look(FREE), "another look is directed")
        elif glance := self._glancing(view, focus, acts):
            self._look(acts, *glance)
        elif task is None or self._weary:
            self._look(acts, Look(FREE), "nothing is watched")
        elif focus is None:
            self._look(acts, Look(task.target), task.cause)
        elif focus.seen and focus.last:
            look = self.looker.pursuit(focus.name, focus.last, acts.start, view.eye)
            self._look(acts, look, task.cause)
            self._feet.face(acts, focus.last.place, task.cause)
        else:
            self._seek(acts, view, task, focus, lost, learnt)

    def _glancing(self, view: View, focus: Belief | None, acts: Acts) -> tuple[Look, str] | None:
        salience = self._salience
        if self._glance is None or self._glance[1] <= acts.now:
            resistance = 0.0
            if focus is not None:
                held = salience.pull(focus.last, view) if focus.seen and focus.last else 0.0
                resistance = 2 * held + focus.affect.surprise - 0.2 * focus.affect.frustration
                resistance += 0.4 * (self._attitude(focus.name) == "fear")
            name = salience.strongest(view, resistance)
            until = acts.now + self._temper.salience.glance
            self._glance = (name, until, f"{name} moved") if name else None
        if self._glance is None or (sighting := salience.moving.get(self._glance[0])) is None:
            belief = self.knowledge.beliefs.get(self._glance[0]) if self._glance else None
            if self._glance is None or belief is None or not belief.seen or belief.last is None:
                return None
            sighting = belief.last
        name, _, cause = self._glance
        # The watched thing's double goes by that name for as long as it is taken for it.
        if focus and focus.last and focus.seen and (focus.last.place == sighting.place).all():
            return None
        return self.looker.pursuit(name, sighting, acts.start, view.eye), cause

    def _seek(
        self, acts: Acts, view: View, task: Wish, focus: Belief, lost: float, learnt: bool
    ) -> None:
        now, sight, sour = acts.now, self._temper.sight, focus.affect.frustration
        rng = stream(self._shared.setting.project.settings.seed, acts.id, "guess")
        ahead = None if self._feet.free(now) else view.sight.ahead(self.who, now)
        times = sight.glance, sight.dwell * (1 - 0.4 * sour)
        self._guess = guess(focus, self._guess, view.eye, view.way, ahead, now, times, rng)
        cause = f"{task.cause}: where {focus.name} may be"
        self._look(acts, look_at_place(self._guess.place), cause)
        motive = task.verb if task.verb == "search" else self._attitude(focus.name) or task.verb
        manner = self._shared.memories.manner(self.who, focus.name)
        waits = self._temper.search.patience.get(motive, inf) + manner.delay
        # For what it has never seen, it looks all round first.
        if lost >= waits + 3 * sight.dwell * (focus.last is None):
            why = ", ".join(filter(None, [f"{task.cause}: searching for {focus.name}", manner.why]))
            goal = likeliest(focus)
            if not self._feet.go(acts, goal, why, manner.pace * (0.9 + 0.3 * sour), learnt):
                focus.rule_out(goal)
        self._feet.face(acts, self._guess.place, cause)

    def _look(self, acts: Acts, wanted: Look, cause: str) -> None:
        look = self.looker.take(wanted, self._alert, acts.start)
        if look is not None and Layer.GAZE in self._shared.setting.layers:
            acts.add("gazeShift", None, cause, look, [Phase(LOOK_S)])
