import json

import numpy as np
import pytest

from graph_lab.agents.rewards import Outcomes, multiturn_reward
from graph_lab.agents.tasks import TASKS
from graph_lab.errors import LabError
from support import finish, run


def test_the_best_round_is_chosen_on_validation_and_reported_on_test():
    panel = finish("avatar", optimiser="you", proposals="1,1,1,1,0,0,1,0")
    metrics, engine = panel.metrics(), panel.search.engine
    assert (metrics["round"], metrics["best_round"]) == (2, 1)
    assert metrics["validation_hit_at_1"] == run("retrieval")["hit_at_1"]
    assert metrics["test_hit_at_1"] == engine.results("test", np.ones(4)).hit_at_1.mean()


@pytest.mark.parametrize("mode", ["classic", "instructions"])
def test_the_comparator_sees_six_failures_and_three_successes_from_training(mode):
    search = finish("avatar", mode=mode).search
    assert len(search.rounds) == 5
    prompt = search.rounds[1].notes["prompt"]
    assert (prompt.count("FAILED"), prompt.count("SUCCEEDED")) == (6, 3)
    training = {query.text for query in search.engine.collection.queries["train"]}
    assert {case.query for done in search.rounds for case in done.cases} <= training


def test_the_controls_need_no_replies_and_the_rule_learns():
    metrics = run("avatar", mode="instructions", optimiser="rule", seed=7, comparator="none")
    assert (
        metrics["test_hit_at_1"] == metrics["rule_test_hit_at_1"] > metrics["random_test_hit_at_1"]
    )


def test_a_miss_says_so_and_offers_what_is_recorded():
    with pytest.raises(LabError, match=r"No reply from .* is recorded.*“Classic”"):
        run("avatar", seed=1)


def test_the_assistant_never_sees_the_intent():
    for trial in finish("collab").built_in.values():
        for future in (future for futures in trial.futures for future in futures):
            said = [trial.task.request, *(reply.value for reply in future.turns)]
            for index, reply in enumerate(future.turns[::2]):
                seen = [turn["content"] for turn in reply.recording.request["messages"]]
                assert seen[-2 * index - 1 :] == said[: 2 * index + 1]
                assert trial.task.intent not in json.dumps(seen[: -2 * index - 1])
    assert sum(task.is_vague for task in TASKS.values()) == len(TASKS) / 2 == 4


def test_the_word_cost_rescores_in_a_straight_line():
    free, default, dear = (
        run("collab", word_cost=cost)["ask_first_reward"] for cost in (0, 0.005, 0.01)
    )
    assert free - default == pytest.approx(default - dear)
    assert free > dear


def test_rewards_by_hand():
    assert multiturn_reward(7, 600, 0.005) == 4
    published = Outcomes(np.array([[[4.8], [4.6]]]), np.array([[[929.0], [269]]]))
    assert published.flip() == pytest.approx(0.2 / 660)


def test_choosing_cannot_profit_from_luck():
    noise = Outcomes(np.random.RandomState(0).randn(4000, 2, 3), np.zeros((4000, 2, 3)))
    assert abs(noise.choosing(0)) < 0.04 < 0.3 < noise.quality.mean(2).max(1).mean()
