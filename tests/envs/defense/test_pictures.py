"""What the pictures and the observations without hints of both games must do."""

import numpy as np
from battles import NO_HINTS, PIXELS, copy_of, moments, seen

from playfield.core.setup import Setup, level_names


def test_sizes_depend_on_no_level_or_preset(game):
    setups = [Setup.create(game, preset) for preset in ("easy", "hard", "expert")]
    setups += [setups[0].with_level(name) for name in level_names(game)[::3]]
    assert len({(PIXELS.shape(it), NO_HINTS.shape(it)) for it in setups}) == 1


def test_every_channel_has_a_name(game):
    setup = Setup.create(game)
    for layout in (setup.plan.layout, NO_HINTS.layout(setup)):
        for name, part in layout.items():
            assert part.axes[0 if name == "board" else -1], name


def test_python_paints_every_byte_as_compiled_code_does(game):
    for match in moments(game, 61, level=7):
        picture, setup = seen(match, PIXELS), match.setup
        dirty = np.full(picture.size, match.steps % 256, np.uint8)
        game.pixels.paint(match.state, setup.plan.rules, 0, True, game.pixels.tiles(setup), dirty)
        assert (dirty == picture.ravel()).all()
        assert np.abs(seen(match, NO_HINTS)).max() <= 1


def test_each_legal_click_of_an_order_changes_the_picture_in_its_own_way(game):
    checked = 0
    for match in moments(game, 7):
        other, snapshot, pictures = copy_of(match), match.get_state(), [seen(match, PIXELS)]
        for action in np.flatnonzero(match.observe()[1]).tolist():
            other.set_state(snapshot)
            other.actions[0] = action
            other.step_unseen()
            if other.state.order.command and not match.ended:  # the order is half made
                pictures.append(seen(other, PIXELS))
        assert len({picture.tobytes() for picture in pictures}) == len(pictures)
        checked += len(pictures) - 1
    assert checked > 100
