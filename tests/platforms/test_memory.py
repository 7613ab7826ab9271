from playfield.scripts.timing.trials import peak_memory


def test_the_peak_of_memory_is_in_bytes():
    held = b"x" * (200 << 20)
    assert len(held) < peak_memory() < 100 * len(held)
