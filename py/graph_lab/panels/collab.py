"""Answer now, or ask first? Simulated futures judge a reply by where the conversation ends."""

from collections.abc import Iterator

import numpy as np

from ..agents.collab import FUTURES, POLICIES, Cast, Future, assistant_turn
from ..agents.rewards import Outcomes
from ..agents.tasks import TASKS, Task
from ..errors import LabError
from ..kit import controls as p
from ..kit.agent import SESSION_GESTURES, AgentPanel, role
from ..kit.panel import Action, Frame, Metric, Preset, Work
from ..kit.training import PacedSettings
from ..llm.asking import Reply, Script

HIGHEST_COST = 0.05
OWN = {"request": ["own"]}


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


def _judged(reply: Reply | None) -> Frame | None:
    return (
        reply.shown() | {"text": reply.value["reason"], "score": reply.value["score"]}
        if reply
        else None
    )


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
    gestures = (*SESSION_GESTURES, "say", "forget")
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

    def _tree(self, trial: Trial) -> Frame:
        task = trial.task
        branches = [
            [
                {
                    "turns": [reply.shown() for reply in future.turns],
                    "single_turn": _judged(future.single_turn),
                    "verdict": _judged(future.verdict),
                    "checks": future.checks(task) if future.verdict else [],
                }
                for future in futures
            ]
            for futures in trial.futures
        ]
        tree = {"request": task.request, "intent": task.intent, "branches": branches}
        return tree | {"constraints": [constraint.label for constraint in task.constraints]}

    def frame(self) -> Frame:
        cost, done = self.settings.word_cost, self._done()
        frame: Frame = {
            "session": self.session(),
            "tree": self._tree(self.trials[self.settings.request]),
            "chat": [(text, reply.shown()) for text, reply in self.chat],
            "results": [],
        }
        for name, trial in self.trials.items():
            if trial.finished:
                outcomes = _outcomes([trial])
                frame["results"].append(
                    {
                        "name": name,
                        "label": trial.task.label,
                        "is_vague": trial.task.is_vague,
                        "quality": outcomes.quality[0].tolist(),
                        "words": outcomes.words[0].tolist(),
                        "rewards": outcomes.rewards(cost)[0].tolist(),
                    }
                )
        if done:
            ends = [_outcomes(done).rewards(end).mean((0, 2)) for end in (0, HIGHEST_COST)]
            frame["lines"] = {"costs": (0, HIGHEST_COST), "rewards": np.transpose(ends).tolist()}
        return frame


PANEL = Collab
