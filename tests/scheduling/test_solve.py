import random
from itertools import pairwise

import pytest

from byplay.addon.model.details import HeadMove
from byplay.addon.model.score import Behavior, Block, Constraint, Phase, SyncRef
from byplay.addon.scheduling.solve import solve

GESTURE = (
    *(Phase(0.4), Phase(0.0, hold=1), Phase.fixed(0.3)),
    *(Phase.fixed(0.2), Phase(0.0, hold=2), Phase(0.412)),
)


def behavior(name, kind="gesture", phases=GESTURE, required=False):
    return Behavior(name, "ANN", kind, None, "a test", HeadMove(1.0), phases, required)


def ref(text):
    if not isinstance(text, str):
        return SyncRef(offset=text)
    point, _, offset = text.partition("+")
    return SyncRef(*point.split("."), float(offset or 0))


def tie(first, second, relation="at"):
    return Constraint(ref(first), ref(second), relation)


def times(*behaviors, ties=(), **options):
    schedule = solve([Block("b", behaviors, tuple(ties))], **options)
    return {timed.behavior.id: timed.sync for timed in schedule.behaviors}, schedule.warnings


def test_a_free_behaviour_starts_now_and_takes_its_preferred_time():
    sync, _ = times(behavior("g"), now=2.0)
    assert list(sync["g"].values()) == pytest.approx([2, 2.4, 2.4, 2.7, 2.9, 2.9, 3.312])


def test_speech_waits_for_the_preparation_of_a_gesture_tied_to_it():
    speech = behavior("s", "speech", (Phase.fixed(2.0),))
    sync, _ = times(speech, behavior("g"), ties=[tie("g.stroke", "s.start+0.1")])
    assert sync["g"]["start"] == pytest.approx(0)
    assert sync["s"]["start"] == pytest.approx(0.6)


@pytest.mark.parametrize(("event", "hold", "end"), [(2.0, 1.0, 2.412), (3.5, 2.5, 3.912)])
def test_the_hold_follows_a_moving_peg(event, hold, end):
    sync, _ = times(behavior("g"), ties=[tie("g.strokeEnd", 1.0), tie("g.relax", event)])
    assert sync["g"]["relax"] - sync["g"]["strokeEnd"] == pytest.approx(hold)
    assert sync["g"]["end"] == pytest.approx(end)


def test_phases_between_two_ties_stretch_in_proportion():
    nod = behavior("n", "posture", (Phase(0.2), Phase(0.4), Phase(0.4)))
    sync, _ = times(nod, ties=[tie("n.start", 3), tie("n.end", 5)])
    assert list(sync["n"].values()) == pytest.approx([3, 3.4, 4.2, 5])


def test_a_preparation_is_hurried_where_there_is_no_room():
    sync, warnings = times(behavior("g"), ties=[tie("g.stroke", 0.5)])
    assert (sync["g"]["start"], sync["g"]["ready"], warnings) == (
        pytest.approx(0),
        pytest.approx(0.2),
        (),
    )


def test_an_impossible_behaviour_is_dropped_and_a_required_one_takes_its_block():
    ties = [tie("g.start", 3), tie("g.end", 2)]
    sync, warnings = times(behavior("g"), behavior("h"), ties=ties)
    assert list(sync) == ["h"]
    assert warnings == ("g was dropped: its timing is impossible",)
    sync, warnings = times(behavior("g", required=True), behavior("h"), ties=ties)
    assert sync == {}
    assert "b was refused" in warnings[0]


def test_a_reference_to_nothing_refuses_the_block():
    sync, warnings = times(behavior("g"), ties=[tie("g.start", "x.end")])
    assert (sync, warnings) == ({}, ("b was refused: there is no x:end",))


def test_a_later_block_can_hang_on_an_earlier_one():
    first = solve([Block("a", (behavior("g"),))])
    sync, _ = times(behavior("h"), ties=[tie("h.start", "g.relax")], previous=first, now=0.5)
    assert sync["h"]["start"] == pytest.approx(0.9)


@pytest.mark.parametrize("seed", range(60))
def test_constraints_hold_and_order_changes_nothing(seed):
    rng = random.Random(seed)
    behaviors = [behavior(f"g{n}") for n in range(5)]

    def point():
        return f"g{rng.randrange(5)}.{rng.choice(behaviors[0].syncs)}+{rng.randrange(3) / 2}"

    ties = [tie(point(), point(), rng.choice(["at", "before"])) for _ in range(4)]
    ties.append(tie(point(), rng.uniform(1, 6)))
    sync, warnings = times(*behaviors, ties=ties)
    assert len(sync) + len(warnings) == 5
    for own in sync.values():
        assert all(a <= b + 1e-6 for a, b in pairwise([0, *own.values()]))
        assert own["stroke"] - own["strokeStart"] == pytest.approx(0.3)
    for one in ties:
        if {one.first.behavior, one.second.behavior} <= {*sync, ""}:
            a, b = (
                r.offset + sync.get(r.behavior, {"": 0})[r.sync] for r in (one.first, one.second)
            )
            assert a == pytest.approx(b, abs=1e-6) if one.relation == "at" else a <= b + 1e-6
    rng.shuffle(behaviors)
    rng.shuffle(ties)
    assert times(*behaviors, ties=ties) == (sync, warnings)
