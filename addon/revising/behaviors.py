"""Applies the user's swaps, moves and removals to a planned Score."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ..model.edits import BehaviorEdit, LineEdits
from ..model.score import Behavior, Block, Constraint, Score

Swap = Callable[[Behavior, str], Behavior]


def edited_score(score: Score, edits: Mapping[str, LineEdits], swap: Swap) -> Score:
    return tuple(
        _edited_block(block, edits[block.id].behaviors, swap) if block.id in edits else block
        for block in score
    )


def _edited_block(block: Block, edits: Mapping[str, BehaviorEdit], swap: Swap) -> Block:
    own = {one.id: edits.get(one.id, BehaviorEdit()) for one in block.behaviors}
    speeches = {one.id for one in block.behaviors if one.kind == "speech"}
    behaviors = tuple(
        swap(one, lexeme) if (lexeme := own[one.id].lexeme) else one
        for one in block.behaviors
        if not own[one.id].removed
    )

    def edited(tie: Constraint) -> Constraint | None:
        first, second = (own.get(ref.behavior, BehaviorEdit()) for ref in (tie.first, tie.second))
        if tie.second.behavior in own.keys() - speeches:
            # Behaviours that were chained let go of each other once either is changed.
            return tie if first == second == BehaviorEdit() else None
        moved = replace(tie.second, offset=tie.second.offset + first.shift)
        return None if first.removed else replace(tie, second=moved)

    return Block(block.id, behaviors, tuple(filter(None, map(edited, block.constraints))))
