"""Short codes, with made-up interfaces. tests/browser/ tries them on real ones."""

import itertools

import pytest

from playfield.core.errors import InputError
from playfield.net.codes import ALPHABET, Code
from playfield.net.messages import RefusedError
from playfield.net.server import interfaces
from playfield.net.server.interfaces import Interface
from playfield.net.short_codes import MOST_GUESSES, Guesses, ShortCode, read_code

CODE = ShortCode("192.168.7.20", 28512, bytes([1, 2, 3]))
LAN, DOCKER = Interface("wlan0", "192.168.7.5", True), Interface("docker0", "172.17.0.1", False)


@pytest.fixture(autouse=True)
def own(monkeypatch):
    found = [LAN, DOCKER]
    monkeypatch.setattr(interfaces, "local_interfaces", lambda: found)
    return found


def test_the_format_stays():
    bits = "01" + f"{7:08b}{20:08b}" + "010" + f"{1:08b}{2:08b}{3:08b}"
    wanted = "".join(ALPHABET[int(bits[at : at + 5], 2)] for at in range(0, 45, 5))
    assert str(CODE).replace("-", "")[:9] == wanted and str(CODE) == "872H0-20G3Q"
    assert read_code(f" {str(CODE).lower()}.") == CODE


def test_a_long_code_is_read_too():
    code = Code("example.org", 80)
    assert read_code(str(code)) == code


def test_every_wrong_character_and_every_swap_is_caught():
    text = str(CODE).replace("-", "")
    slips = {text[:at] + it + text[at + 1 :] for at, it in itertools.product(range(10), ALPHABET)}
    slips |= {text[:at] + text[at + 1] + text[at] + text[at + 2 :] for at in range(9)}
    for slip in slips - {text}:
        with pytest.raises(InputError, match="wrong"):
            read_code(slip)


@pytest.mark.parametrize(
    ("found", "wanted"),
    [
        ([Interface("eth0", "10.4.0.9", True), DOCKER], "10.4.7.20"),
        ([Interface("tun0", "10.8.0.2", True), LAN._replace(default=False)], "192.168.7.20"),
        ([Interface("eth0", "8.8.7.9", True)], "8.8.7.20"),
    ],
)
def test_a_guest_looks_on_its_likeliest_network(own, found, wanted):
    own[:] = found
    assert read_code(str(CODE)).host == wanted


@pytest.mark.parametrize("found", [[], [Interface("eth0", "8.8.9.9", True)]])
def test_a_short_code_never_leads_to_the_internet(own, found):
    own[:] = found
    with pytest.raises(InputError, match="only on the host's own network"):
        read_code(str(CODE))


def test_only_a_lobby_at_an_own_address_and_a_usual_port_has_one():
    assert ShortCode.beside(Code(LAN.address, 28510)).host == LAN.address
    assert ShortCode.beside(Code(LAN.address, 9000)) is None
    assert ShortCode.beside(Code("example.org", 28510)) is None


def test_guesses_are_limited_for_everybody_together():
    warnings = []
    guesses = Guesses(CODE, warnings.append)
    with pytest.raises(RefusedError, match="does not work here"):
        guesses.check("010203", "203.0.113.9")
    for guess in range(MOST_GUESSES):
        guesses.check("010203", "::ffff:192.168.7.5")
        with pytest.raises(RefusedError, match="not the lobby's code"):
            guesses.check("ffffff", f"192.168.7.{100 + guess}")
    with pytest.raises(RefusedError, match="does not work here"):
        guesses.check("010203", "192.168.7.5")
    assert len(warnings) == 1 and "192.168.7.109" in warnings[0]
