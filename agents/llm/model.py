"""`playfield.LanguageModel`: a model that Inspect can reach, or a user's function, as an agent."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.arguments import check_flag
from ...core.errors import InputError, import_part
from ...core.files.disk import PathLike
from ...envs.seating.lineup import Lineup
from ...envs.seating.seating import Player
from .conversation import Prompt, Reply
from .options import check_model_name, check_options, split_name
from .pictures import Camera
from .policy import Ask, TextPolicy

PREFIX = "llm:"
LOG_DIR = "runs/llm"

ReplyFunction = Callable[[Prompt], Any]


class LanguageModel(TextPolicy):
    """An agent that plays in words. Give it wherever an agent is taken.

    A function's `prompt` is a string with the whole conversation. `prompt.messages` has the same as
    a list of `{"role", "content"}`, and `prompt.picture` has the frame as PNG bytes. Pictures need
    the `render` extra. Without hints, the picture is the enlarged pixel observation.

    Args:
        model: Inspect's name for a model, such as `openai/gpt-4o-mini`, which needs the `llm`
            extra. Or a function `reply(prompt)`, which returns the reply as a string, or as
            `(text, input_tokens, output_tokens)`.
        pictures: also shows the model the seat's frame at each turn.
        log_dir: where `evaluate` keeps each finished episode, and Inspect's logs. By default
            `runs/llm` for a named model. A function's episodes are by default kept in this object.
        **options: for a named model: settings that are known to hold no key, such as
            `temperature`, `max_tokens` and `dtype`.

    Options of a named model:
        temperature, max_tokens, reasoning_effort, dtype: These and their like take a number, true,
            false, or a known word such as `low`.
        max_retries: How often a call that failed is tried again. The default is 6.
        max_connections: How many calls are made at once. The default is the provider's.
        extra_body, chat_template_kwargs: A JSON object of such options.
        base_url: A host and a plain path, as in `http://localhost:8000/v1`.
        stop_seqs, logit_bias, model_path, tokenizer_path: Short texts, numbers, and paths that
            exist.
    """

    def __init__(
        self,
        model: str | ReplyFunction,
        *,
        pictures: bool = False,
        log_dir: PathLike | None = None,
        **options: Any,
    ) -> None:
        super().__init__(self._ask, Camera() if check_flag("pictures", pictures) else None)
        check_options(options)
        if isinstance(model, str):
            check_model_name(model)
        if callable(model):
            if options:
                raise InputError(f"`{next(iter(options))}` is for a named model, not a function.")
            name = getattr(model, "__name__", type(model).__name__)
        elif isinstance(model, str) and "/" in model:
            name, log_dir = model, log_dir or LOG_DIR
        else:
            raise InputError(
                "A language model is PROVIDER/MODEL, as in llm:openai/gpt-4o-mini, or a function "
                "of the prompt, as in llm:my_module:reply."
            )
        self.model, self.options = model, options
        self._provider: Any = None
        self.log_dir = None if log_dir is None else Path(log_dir).expanduser()
        shown = options | ({"pictures": True} if pictures else {})
        self.__name__ = ",".join([PREFIX + name, *(f"{key}={it}" for key, it in shown.items())])
        self.unfinished: dict[str, Any] = {}  # by their settings: runs that have no folder

    @classmethod
    def named(cls, name: str, find_function: Callable[[str], Any]) -> "LanguageModel":
        """The agent `llm:MODEL,OPTION=VALUE,...`. `find_function` imports `module:function`."""
        model, options = split_name(name.removeprefix(PREFIX))
        options["log_dir"] = str(options.get("log_dir", LOG_DIR))
        is_function = "/" not in model and (":" in model or "." in model)
        agent = cls(find_function(model) if is_function else model, **options)
        agent.__name__ = name
        return agent

    def connect(self) -> Any:
        """The `Provider` of a named model, made at the first call. None for a function."""
        if self._provider is None and isinstance(self.model, str):
            providers = import_part("agents.llm.provider")
            self._provider = providers.Provider.named(self.model, self.options)
        return self._provider

    def _ask(self, prompts: Sequence[Prompt]) -> Sequence[Reply]:
        if isinstance(self.model, str):
            return self.connect().ask_and_wait(prompts)
        return [self._checked(self.model(prompt)) for prompt in prompts]

    def _checked(self, reply: Any) -> Reply:
        """None, which clients give for a reply with no text, is an empty reply."""
        parts: Any = reply if isinstance(reply, tuple) and len(reply) == 3 else [reply]
        text, *tokens = parts
        if not isinstance(text, str | None) or not all(isinstance(it, int) for it in tokens):
            raise InputError(
                f"{self.__name__} must return a string, or (text, input_tokens, output_tokens). "
                f"It returned {reply!r:.60}."
            )
        return Reply(text or "", *tokens)


def counting_opponents(
    lineup: Lineup, ask_of: Callable[[LanguageModel], Ask] = lambda model: model.ask
) -> Lineup:
    """`lineup`, in which the calls of language models among the opponents reach the result."""

    def counted(it: Player) -> Player:
        if not isinstance(it, LanguageModel):
            return it
        return TextPolicy(ask_of(it), it.camera, opponent_of=lineup.seats[0])

    return replace(lineup, pools={role: [*map(counted, it)] for role, it in lineup.pools.items()})
