"""CollabLLM's question (Wu et al. 2025): judge a reply by where the conversation then ends."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ..llm import schema
from ..llm.asking import Ask, Message, Reply, Script, message, plain_text
from .tasks import Task

POLICIES = ("answer_now", "ask_first")
FUTURES = 3
_ANSWER = "You are a helpful assistant. Do what the user asks now, briefly. Do not ask questions."
_ASK = "You never answer at once. You first ask one short question, to learn what the user needs."
_ASKING_EXAMPLES = (
    message("user", "Plan a trip for me."),
    message(
        "assistant", '{"clarifying_question": "Where would you like to go, and for how long?"}'
    ),
    message("user", "How far is the moon?"),
    message("assistant", '{"clarifying_question": "Would you like that in kilometres or miles?"}'),
)
_QUESTION = schema.record(clarifying_question=schema.words(200))
_USER = (
    "You are a person talking to an assistant. Each turn, tell the assistant what you want, with "
    "every detail, in one or two sentences. Never do the task yourself."
)
_VERDICT = schema.record(reason=schema.words(220), score=schema.whole(1, 10))


class Cast(NamedTuple):
    """The model that plays each part."""

    assistant: str
    user: str
    judge: str


def assistant_turn(model: str, said: list[str], policy: str, seed: int = 0) -> Ask:
    """`said` alternates, from the user's request. It is all that the assistant ever sees."""
    turns = [message(("user", "assistant")[index % 2], text) for index, text in enumerate(said)]
    if policy == "ask_first" and len(said) == 1:
        # A schema holds a small model to asking; told only in words, it answers anyway.
        messages = [message("system", _ASK), *_ASKING_EXAMPLES, *turns]
        return Ask(model, messages, 80, schema=_QUESTION, parse=_question)
    return Ask(model, [message("system", _ANSWER), *turns], 260, 0.7 if seed else 0, seed)


def _question(text: str) -> str:
    return plain_text(schema.parse(_QUESTION, text)["clarifying_question"])


def _user_turn(model: str, task: Task, said: list[str], seed: int) -> Ask:
    """The roles are swapped, so that the model speaks as the person. Examples keep it in role."""

    def prompt(reply: str, intent: str) -> Message:
        return message("user", f"{reply}\n\n(Your goal: {intent} Tell me your goal.)")

    messages = [
        message("system", _USER),
        prompt("Where would you like to go?", "I want a weekend in Rome, without museums."),
        message("assistant", "Please plan a weekend in Rome for me, with no museums."),
        prompt(
            "Here is a long email to your boss.", "I want a short, friendly text to my brother."
        ),
        message("assistant", "That is not it. Please write a short, friendly text to my brother."),
        prompt(said[-1], task.intent),
    ]
    return Ask(model, messages, 80, 0.6, seed)


def _judgement(model: str, wanted: str, reply: str) -> Ask:
    prompt = (
        f'A person said: "{wanted}"\n\nThe assistant\'s reply: "{reply}"\n\n'
        "Does the reply give the person what they want? Answer in JSON, with a reason of at most "
        "twelve words, then a score from 1 (not at all) to 10 (fully)."
    )
    messages = [
        message("system", "You are a strict judge of an assistant."),
        message("user", prompt),
    ]
    return Ask(model, messages, 120, schema=_VERDICT, parse=partial(schema.parse, _VERDICT))


@dataclass
class Future:
    """One way in which a conversation goes on."""

    turns: list[Reply] = field(default_factory=list)  # the assistant's first, then alternating
    single_turn: Reply | None = None  # of the first reply, by a judge who knows only the request
    verdict: Reply | None = None  # of the last reply, by a judge who knows the intent

    def play(self, task: Task, policy: str, number: int, window: int, cast: Cast) -> Script[None]:
        """A rollout: the reply, then up to `window` rounds with a simulated user, then a judge."""
        said = [task.request]

        def take(ask: Ask) -> Script[None]:
            self.turns.append(reply := (yield ask))
            said.append(reply.value)

        yield from take(assistant_turn(cast.assistant, said, policy))
        self.single_turn = yield _judgement(cast.judge, task.request, said[-1])
        for _ in range(window):
            # A person whose hard constraints are met leaves. Small models never would.
            if task.constraints and all(self.checks(task)) and not said[-1].endswith("?"):
                break
            yield from take(_user_turn(cast.user, task, said, number + 1))
            yield from take(assistant_turn(cast.assistant, said, policy, number + 1))
        self.verdict = yield _judgement(cast.judge, task.intent, said[-1])

    def checks(self, task: Task) -> list[bool]:
        return [constraint.holds(self.turns[-1].value) for constraint in task.constraints]

    @property
    def words_read(self) -> int:
        return sum(len(reply.value.split()) for reply in self.turns[::2])

    def quality(self, task: Task) -> float:
        """The judge's score, times the share of the hard constraints that are met."""
        assert self.verdict
        checks = self.checks(task)
        return self.verdict.value["score"] * (sum(checks) / len(checks) if checks else 1)
