"""The team bot's look ahead: it scores each move again, by where the rivals will likely be.

The new score is a weighted sum of the move's features, so a policy gradient can tune the weights.
"""

import ctypes
from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import as_bytes, clear
from ....core.compile.records import Array, Record, i16, view
from ....core.grids import step_x, step_y
from ..config import Rules
from ..rules.board import on_field, zone_depth
from ..state import MAX_LEVEL, Field, Kind
from .figures import (
    NEAR,
    NEXT_ROUND,
    Figure,
    Food,
    Move,
    Sight,
    best_of,
    mood_of,
    steps_to,
    swap_order,
    win_chance,
)
from .styles import Style, Tactics

FEATURES = ctypes.sizeof(Tactics) // 2

_UNLIKELY = 2000  # a rival never takes a move whose plain score is this far below its best
_SAME_RANK = 256  # plain scores that differ by less count as equal
_SOON = 2  # rounds
_MOST = 1000  # of a feature that a config can make large, so that it fits its 16 bits


class _Flat(Record):
    items: Annotated[Array[i16], FEATURES]


@rule
def flat(tactics: Tactics) -> Array[int]:
    return view(_Flat, as_bytes(tactics)).items


@rule
def guess_move(rival: Figure, moves: Array[Move]) -> None:
    """The better a move is for the rival, the likelier it is."""
    least, total = moves[best_of(moves)].score - _UNLIKELY, 0
    for move in moves:
        total += max(0, move.score - least)
    for direction, guess in enumerate(rival.guesses):
        move = moves[direction]
        guess.x, guess.y, guess.odds = move.x, move.y, 100 * max(0, move.score - least) // total
    rival.guessed = True


@rule
def rescore(
    field: Field,
    rules: Rules,
    style: Style,
    figures: Array[Figure],
    foods: Array[Food],
    mover: int,
    sight: Sight,
) -> None:
    """Replaces the plain scores in `sight.moves`."""
    own, best = figures[mover], sight.moves[best_of(sight.moves)].score
    mood, weights = mood_of(field, rules, figures, own), flat(style.team.tactics)
    clear(sight.features)
    for direction, move in enumerate(sight.moves):
        out, rank = sight.features[direction], 0
        while best - move.score >= _SAME_RANK << rank and rank < len(out.rank) - 1:
            rank += 1
        out.rank[rank][mood] = 100
        _note_place(field, rules, own, move, mood, out)
        _note_food(rules, foods, own, move, mood, out)
        for index, other in enumerate(figures):
            if other.guessed:
                _note_rival(field, rules, style, figures, mover, index, move, out)
            elif other.team == own.team and index != mover:
                _note_teammate(rules, figures, mover, index, move, mood, out)
        out.exits[_safe_exits(field, rules, figures, foods, own, move)][mood] = 100
        score = 0
        for index, feature in enumerate(flat(out)):
            score += feature * weights[index]
        move.score = score // 10


@rule
def _note_place(
    field: Field, rules: Rules, own: Figure, move: Move, mood: int, out: Tactics
) -> None:
    zone = field.zone
    out.stay[mood] = 100 * (steps_to(own, move.x, move.y) == 0)
    before = abs(own.x - zone.x) + abs(own.y - zone.y)
    out.inward[mood] = 100 * (before - abs(move.x - zone.x) - abs(move.y - zone.y))
    if rules.zone.drain > 0 and zone.radius >= 0:
        ring = max(-2, min(2, zone_depth(field, move.x, move.y))) + 2
        out.ring[ring + 5 * (zone.wait <= _SOON)][mood] = 100


@rule
def _note_food(
    rules: Rules, foods: Array[Food], own: Figure, move: Move, mood: int, out: Tactics
) -> None:
    eats = False
    for food in foods:
        if food.x == move.x and food.y == move.y:
            health, power = rules.health_gain[food.item], rules.power_gain[food.item]
            eats = food.item < Kind.MUSHROOM * MAX_LEVEL
            if eats:
                out.power[mood], out.health[mood] = min(10 * power, _MOST), min(10 * health, _MOST)
            elif power < 0:
                out.poison[int(own.power + 100 * power <= 0)] = 100
            elif health < 0:
                out.poison[2 + (own.health + health < 0)] = 100
    out.meal[mood] = 0 if eats else min(move.meal // 20_000, _MOST)


@rule
def _note_rival(
    field: Field,
    rules: Rules,
    style: Style,
    figures: Array[Figure],
    mover: int,
    rival: int,
    move: Move,
    out: Tactics,
) -> None:
    own, other = figures[mover], figures[rival]
    if steps_to(other, move.x, move.y) == 0:
        chance = win_chance(style, figures, mover, rival, move.x, move.y, mover)
        out.strike[int(rival < mover)][0] = 100 - chance
        out.strike[int(rival < mover)][1] = chance
    for guess in other.guesses:
        steps = abs(guess.x - move.x) + abs(guess.y - move.y)
        if guess.odds == 0 or steps > NEAR or steps_to(other, own.x, own.y) > NEAR:
            continue
        order = int((rival < mover) ^ (steps > 0 and swap_order(rules, own, other)))
        chance = 100 * (own.power > other.power)
        if steps <= 1:
            # They meet in this round. Or they end it side by side, and the first to move strikes.
            moment = NEXT_ROUND if steps else max(mover, rival)
            x, y = (move.x, move.y) if order else (guess.x, guess.y)
            chance = win_chance(style, figures, mover, rival, x, y, moment)
        outcomes = out.ahead[order + 2 * (zone_depth(field, guess.x, guess.y) <= 0)][steps]
        outcomes[0] += guess.odds * (100 - chance) // 100
        outcomes[1] += guess.odds * chance // 100


@rule
def _note_teammate(
    rules: Rules, figures: Array[Figure], mover: int, mate: int, move: Move, mood: int, out: Tactics
) -> None:
    own, other = figures[mover], figures[mate]
    apart = steps_to(other, move.x, move.y)
    if apart <= len(out.together[0]):
        out.together[int(mate < mover)][apart - 1][mood] += 100
    if not other.moved or apart > 2:
        return
    for index, rival in enumerate(figures):
        if not rival.guessed or steps_to(rival, other.x, other.y) > 2:
            continue
        standing = (other.power + own.support > rival.power) * 1 + (other.power > rival.power) * 1
        for guess in rival.guesses:
            steps = steps_to(other, guess.x, guess.y)
            order = int((index < mate) ^ (steps > 0 and swap_order(rules, other, rival)))
            x, y = (other.x, other.y) if order else (guess.x, guess.y)
            if steps <= 1 and abs(x - move.x) + abs(y - move.y) == 1:
                out.helps[order][steps][standing] += guess.odds


@rule
def _safe_exits(
    field: Field, rules: Rules, figures: Array[Figure], foods: Array[Food], own: Figure, move: Move
) -> int:
    """A cell is safe if it is in the zone, has no poison, and no stronger rival will be by it."""
    exits = 0
    for direction in range(4):
        x, y = move.x + step_x(direction), move.y + step_y(direction)
        outside = rules.zone.drain > 0 and zone_depth(field, x, y) < 0
        danger = 100 * (outside or not on_field(rules, x, y))
        for food in foods:
            danger += 100 * (
                (food.x == x) & (food.y == y) & (food.item >= Kind.MUSHROOM * MAX_LEVEL)
            )
        for rival in figures:
            if rival.guessed and rival.power >= own.power and steps_to(rival, x, y) <= 2:
                for guess in rival.guesses:
                    danger += guess.odds * (abs(guess.x - x) + abs(guess.y - y) <= 1)
        exits += danger < 50
    return exits
