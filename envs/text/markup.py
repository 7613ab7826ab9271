"""The marks that language models put in a reply: around their reasoning, and around an answer."""

import re
from typing import NamedTuple

_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning|scratchpad)>", re.I)
_NOISE = re.compile(r"<\|\w+\|>|</s>|~~[^~\n]{1,200}~~|^ *```\w* *$", re.M)

_NAME = "action|command|answer|move|choice|decision"
_TAGGED = re.compile(rf"<(?P<tag>(?P<final>final_)?(?:{_NAME}))>(?P<text>[^<]*)</(?P=tag)>", re.I)
_BOXED = re.compile(r"\\boxed\{(?P<final>)(?P<text>(?:[^{}]|\{[^{}]*\})*+)\}")
_JSON = re.compile(
    rf"""["'](?P<final>)(?:{_NAME})["']\s*:\s*"""
    r"""(?P<text>"[^"]*"|'[^']*'|\[[^\]]*\]|[^\s,{}]+)""",
    re.I,
)
# A key of JSON that holds part of a command, as in `{"action": "wait", "count": 10}`.
ARGUMENT = re.compile(
    r"""["'](?:times|count|repeat|seconds|duration|steps|turns|amount|until|n|args|arguments"""
    r"""|params|parameters|action_input)["']\s*:""",
    re.I,
)
_LABELLED = re.compile(
    r"(?:^|(?<=[.!?] ))[-#*_>\[ ]{0,8}(?:here(?:'s| is) )?(?:my |the )?"
    rf"(?:(?P<final>final )|next |best |chosen )?(?:{_NAME})[*_\]]* ?:[*_]*\s*(?P<text>.*)",
    re.I | re.M,
)
_LATEX = re.compile(r"\\(?:text\w*|math\w+|[ ,;])")


class Answer(NamedTuple):
    text: str
    end: int  # where it ends in the reply
    is_final: bool  # whether its mark says so, as `Final answer:` does


def without_reasoning(reply: str) -> str:
    """The reply less its `<think>` blocks, code fences and struck-out words.

    A block may lack its opening tag, which some servers put in the prompt. One that lacks its
    closing tag was cut off, and is all reasoning.
    """
    first, *rest = _REASONING_TAG.split(reply.replace("\r\n", "\n").replace("’", "'"))
    kept = [] if rest[:1] == ["/"] else [first]
    kept += [text for closing, text in zip(rest[::2], rest[1::2], strict=True) if closing]
    return _NOISE.sub("", "\n".join(kept)).strip()


def marked_answers(reply: str) -> list[Answer]:
    """What stands in `<answer>`, `\\boxed{}` or JSON, or after a label such as `Action:`."""
    found = [match for mark in (_TAGGED, _BOXED, _JSON) for match in mark.finditer(reply)]
    found += [
        label
        for label in _LABELLED.finditer(reply)
        if not any(label.start() <= inner.start() < label.end() for inner in found)
    ]
    answers = [Answer(_LATEX.sub(" ", it["text"]), it.end(), bool(it["final"])) for it in found]
    return sorted(answers, key=lambda answer: answer.end)
