import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playfield.net import messages, patches
from playfield.net.messages import RefusedError, check_nickname, parse_news, parse_request
from playfield.net.patches import Mirror, difference, patched

LEAVES = st.none() | st.integers() | st.text(max_size=8)
JSON = st.recursive(
    LEAVES | st.booleans() | st.floats(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=8,
)
VIEWS = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("a0"), inner),
    max_leaves=8,
)
SAMPLES = [
    (
        parse_request,
        {"type": "hello", "protocol": 2, "secret": "ab", "name": "Ada", "tickets": ["c"]},
    ),
    (parse_request, {"type": "role", "role": "doctor"}),
    (parse_request, {"type": "ready", "ready": True}),
    (parse_request, {"type": "start"}),
    (parse_request, {"type": "act", "step": 3, "action": [1, 2], "number": 9}),
    (parse_request, {"type": "act", "step": 3, "agent": "scripted"}),
    (parse_news, {"type": "begin", "seat": 1, "names": ["", "Ada"], "lockstep": True}),
    (parse_news, {"type": "frame", "step": 1, "patch": {"tick": [1]}, "wait": 2.5}),
    (parse_news, {"type": "refusal", "reason": "full", "text": "No room.", "final": True}),
]


def check(parse, data):
    """A message that says the same when sent again, or a refusal that is safe to print."""
    try:
        message = parse(data)
    except RefusedError as refusal:
        assert refusal.reason in ("malformed", "oversized", "version")
        assert str(refusal).isprintable() and 0 < len(str(refusal)) <= 400
    else:
        assert parse(message.encode()) == message


@pytest.mark.parametrize(("parse", "fields"), SAMPLES)
def test_a_message_reads_as_it_was_written(parse, fields):
    assert json.loads(parse(json.dumps(fields)).encode()) == fields


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.data())
def test_the_parser_takes_any_value_in_any_field(sample, data):
    parse, fields = sample
    key = data.draw(st.sampled_from(sorted(fields)) | st.text(max_size=4))
    check(parse, json.dumps(fields | {key: data.draw(JSON)}))


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.integers(0, 90), st.integers(0, 4), st.text(max_size=4))
def test_the_parser_takes_any_damage(sample, at, cut, noise):
    parse, text = sample[0], json.dumps(sample[1])
    check(parse, text[:at] + noise + text[at + cut :])


@pytest.mark.parametrize("parse", [parse_request, parse_news])
@pytest.mark.parametrize(
    "data",
    [
        "[" * 2000,
        '{"type":"frame","step":0,"view":' + '{"a":' * 300 + "0" + "}" * 301,
        '{"type":"act","step":' + "9" * 1500 + "}",
        '{"type":"act","step":NaN}',
        '{"type":"act","step":0,"action":[true]}',
        '{"type":"act","step":0,"action":[1],"agent":"random"}',
        '{"type":"act","step":0,"action":[1],"seat":3}',
        '{"type":["act"]}',
        '{"type":"role","role":"doctor\\n"}',
        '{"type":"role","role":"\\ud800"}',
        "\ud800",
        b"{}",
    ],
    ids=lambda data: ascii(data[:40]),
)
def test_known_traps_are_malformed(parse, data):
    with pytest.raises(RefusedError) as refusal:
        parse(data)
    assert refusal.value.reason == "malformed"


def test_another_version_is_named_whatever_else_it_changed():
    with pytest.raises(RefusedError, match=r"host speaks version 2.*guest version 3"):
        parse_request('{"type":"hello","protocol":3,"password":[]}')


PERSIAN = "علی\u200cرضا"


@pytest.mark.parametrize(
    "name", ["Ada", "Мария", "李雷", "[red]x[/]", "<b>%s{0}", "x" * 20, PERSIAN]
)
def test_a_nickname_may_be_any_visible_text(name):
    assert check_nickname(f" {name} ") == messages.plain(name) == name


@pytest.mark.parametrize(
    "name",
    [
        "",
        "  ",
        "x" * 21,
        "\x1b[2J",
        "a\nb",
        "a\x9bb",
        "a\u202eb",
        "\u200b",
        "\u200c",
        "\u0301",
        "a\0",
    ],
)
def test_any_other_nickname_is_refused(name):
    with pytest.raises(RefusedError, match="nickname") as refusal:
        check_nickname(name)
    assert str(refusal.value).isprintable()
    assert check_nickname(messages.nickname_from(name))


@settings(max_examples=200)
@given(VIEWS, VIEWS)
def test_a_patch_gives_the_new_view_and_spares_the_old(old, new):
    kept = copy.deepcopy(old)
    assert patched(old, json.loads(json.dumps(difference(old, new)))) == new
    assert old == kept


def test_a_patch_holds_only_what_changed():
    old = {"rows": ["##"], "figures": [{"x": 1, "y": 2}], "lead": 4}
    new = {"rows": ["##"], "figures": [{"x": 3, "y": 2}], "lead": None}
    assert difference(old, new) == {"figures": {"0": {"x": [3]}}, "lead": [None]}


@settings(max_examples=200)
@given(VIEWS, st.dictionaries(st.sampled_from("a0"), VIEWS))
def test_any_patch_fits_or_is_refused(view, patch):
    mirror = Mirror()
    try:
        mirror.update({"a": view}, None, 0)
        assert mirror.update(None, patch, 0).keys() == {"a"}
    except RefusedError as refusal:
        assert refusal.reason in ("malformed", "oversized")


def test_patches_cannot_grow_a_view_for_ever(monkeypatch):
    monkeypatch.setattr(patches, "MAX_NEWS", 2000)
    mirror = Mirror()
    mirror.update({"a": [0] * 100}, None, 200)
    with pytest.raises(RefusedError, match="grown"):
        for index in range(100):
            mirror.update(None, {"a": {str(index): [[0] * 100]}}, 220)


def test_any_kind_of_space_in_a_nickname_becomes_a_plain_one():
    assert check_nickname("山田\u3000太郎\u00a0") == "山田 太郎"
