import socket
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playfield.core.errors import InputError
from playfield.net.codes import Code
from playfield.net.server import addresses, interfaces

CODE = Code("192.168.1.20", 40404, bytes(range(11)))
HOSTS = st.ip_addresses().filter(lambda it: not (it.is_unspecified or it.is_multicast)).map(str)


@given(HOSTS | st.just("lab-3.example.org"), st.integers(1, 65535))
def test_a_code_carries_its_address_and_secret(host, port):
    code = Code(host, port)
    assert Code.parse(str(code)) == code
    assert len(code.secret) * 8 >= 80 and code.secret != Code(host, port).secret


def test_the_format_stays():
    assert str(CODE) == "230A-G08M-KQA0-0082-0C20-A1G7-104G-M4VG"


@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        lambda text: text.replace("-", ""),
        lambda text: text.replace("-", "  "),
        lambda text: text.replace("-", "\N{EN DASH}"),
        lambda text: text.replace("-", "\N{NO-BREAK SPACE}\N{ZERO WIDTH SPACE}"),
        lambda text: text.replace("0", "o").replace("1", "l"),
        lambda text: f"\ufeff “{text[:20]}\r\n{text[20:]}”.\n",
        lambda text: "".join(chr(ord(letter) + 0xFEE0) for letter in text),  # full width
    ],
)
def test_a_code_survives_chats_and_typing(retype):
    assert Code.parse(retype(str(CODE))) == CODE


def test_no_slip_of_one_letter_gives_another_code():
    text = str(CODE).replace("-", "")
    for at, letter in enumerate(text):
        for slip in ("", letter * 2, *(set("0123456789ABCDEFGHJKMNPQRSTVWXYZ") - {letter})):
            with pytest.raises(InputError, match="wrong or incomplete"):
                Code.parse(text[:at] + slip + text[at + 1 :])


@given(st.text())
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="code") as refusal:
        Code.parse(text)
    assert str(refusal.value).isprintable()


def test_the_secret_stays_out_of_a_codes_repr():
    assert "secret" not in repr(CODE)


def test_an_open_lobby_takes_its_address_from_the_interfaces():
    found = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("eth1", "169.254.3.3")]
    with mock.patch.object(
        interfaces, "_all_that_are_up", lambda: [*found, ("wlan0", "192.0.2.7")]
    ):
        assert addresses.advertised("0.0.0.0", None) == ("192.0.2.7", None)
        assert addresses.advertised("127.0.0.1", None) == ("127.0.0.1", None)
    with (
        mock.patch.object(interfaces, "_all_that_are_up", lambda: found[:1]),
        pytest.raises(InputError, match="Give the address"),
    ):
        addresses.advertised("0.0.0.0", None)


def test_finding_the_interfaces_sends_nothing():
    sends = dict.fromkeys(("connect", "connect_ex", "send", "sendto", "bind"), mock.DEFAULT)
    with mock.patch.multiple(socket.socket, **sends) as calls:
        assert "127.0.0.1" in dict(interfaces._all_that_are_up()).values()
        interfaces._default_in_table()
    assert not any(call.called for call in calls.values())


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (" Lab.Example.org ", ("lab.example.org", None)),
        ("203.0.113.5:9000", ("203.0.113.5", 9000)),
        ("2001:db8::1", ("2001:db8::1", None)),
        ("[2001:db8::1]:80", ("2001:db8::1", 80)),
    ],
)
def test_the_host_may_name_its_address(given, wanted):
    assert addresses.advertised("0.0.0.0", given) == wanted


@pytest.mark.parametrize("given", ["", "0.0.0.0", "a b", "1.2.3", "x:0", "x:99999", "http://x/"])
def test_an_address_that_nobody_could_reach_is_refused(given):
    with pytest.raises(InputError):
        addresses.advertised("0.0.0.0", given)
