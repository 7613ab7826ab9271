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
from .conversation import Message, Prompt, Reply
from .keys import hide_key

# Inspect's own default is to retry for ever. These take about three minutes.
_MAX_RETRIES = 6
_SHORTEST_KEY = 8  # local servers take any word as a key, and it may be a word of the game
_CHAT = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}
_LAST_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=\w))*\Z")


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
            replies[index] = _reply(
                await self.model.generate(chat(prompt.messages, prompt.picture))
            )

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
        finally:
            asked.cancel()  # after Ctrl-C


def chat(messages: Sequence[Message], picture: bytes | None = None) -> list[ChatMessage]:
    """The messages as Inspect takes them. A picture goes with the last."""
    made: list[ChatMessage] = [_CHAT[it["role"]](content=it["content"]) for it in messages]
    if picture:
        image = ContentImage(image=f"data:image/png;base64,{base64.b64encode(picture).decode()}")
        made[-1].content = [image, ContentText(text=made[-1].text)]
    return made


def _reply(output: ModelOutput) -> Reply:
    text, usage = output.completion, output.usage
    if output.choices and output.stop_reason == "max_tokens":
        # `wait 1` may be the start of `wait 10`, so a sentence that was cut off does not count.
        text = text[:-400] + _LAST_SENTENCE.sub("", text[-400:])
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
            hide_key(error, api.api_key)
            raise
        if isinstance(result, tuple):  # an output or an error, and the record of the call
            hide_key(result[0], api.api_key)
            result[1].response = hide_key(result[1].response, api.api_key)
        return result

    api.generate = generate_quietly


@cache
def _background_loop() -> asyncio.AbstractEventLoop:
    """One loop for all calls, since a client's connections belong to the loop that made them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="playfield-llm", daemon=True).start()
    return loop
