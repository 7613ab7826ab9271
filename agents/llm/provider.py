"""Asks a model through Inspect, which has the providers, the keys and the retries."""

import asyncio
import base64
import re
import threading
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import anyio
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ContentImage,
    ContentText,
    GenerateConfig,
    Model,
    ModelOutput,
    get_model,
)

from ...core.errors import InputError
from ...envs.text.english import RETRACTION
from ...envs.text.markup import without_reasoning
from .conversation import Message, Prompt, Reply

# Inspect's own default is to retry for ever. These take about three minutes.
_MAX_RETRIES = 6
_SHORTEST_KEY = 8  # local servers take any word as a key, and it may be a word of the game
_CHAT = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}
_LAST_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\w))*\Z")
_LONGEST_CAUSE = 300
# Inspect gives these errors as if they were the model's reply.
_ERRORS = {
    "model_length": "The prompt and the reply do not fit in the model's context",
    "content_filter": "The provider's content filter stopped the call",
}


class Provider:
    def __init__(self, model: Model) -> None:
        self.model = model
        _hide_key_from_errors(model)

    @classmethod
    def named(cls, name: str, options: Mapping[str, Any]) -> "Provider":
        settings = {key: it for key, it in options.items() if key in GenerateConfig.model_fields}
        arguments = {key: it for key, it in options.items() if key not in settings}
        try:
            config = GenerateConfig(**{"max_retries": _MAX_RETRIES, **settings})
            return cls(get_model(name, config=config, memoize=False, **arguments))
        except Exception as error:  # each provider has errors of its own
            cause = re.sub(r"\[/?(bold|blue)[\w ]*\]|ERROR: ", "", str(error)).strip()
            raise InputError(f"Inspect cannot load the model {name}: {cause}") from error

    async def ask(self, prompts: Sequence[Prompt]) -> list[Reply]:
        replies = [Reply("")] * len(prompts)

        async def ask_one(index: int) -> None:
            prompt = prompts[index]
            output = await self.model.generate(chat(prompt.messages, prompt.picture))
            replies[index] = _reply(output, self.model.config.max_tokens)

        try:
            async with anyio.create_task_group() as group:
                for index in range(len(prompts)):
                    group.start_soon(ask_one, index)
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return replies

    def ask_and_wait(self, prompts: Sequence[Prompt]) -> list[Reply]:
        """For a model that plays outside an Inspect task, as in a tournament. It makes no log."""
        asked = asyncio.run_coroutine_threadsafe(self.ask(prompts), _background_loop())
        try:
            return asked.result()
        except Exception as error:  # each provider has errors of its own
            raise failure(str(self.model), str(error)) from None
        finally:
            asked.cancel()  # after Ctrl-C


def failure(model: str, cause: str) -> InputError:
    # Inspect puts the whole request before the server's answer.
    cause = cause if len(cause) < _LONGEST_CAUSE else f"... {cause[-_LONGEST_CAUSE:]}"
    return InputError(f"The model {model} failed: {cause}")


def chat(messages: Sequence[Message], picture: bytes | None = None) -> list[ChatMessage]:
    """The messages as Inspect takes them. A picture goes with the last."""
    made: list[ChatMessage] = [_CHAT[it["role"]](content=it["content"]) for it in messages]
    if picture:
        image = ContentImage(image=f"data:image/png;base64,{base64.b64encode(picture).decode()}")
        made[-1].content = [image, ContentText(text=made[-1].text)]
    return made


def _reply(output: ModelOutput, max_tokens: int | None) -> Reply:
    """Raises if the model had no chance to answer, so that this is not scored as its answer."""
    if output.empty:
        raise InputError("The provider sent no reply.")
    text, usage, stop = output.completion, output.usage, output.stop_reason
    if stop in _ERRORS or output.error:
        cause = _ERRORS.get(stop, "The provider sent an error")
        raise InputError(f"{cause}. It said: {output.error or text or 'nothing':.150}")
    used_all = usage and max_tokens and usage.output_tokens >= max_tokens
    if stop == "max_tokens" or (stop == "unknown" and used_all):
        if not without_reasoning(text):
            raise InputError(
                "All of max_tokens went to thinking, and none was left for a reply. Raise "
                "max_tokens, or lower reasoning_effort."
            )
        # `wait 1` may be the start of `wait 10`, so a sentence that was cut off does not count,
        # except for words that take back what came before.
        finished = text[:-400] + _LAST_SENTENCE.sub("", text[-400:])
        retraction = RETRACTION.search(text[len(finished) :])
        text = text[: len(finished) + (retraction.end() if retraction else 0)]
    if usage is None:
        return Reply(text)
    cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
    return Reply(text, usage.input_tokens + cached, usage.output_tokens)


def _hide_key_from_errors(model: Model) -> None:
    api: Any = model.api
    if "generate" in vars(api) or len(api.api_key or "") < _SHORTEST_KEY:
        return
    generate = api.generate

    async def generate_quietly(*arguments: Any, **named: Any) -> Any:
        try:
            result = await generate(*arguments, **named)
        except Exception as error:
            _starred(error, api.api_key)
            raise
        if isinstance(result, tuple):  # an output or an error, and the record of the call
            result[1].response = _starred(result[1].response, api.api_key)
        return _starred(result, api.api_key)

    api.generate = generate_quietly


def _starred(data: Any, key: str) -> Any:
    """`data` with `key` starred out of each string in it. An exception is changed in place.

    A server may quote the key in an error, and Inspect logs errors as they are.
    """
    if isinstance(data, str):
        return data.replace(key, "***")
    if isinstance(data, dict):
        return {name: _starred(value, key) for name, value in data.items()}
    if type(data) in (list, tuple):
        return type(data)(_starred(item, key) for item in data)
    if isinstance(data, ModelOutput) and key in data.model_dump_json():
        return ModelOutput.model_validate(_starred(data.model_dump(), key))
    if isinstance(data, BaseException):
        data.args = _starred(data.args, key)
        for name in {"message", "body"} & set(vars(data)):
            setattr(data, name, _starred(getattr(data, name), key))
        _starred(data.__cause__ or data.__context__, key)
    return data


@cache
def _background_loop() -> asyncio.AbstractEventLoop:
    """One loop for all calls, since a client's connections belong to the loop that made them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="playfield-llm", daemon=True).start()
    return loop
