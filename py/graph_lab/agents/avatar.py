"""A language model in the comparator's seat."""

from functools import partial
from typing import Any

from ..llm import schema
from ..llm.asking import Ask, Script, message
from .contrast import Round, Search

_ROLE = (
    "You improve a product search. It ranks products by a weighted sum of the scores of its tools."
)


def _ask(search: Search, model: str, prompt: str, tokens: int, form: Any = None) -> Ask:
    messages, seed = [message("system", _ROLE), message("user", prompt)], len(search.rounds)
    if form is None:
        return Ask(model, messages, tokens, 0.3, seed)
    return Ask(model, messages, tokens, 0.3, seed, form, partial(schema.parse, form))


def _tools(search: Search) -> str:
    return "Tools:\n" + "\n".join(f"- {tool.name}: {tool.help}" for tool in search.tools)


def _weights(search: Search, done: Round) -> str:
    pairs = zip(search.tools, done.weights, strict=True)
    return ", ".join(f"{tool.name} {round(10 * weight)}" for tool, weight in pairs)


def _contrast(search: Search) -> str:
    """The last round's cases. Tools that score both products 0 are left out, to keep it short."""
    last, lines = search.rounds[-1], []
    for case in last.cases:
        scores = zip(search.tools, case.right, case.rival, strict=True)
        pairs = ", ".join(f"{tool.name} {a:g} vs {b:g}" for tool, a, b in scores if a or b)
        lines.append(f'{"FAILED" if case.failed else "SUCCEEDED"}: "{case.query}"\n  {pairs}')
    return (
        f"The weights now, from 0 to 10: {_weights(search, last)}.\n\n"
        "Some queries, with each tool's score for the right product vs the top wrong product:\n"
        + "\n".join(lines)
    )


def _weights_question(search: Search, comparator: str) -> Ask:
    names = [tool.name for tool in search.tools]
    form = schema.record(reasoning=schema.words(400), **dict.fromkeys(names, schema.whole(0, 10)))
    prompt = (
        f"{_tools(search)}\n\n{_contrast(search)}\n\n"
        "Which tools score the right product higher in the failed queries? Answer in JSON: first "
        "your reasoning in two sentences, then a new weight from 0 to 10 for each tool."
    )
    return _ask(search, comparator, prompt, 300, form)


def tune_weights(search: Search, comparator: str) -> Script[None]:
    """One round, in which the comparator sets the weights itself."""
    reply = yield (question := _weights_question(search, comparator))
    weights = [reply.value[tool.name] / 10 for tool in search.tools]
    reasoning = reply.shown() | {"text": reply.value["reasoning"]}
    search.attempt(weights, prompt=question.messages[-1]["content"], reasoning=reasoning)


def _memory(search: Search) -> str:
    lines = [
        f"- {_weights(search, done)}: {round(100 * done.train + 1e-6)}% right"
        for done in search.rounds
    ]
    return "Past attempts, on the training queries:\n" + "\n".join(lines)


def _compare(search: Search, comparator: str) -> Ask:
    prompt = (
        f"{_tools(search)}\n\n{_memory(search)}\n\n{_contrast(search)}\n\n"
        "Write instructions for the next attempt, in at most three sentences. Name the tools that "
        "should count more, and the tools that should not be used."
    )
    return _ask(search, comparator, prompt, 150)


def _act(search: Search, actor: str, advice: str) -> Ask:
    """The plan is tools and weights. It is checked against a schema, and is never code."""
    names = [tool.name for tool in search.tools]
    step = schema.record(tool={"type": "string", "enum": names}, weight=schema.whole(0, 10))
    steps = {"type": "array", "items": step, "minItems": 1, "maxItems": len(names)}
    prompt = (
        f"{_tools(search)}\n\nThe last plan: {_weights(search, search.rounds[-1])}.\n\n"
        f"Instructions: {advice}\n\n"
        "Write the new plan in JSON: the tools to use, each once, with a weight from 0 to 10."
    )
    return _ask(search, actor, prompt, 400, schema.record(steps=steps))


def write_instructions(search: Search, comparator: str, actor: str) -> Script[None]:
    """One round. Each `yield` asks a language model.

    advice = comparator(failures, successes),  w = actor(advice),  score = Σₜ wₜ · toolₜ
    """
    advice = yield (question := _compare(search, comparator))
    plan = yield _act(search, actor, advice.value)
    chosen = {step["tool"]: step["weight"] for step in plan.value["steps"]}
    weights = [chosen.get(tool.name, 0) / 10 for tool in search.tools]
    shown = {"reasoning": advice.shown(), "plan": plan.shown()}
    # Ranking with the new weights gives the next round its failures and successes.
    search.attempt(weights, prompt=question.messages[-1]["content"], **shown)
