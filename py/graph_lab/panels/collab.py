"""Answer now, or ask first? Simulated futures judge a reply by where the conversation ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..agents.collab import FUTURES, POLICIES, Cast, Future, assistant_turn
from ..agents.rewards import Outcomes
from ..agents.tasks import TASKS, Task
from ..arrays import Array
from ..errors import LabError
from ..kit import charts as c
from ..kit import controls as p
from ..kit.agent import AgentPanel, Quote, role
from ..kit.formats import fixed
from ..kit.panel import Action, Metric, Preset, Work
from ..kit.training import PacedSettings
from ..llm.asking import Reply, Script

HIGHEST_COST = 0.05
OWN = {"request": ["own"]}
POLICY_NAMES = ("Answer now", "Ask first")


@dataclass
class Chat(c.Chart):
    """The reader plays the person."""

    said: Sequence[str]
    replies: Sequence[Quote]


class Settings(PacedSettings):
    request = p.Choice(
        {**{name: task.label for name, task in TASKS.items()}, "own": "Your own"},
        "Request",
        "The request on show. The metrics cover all eight, or your own alone.",
        main=True,
        live=True,
    )
    word_cost = p.Number(
        0.005,
        p.evenly(0, HIGHEST_COST, 0.001),
        "Cost of a word",
        "What each word that the person must read takes from the reward.",
        main=True,
        live=True,
    )
    window = p.Integer(
        2, (1, 2), "Turns ahead", "How many more times the person may write.", main=True
    )
    own_request = p.Text(
        "", 600, "Your request", "What the assistant is told.", main=True, when=OWN
    )
    own_intent = p.Text(
        "",
        600,
        "What you really want",
        "Only the simulated user and the judge are told this.",
        main=True,
        when=OWN,
    )
    assistant = role("Assistant", "answers")
    user = role("User", "plays the person")
    judge = role("Judge", "scores the replies")


class Trial:
    """One request under both policies."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.futures = [[Future() for _ in range(FUTURES)] for _ in POLICIES]

    @property
    def finished(self) -> bool:
        return all(future.verdict for futures in self.futures for future in futures)

    def scripts(self, window: int, cast: Cast) -> Iterator[Script[None]]:
        for policy, futures in zip(POLICIES, self.futures, strict=True):
            for number, future in enumerate(futures):
                if not future.verdict:  # one that was cancelled begins again, from the cache
                    futures[number] = Future()
                    yield futures[number].play(self.task, policy, number, window, cast)


def _outcomes(trials: list[Trial]) -> Outcomes:
    table = [
        [[(f.quality(t.task), f.words_read) for f in row] for row in t.futures] for t in trials
    ]
    return Outcomes(*np.moveaxis(np.array(table, float), -1, 0))


def _judged(judge: str, reply: Reply | None) -> list[c.Chart]:
    if not reply:
        return []
    said = reply.shown()
    said["text"] = reply.value["reason"]
    return [Quote(f"{judge}, {reply.value['score']} of 10", said)]


def _spread(rewards: Array) -> str:
    return f"{fixed(rewards.mean())} ({fixed(rewards.min(), 1)} to {fixed(rewards.max(), 1)})"


def _transcript(future: Future, task: Task) -> list[c.Chart]:
    speakers = ("Simulated user", "Assistant")
    lines: list[c.Chart] = [
        Quote(speakers[at % 2], turn.shown()) for at, turn in enumerate(future.turns[1:])
    ]
    lines += _judged("Judge", future.verdict)
    if future.verdict and task.constraints:
        checks = zip(future.checks(task), task.constraints, strict=True)
        checked = ", ".join(f"{'✓' if holds else '✕'} {rule.label}" for holds, rule in checks)
        lines.append(c.Note(f"Checked in code: {checked}"))
    return lines


class Collab(AgentPanel):
    title = "Answer now, or ask first?"
    hint = "Predict which first reply ends better. Then raise the cost of a word, and see who wins."
    declared = Settings
    core = ("agents.collab:Future.play", "agents.rewards:multiturn_reward")
    settings: Settings
    roles = Cast._fields
    measures = (
        Metric("requests", "Requests", "count"),
        Metric("answer_now_reward", "Reward: answer now"),
        Metric("ask_first_reward", "Ask first"),
        Metric("choosing_reward", "Choose for each request"),
        Metric("flip_word_cost", "Word cost where it flips"),
    )
    actions = (Action("run", "Run"), Action("cancel", "Cancel"), Action("reset", "Reset"))
    presets = (
        Preset("A vague request", "The person knows what they want, and has not said it.", {}),
        Preset(
            "A clear request",
            "There is nothing to find out, so a question only costs a turn.",
            {"request": "capital"},
        ),
        Preset("One turn ahead", "The person writes only once more.", {"window": "1"}),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.built_in = {name: Trial(task) for name, task in TASKS.items()}
        request, intent = settings.own_request.strip(), settings.own_intent.strip()
        self.own_trial = Trial(Task("Your own", request, intent or request, (), bool(intent)))
        self.chat: list[tuple[str, Reply]] = []
        self.predictions: dict[str, int] = {}  # for each request, the policy that the reader backed

    @property
    def trials(self) -> dict[str, Trial]:
        return {"own": self.own_trial} if self.settings.request == "own" else self.built_in

    @property
    def finished(self) -> bool:
        return all(trial.finished for trial in self.trials.values())

    def run(self) -> Work:
        cast = Cast(*(getattr(self.settings, name) for name in self.roles))
        while not self.finished:
            # The request on show comes first.
            waiting = [self.trials[self.settings.request], *self.trials.values()]
            trial = next(trial for trial in waiting if not trial.finished)
            if not trial.task.request:
                raise LabError("Type a request first.")
            yield from self.ask(list(trial.scripts(self.settings.window, cast)))
            yield 0 if self.finished else 0.25

    def say(self, text: str, policy: str) -> Work:
        """The reader plays the person."""

        def turn() -> Script[None]:
            said = [line for own, reply in self.chat for line in (own, reply.value)]
            reply = yield assistant_turn(self.settings.assistant, [*said, text], policy)
            self.chat.append((text, reply))

        return self.ask([turn()])

    def forget(self) -> None:
        self.chat.clear()

    def _done(self) -> list[Trial]:
        return [trial for trial in self.trials.values() if trial.finished]

    def metrics(self) -> dict[str, float]:
        metrics: dict[str, float] = {"requests": len(done := self._done())}
        if done:
            outcomes, cost = _outcomes(done), self.settings.word_cost
            means = outcomes.rewards(cost).mean((0, 2)).tolist()
            metrics |= {
                f"{policy}_reward": mean for policy, mean in zip(POLICIES, means, strict=True)
            }
            metrics["choosing_reward"] = outcomes.choosing(cost)
            if flip := outcomes.flip():
                metrics["flip_word_cost"] = flip
        return metrics

    def summary(self) -> str:
        if not (done := self._done()):
            return "Press Run to play out the conversations."
        gains = np.diff(_outcomes(done).rewards(self.settings.word_cost).mean(2))[:, 0]
        counts = []
        for kind, is_vague in (("vague", True), ("clear", False)):
            if own := [
                gain
                for gain, trial in zip(gains, done, strict=True)
                if trial.task.is_vague == is_vague
            ]:
                counts.append(f"{sum(gain > 1e-9 for gain in own)} of {len(own)} {kind} requests")
        metrics = self.metrics()
        extra = metrics["choosing_reward"] - max(metrics[f"{policy}_reward"] for policy in POLICIES)
        return (
            f"With {self.settings.assistant} as the assistant, asking first pays on "
            f"{' and '.join(counts)}. Choosing for each request earns {extra:+.2f} over the better "
            f"fixed policy. With {FUTURES} futures each, small differences are chance."
        )

    def predict(self, policy: int) -> dict[str, object]:
        self.predictions[self.settings.request] = policy
        return {}

    def figure(self) -> list[c.Chart]:
        trial = self.trials[self.settings.request]
        figure: list[c.Chart] = [
            self.connection(),
            c.Stack([], caption=f"The person writes: “{trial.task.request}”"),
            *(self._branch(trial, policy) for policy in range(len(POLICIES))),
        ]
        if trial.finished and (backed := self.predictions.get(self.settings.request)) is not None:
            means = _outcomes([trial]).rewards(self.settings.word_cost)[0].mean(1)
            lead = means[backed] - means[1 - backed]
            outcome = f"Your choice ended {abs(lead):.2f} {'ahead' if lead > 0 else 'behind'}."
            intent = f"The hidden intent was: “{trial.task.intent}”"
            figure.append(c.Note(f"{outcome if lead else 'They ended level.'} {intent}"))
        if self._done():
            title = "Reveal every request, and where the preference flips"
            figure.append(c.Fold(title, [self._rewards(), self._flip()]))
        if self.client.server:
            replies = [Quote("Assistant", reply.shown()) for _, reply in self.chat]
            said = [text for text, _ in self.chat]
            figure.append(Chat(said, replies, caption="Play the user yourself"))
        return figure

    def _branch(self, trial: Trial, policy: int) -> c.Chart:
        """One policy's first reply and, once the reader has predicted, the futures that follow."""
        futures, name = trial.futures[policy], POLICY_NAMES[policy]
        parts: list[c.Chart] = [Quote("Assistant", turn.shown()) for turn in futures[0].turns[:1]]
        parts += _judged("Single-turn judge", futures[0].single_turn)
        if self.settings.request not in self.predictions:
            guess = c.Button(f"“{name}” will end better", self.predict, policy)
            parts += [c.Buttons([guess])] * bool(futures[0].single_turn)
            return c.Stack(parts, caption=name, span=6)
        earned, total = ["not finished"] * FUTURES, []
        if trial.finished:
            outcomes = _outcomes([trial])
            rewards = outcomes.rewards(self.settings.word_cost)[0, policy]
            each = zip(outcomes.quality[0, policy], outcomes.words[0, policy], rewards, strict=True)
            earned = [
                f"quality {q:.1f}, {words:.0f} words, reward {fixed(r)}" for q, words, r in each
            ]
            total = [c.Stack([], caption=f"Multiturn reward: {_spread(rewards)}")]
        parts += [
            c.Fold(f"Future {at + 1}: {earned[at]}", _transcript(future, trial.task))
            for at, future in enumerate(futures)
        ]
        return c.Stack([*parts, *total], caption=name, span=6)

    def _rewards(self) -> c.Chart:
        rows: list[list[c.Cell]] = []
        for trial in self._done():
            rewards = _outcomes([trial]).rewards(self.settings.word_cost)[0]
            gain = rewards[1].mean() - rewards[0].mean()
            pays = c.Tinted("+" * int(gain > 0) + fixed(gain), "reference" if gain > 0 else "wrong")
            kind = "vague" if trial.task.is_vague else "clear"
            rows.append([f"{trial.task.label} ({kind})", *map(_spread, rewards), pays])
        caption = "Multiturn reward: the mean, and the range of the futures"
        return c.Table(["Request", *POLICY_NAMES, "Asking pays"], rows, caption=caption, span=7)

    def _flip(self) -> c.Chart:
        outcomes, costs = _outcomes(self._done()), (0, HIGHEST_COST)
        ends = np.transpose([outcomes.rewards(cost).mean((0, 2)) for cost in costs])
        flip = outcomes.flip()
        flip = flip if flip and flip <= HIGHEST_COST else None
        said = f"flips at {flip:.4f}, the dotted line" if flip else "does not flip in this range"
        return c.Curves(
            costs,
            list(map(c.Series, POLICY_NAMES, ends, ("baseline", "model"))),
            "cost of a word",
            marker=flip,
            caption="Mean reward, by the cost of a word",
            span=5,
            below=[c.Note(f"The preference {said}.")],
        )


PANEL = Collab
