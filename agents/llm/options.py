"""Reads a model's name and options.

They go into results, folders' names, submissions and Inspect's logs. So only known options are
taken, with values that cannot be a provider's key, and no error quotes what was refused.
"""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ...core.errors import InputError

_MODEL = re.compile(r"(?!.*//)[\w.:/@+~\\-]+")
_NEXT_OPTION = re.compile(r"""\s*,\s*(?=[^\s,="'{}\[\]]+\s*=)""")
_OPTION_NAME = re.compile(r"[a-z]{1,12}([_-][a-z]{1,12}){0,3}")
_PLAIN_URL = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?(/(api|openai|inference|v\d))*/?")
_WORDS = re.compile(
    r"none|minimal|low|medium|x?high|max|auto|all|last|concise|detailed|standard|pro|default|flex"
    r"|priority|b?float\d\d|cpu|mps|cuda(:\d+)?"
)
_LONGEST_STOP = 16

_ADVICE = (
    "Give a key in the provider's environment variable, such as OPENAI_API_KEY, and an address "
    "in OPENAI_BASE_URL or its like. For any other option, call the model in your own function."
)


def _is_plain(value: Any) -> bool:
    """A number, a flag or a known word."""
    return isinstance(value, int | float | None) or bool(_WORDS.fullmatch(str(value)))


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) and all(map(_is_harmless, value, value.values()))


def _is_path(value: Any) -> bool:
    return Path(str(value)).exists()


_PLAIN_OPTIONS = """
    temperature top_p top_k min_p seed max_tokens best_of num_choices logprobs top_logprobs
    frequency_penalty presence_penalty repetition_penalty verbosity effort enable_thinking
    reasoning_effort reasoning_mode reasoning_tokens reasoning_summary reasoning_history
    max_retries max_transient_retries max_connections adaptive_connections timeout attempt_timeout
    stream_idle_timeout client_timeout cache cache_prompt batch stream responses_api service_tier
    device device_map dtype torch_dtype do_sample batch_size trust_remote_code
    gpu_memory_utilization tensor_parallel_size max_model_len port
"""
_HARMLESS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(_PLAIN_OPTIONS.split(), _is_plain),
    "extra_body": _is_table,
    "chat_template_kwargs": _is_table,
    "model_path": _is_path,
    "tokenizer_path": _is_path,
    "base_url": lambda it: _PLAIN_URL.fullmatch(str(it)),
    "stop_seqs": lambda it: isinstance(it, list) and all(len(str(s)) <= _LONGEST_STOP for s in it),
    "logit_bias": lambda it: (
        isinstance(it, dict) and all(str(n).isdecimal() and _is_plain(it[n]) for n in it)
    ),
}


def _is_harmless(name: str, value: Any) -> bool:
    return name in _HARMLESS and bool(_HARMLESS[name](value))


def check_options(options: Mapping[str, Any]) -> None:
    for name, value in options.items():
        if not _is_harmless(name, value):
            shown = f"`{name}`" if _OPTION_NAME.fullmatch(name) else "One option"
            fault = "has a value that is not" if name in _HARMLESS else "is not an option that is"
            raise InputError(
                f"{shown} {fault} known to be harmless, and options go into results and logs. "
                + _ADVICE
            )


def check_model_name(name: str) -> None:
    if not _MODEL.fullmatch(name):
        raise InputError(
            "A model's name has no spaces, `=` or `//`. Each option follows a comma, as in "
            f"llm:openai/gpt-4o-mini,temperature=0. {_ADVICE}"
        )


def split_name(name: str) -> tuple[str, dict[str, Any]]:
    """The model and the options of `MODEL,OPTION=VALUE,...`."""
    model, *given = _NEXT_OPTION.split(name.strip(" ,"))
    check_model_name(model)
    options = {key.strip(): _value(it.strip()) for key, it in (it.split("=", 1) for it in given)}
    if len(options) < len(given):  # the name would still show the value that was not checked
        raise InputError("One of the model's options is given twice.")
    if re.search("[=,]", str(options.get("log_dir"))):
        raise InputError("`log_dir` should be a folder alone. Put a comma before each option.")
    return model, options


def _value(text: str) -> Any:
    try:
        return json.loads(re.sub(r"\b(True|False)\b", lambda it: it[0].lower(), text))
    except ValueError:
        return text
