from collections import Counter
from itertools import permutations

import pytest

from playfield.core.splits import split_of
from playfield.core.streams import Stream, below, happens, mix, seed_stream, shuffle, weighted


def sown(seed, purpose=0):
    stream = Stream()
    seed_stream(stream, seed, purpose)
    return stream


def test_mix_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [mix(1234567, index) % 2**64 for index in range(3)] == published


def test_neighbouring_seeds_and_purposes_share_no_draws():
    streams = [sown(seed, purpose) for seed in range(10) for purpose in range(3)]
    draws = [below(stream, 2**31) for stream in streams for _ in range(30)]
    assert len(set(draws)) == len(draws)


def test_chances_are_exact_at_the_ends_and_fair_between():
    stream = sown(1)
    rates = [
        sum(happens(stream, chance) for _ in range(4000)) / 4000 for chance in (0, 2500, 10_000)
    ]
    assert rates == [0, pytest.approx(0.25, abs=0.02), 1]


def test_weights_are_followed():
    stream = sown(2)
    counts = Counter(weighted(stream, [0, 3, 0, 1]) for _ in range(4000))
    assert counts == {1: pytest.approx(3000, abs=100), 3: pytest.approx(1000, abs=100)}


def test_every_order_is_shuffled_equally_often():
    stream, counts = sown(3), Counter()
    for _ in range(3000):
        shuffle(stream, items := [0, 1, 2])
        counts[tuple(items)] += 1
    assert counts == dict.fromkeys(permutations(range(3)), pytest.approx(500, abs=70))


def test_splits_take_six_one_and_one_in_eight():
    counts = Counter(split_of(digest) for digest in range(8000))
    assert [counts[split] for split in range(3)] == pytest.approx([6000, 1000, 1000], abs=120)
