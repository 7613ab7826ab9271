"""Keeps a provider's key out of names, results and logs."""

import re
from collections.abc import Mapping
from typing import Any

from ...core.errors import InputError

_KEY_NAME = re.compile(r"(^|_)(api_?key|key|token|secret|password|headers)$", re.IGNORECASE)
_KEY_IN_URL = re.compile(r"://[^/]*@|[?&](api[-_]?)?(key|token)=", re.IGNORECASE)


def refuse_keys(options: Mapping[str, Any]) -> None:
    """Options are part of an agent's name, which every result and log shows."""
    for name, value in options.items():
        if _KEY_NAME.search(name) or _KEY_IN_URL.search(str(value)):
            raise InputError(
                f"`{name}` would put a key into results and logs. Give the key in the provider's "
                "environment variable, such as OPENAI_API_KEY."
            )


def hide_key(data: Any, key: str) -> Any:
    """`data` with `key` starred out of each string in it. An exception is changed in place.

    A server may quote the key in an error, and Inspect logs errors as they are.
    """
    if isinstance(data, str):
        return data.replace(key, "***")
    if isinstance(data, dict):
        return {name: hide_key(value, key) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [hide_key(item, key) for item in data]
    if isinstance(data, BaseException):
        data.args = tuple(hide_key(data.args, key))
        for name in {"message", "body"} & set(vars(data)):
            setattr(data, name, hide_key(getattr(data, name), key))
        hide_key(data.__cause__ or data.__context__, key)
    return data
