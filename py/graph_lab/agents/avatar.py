"""A language model in the comparator's seat."""

from functools import partial

from ..llm import schema
from ..llm.asking import Ask, Script, message
from .contrast import Round, Search

_ROLE = (
    "You improve a product search. It ranks products by a weighted sum of the scores of its tools."
)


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


def tune_weights(search: Search, comparator: str) -> Script[None]:
    """One round, in which the comparator sets the weights itself."""
    names = [tool.name for tool in search.tools]
    form = schema.record(reasoning=schema.words(400), **dict.fromkeys(names, schema.whole(0, 10)))
    prompt = (
        f"{_tools(search)}\n\n{_contrast(search)}\n\n"
        "Which tools score the right product higher in the failed queries? Answer in JSON: first "
        "your reasoning in two sentences, then a new weight from 0 to 10 for each tool."
    )
    messages = [message("system", _ROLE), message("user", prompt)]
    seed = len(search.rounds)
    reply = yield Ask(comparator, messages, 300, 0.3, seed, form, partial(schema.parse, form))
    reasoning = reply.shown() | {"text": reply.value["reasoning"]}
    search.attempt([reply.value[name] / 10 for name in names], prompt=prompt, reasoning=reasoning)


def _memory(search: Search) -> str:
    lines = [
        f"- {_weights(search, done)}: {round(100 * done.train + 1e-6)}% right"
        for done in search.rounds
    ]
    return "Past attempts, on the training queries:\n" + "\n".join(lines)


def write_instructions(search: Search, comparator: str, actor: str) -> Script[None]:
    """One round as in the paper: the comparator gives advice in words, and an actor makes a plan.

    The plan is a list of tools and weights. It is checked against a schema, and is never code.
    """
    prompt = (
        f"{_tools(search)}\n\n{_memory(search)}\n\n{_contrast(search)}\n\n"
        "Write instructions for the next attempt, in at most three sentences. Name the tools that "
        "should count more, and the tools that should not be used."
    )
    seed = len(search.rounds)
    advice = yield Ask(
        comparator, [message("system", _ROLE), message("user", prompt)], 150, 0.3, seed
    )
    names = [tool.name for tool in search.tools]
    step = schema.record(tool={"type": "string", "enum": names}, weight=schema.whole(0, 10))
    form = schema.record(
        steps={"type": "array", "items": step, "minItems": 1, "maxItems": len(names)}
    )
    task = (
        f"{_tools(search)}\n\nThe last plan: {_weights(search, search.rounds[-1])}.\n\n"
        f"Instructions: {advice.value}\n\n"
        "Write the new plan in JSON: the tools to use, each once, with a weight from 0 to 10."
    )
    messages = [message("system", _ROLE), message("user", task)]
    plan = yield Ask(actor, messages, 400, 0.3, seed, form, partial(schema.parse, form))
    chosen = {entry["tool"]: entry["weight"] for entry in plan.value["steps"]}
    weights = [chosen.get(name, 0) / 10 for name in names]
    search.attempt(weights, prompt=prompt, reasoning=advice.shown(), plan=plan.shown())
