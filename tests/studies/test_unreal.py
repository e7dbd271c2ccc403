"""The agent's arithmetic against brute force, its episodes against a script, and its command."""

import json
from collections import Counter
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.spaces import Box, Discrete
from minigrid.wrappers import RGBImgPartialObsWrapper

from jmt.cli.main import app
from jmt.errors import UserError
from jmt.studies.unreal import losses
from jmt.studies.unreal.agent import Agent, Episode
from jmt.studies.unreal.environments import make_environments
from jmt.studies.unreal.network import Network
from jmt.studies.unreal.replay import Replay, Steps
from jmt.studies.unreal.report import tabulate
from jmt.studies.unreal.settings import AUXILIARIES, Settings
from jmt.studies.unreal.study import measure

ROOT = Path(__file__).parents[2]
OFF = dict.fromkeys(AUXILIARIES, 0)
TINY = ["--quick", "--jobs=1", "--steps=40", "--set=copies=2", "--set=width=8"]


class Corridor(gymnasium.Env):
    """Its brightness is the time. Action 1 ends it with a reward of 5; time runs out at 4."""

    observation_space, action_space = Box(0, 255, (6, 8, 3), np.uint8), Discrete(2)

    def reset(self, **_):
        self.time = -1
        return self.step(0)[0], {}

    def step(self, action):
        self.time += 1
        picture = np.full((6, 8, 3), self.time, np.uint8)
        return picture, 5.0 * action, action == 1, self.time == 4, {}


gymnasium.register("Corridor-v0", Corridor)


def new_agent(environment="Corridor-v0", **changes):
    settings = Settings(environment=environment, **{"copies": 2, "width": 8} | changes)
    return Agent(make_environments(environment, settings.copies), settings)


def random_steps(length=9, batch=6):
    torch.manual_seed(0)
    ended = torch.rand(length, batch) < 0.3
    return Steps(
        frames=torch.randint(256, (length, batch, 3, 12, 12), dtype=torch.uint8),
        actions=torch.eye(3)[torch.randint(3, (length, batch))],
        rewards=torch.randn(length, batch),
        ended=ended,
        terminated=ended & (torch.rand(length, batch) < 0.5),
        states=torch.randn(length, batch, 2, 8),
    )


def stirred_network():
    network = Network(side=12, actions=3, width=8)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    return network


def moves(steps):
    return (~steps.ended[:-1]).nonzero().tolist()


def plain_return(rewards, values, steps, start, copy):
    """At a discount of 0.9."""
    last = len(rewards)
    end = next((time for time in range(start + 1, last) if steps.ended[time, copy]), last)
    earned = sum(0.9 ** (time - start) * rewards[time, copy] for time in range(start, end))
    return earned + (0 if steps.terminated[end, copy] else 0.9 ** (end - start) * values[end, copy])


def test_returns_stop_at_termination_and_bootstrap_at_truncation():
    steps, rewards, values = random_steps(), torch.randn(8, 6, 2), torch.randn(9, 6, 2)
    assert steps.terminated.any() and (steps.ended & ~steps.terminated).any()
    found = losses.returns(rewards, values, steps, 0.9)
    for move in moves(steps):
        torch.testing.assert_close(found[*move], plain_return(rewards, values, steps, *move))


def test_control_is_q_learning_of_the_action_taken():
    steps, rewards = random_steps(), torch.rand(8, 6, 2)
    values, expected = torch.randn(9, 6, 3, 2, requires_grad=True), torch.zeros(9, 6, 3, 2)
    for time, copy in moves(steps):
        place = time, copy, steps.actions[time + 1, copy].argmax()
        target = plain_return(rewards, values.max(dim=2).values, steps, time, copy)
        expected[place] = (values[place] - target).detach() / rewards.numel()
    losses.control_loss(values, rewards, steps, 0.9).backward()
    torch.testing.assert_close(values.grad, expected)


def test_actor_critic_loss_move_by_move():
    steps, network, total = random_steps(), stirred_network(), 0
    outputs = network(steps).outputs
    values = network.value(outputs)[..., 0]
    for time, copy in moves(steps):
        policy = torch.distributions.Categorical(logits=network.policy(outputs[time, copy]))
        target = plain_return(steps.rewards[1:], values.detach(), steps, time, copy)
        error, action = target - values[time, copy], steps.actions[time + 1, copy].argmax()
        total += error**2 / 2 - policy.log_prob(action) * error.item() - 0.1 * policy.entropy()
    found = losses.actor_critic_loss(network, steps, Settings(discount=0.9, entropy_cost=0.1))
    weights = [network.policy.weight, network.value.weight, network.lstm.weight_ih]
    torch.testing.assert_close(
        *(torch.autograd.grad(each, weights) for each in (found, total / 48))
    )


def test_pixel_rewards_are_each_cells_mean_change():
    frames = random_steps(3, 2).frames
    found = losses.pixel_rewards(frames)
    for time, copy, row, column in product(range(2), range(2), range(3), range(3)):
        cell = frames[:, copy, :, 4 * row : 4 * row + 4, 4 * column : 4 * column + 4].numpy() / 255
        change = np.abs(cell[time + 1] - cell[time]).mean()
        assert found[time, copy, 3 * row + column].item() == pytest.approx(change, rel=1e-5)


def test_feature_rewards_are_the_next_frames_activations():
    steps, network = random_steps(3, 2), stirred_network()
    found = losses.feature_rewards(network(steps).features)
    assert not found.requires_grad and found.max() == 1
    for time, copy in product(range(2), range(2)):
        units = network.see(steps.frames[time + 1, copy][None, None])[0].flatten().tolist()
        assert found[time, copy].tolist() == pytest.approx([min(u, 1) for u in units], abs=1e-5)


def test_reward_prediction_sees_only_the_past_of_its_own_episode():
    steps, network = random_steps(4, 1), stirred_network()
    steps = steps._replace(ended=torch.tensor([[True], [False], [False], [True]]))
    before, matters = losses.reward_prediction_loss(network, steps), []
    for time in range(4):
        changed = steps._replace(frames=steps.frames.index_fill(0, torch.tensor(time), 0))
        matters.append(bool(losses.reward_prediction_loss(network, changed) != before))
    assert matters == [False, True, True, False]


@pytest.fixture
def numbered():
    """30 steps whose states hold their time and copy, and a replay of the last 12."""
    steps = random_steps(30, 3)
    places = torch.cartesian_prod(torch.arange(30), torch.arange(3)).view(30, 3, 2)
    steps = steps._replace(states=places, rewards=steps.rewards * (steps.rewards.abs() > 1.2))
    first, *rest = map(Steps._make, zip(*steps, strict=True))
    replay = Replay(first, capacity=12)
    for step in rest:
        replay.add(step)
    return steps, replay


def test_skewed_sampling_is_half_rewarded_and_even_within_each_half(numbered):
    steps, replay = numbered
    sample = replay.skewed(4000)
    assert (sample.states.diff(dim=0) == torch.tensor([1, 0])).all()
    drawn = Counter(map(tuple, sample.states[-1].tolist()))
    fit = [(t, c) for t, c in product(range(21, 30), range(3)) if not steps.ended[t - 1, c]]
    assert set(drawn) == set(fit)
    for rewarded in (True, False):
        half = [drawn[place] for place in fit if bool(steps.rewards[place]) == rewarded]
        assert sum(half) == 4000
        assert half == pytest.approx([4000 / len(half)] * len(half), rel=0.25)
    replay.ring.rewards.zero_()
    assert replay.skewed(1) is None


def test_stretches_are_consecutive_and_cover_what_is_kept(numbered):
    steps, replay = numbered
    assert all(map(torch.equal, replay.latest(5), (field[-5:] for field in steps)))
    places = torch.cat([replay.uniform(5).states for _ in range(80)], dim=1)
    assert (places.diff(dim=0) == torch.tensor([1, 0])).all()
    assert set(map(tuple, places[0].tolist())) == set(product(range(18, 26), range(3)))


def test_episodes_are_recorded_as_they_were_played():
    agent = new_agent()
    for _ in range(80):
        agent.act()
    steps, scores = agent.replay.latest(81), []
    clock = steps.frames[..., 0, 0, 0]
    for time, copy in product(range(1, 81), range(2)):
        now = Steps(*(field[time, copy] for field in steps))
        if steps.ended[time - 1, copy]:
            assert not any(field.any() for field in now)
        else:
            assert clock[time, copy] == clock[time - 1, copy] + 1
            assert now.actions.sum() == 1 and now.states.any()
            assert now.rewards == now.actions[1] == now.terminated
            assert now.ended == (now.terminated or clock[time, copy] == 4)
            scores += [5 * now.rewards.item()] if now.ended else []
    assert [episode.score for episode in agent.episodes] == scores and set(scores) == {0, 5}
    assert agent.steps == len(moves(steps))


def test_replay_passes_through_the_states_of_acting(monkeypatch):
    agent = new_agent()
    monkeypatch.setattr(agent.network, "adapt", lambda _: None)
    for _ in range(12):
        agent.act()
    steps = agent.replay.uniform(8)
    for length in range(1, 8):
        state = agent.network(Steps(*(field[:length] for field in steps))).state
        torch.testing.assert_close(state, steps.states[length])


def test_cached_pictures_are_minigrids_own():
    name = "MiniGrid-DoorKey-5x5-v0"
    ours, theirs = make_environments(name, 1).envs[0], gymnasium.make(name)
    theirs, carried = RGBImgPartialObsWrapper(theirs, tile_size=4), False
    for seed in range(4):
        ours.reset(seed=seed), theirs.reset(seed=seed)
        for action in np.random.default_rng(seed).integers(6, size=100):
            expected = theirs.step(action)[0]["image"].transpose(2, 0, 1)
            assert (ours.step(action)[0] == expected).all()
            carried |= bool(theirs.unwrapped.carrying)
    assert carried


@pytest.mark.parametrize("name", AUXILIARIES)
def test_each_auxiliary_trains_the_shared_layers(name):
    agent = new_agent(**OFF | {name: 1})
    assert set(agent.advance()) == {"actor_critic", name}
    loss = losses.auxiliary_losses(agent.network, agent.replay, agent.settings)[name]
    assert torch.autograd.grad(loss, next(agent.network.convolutions.parameters()))[0].any()


def test_it_learns_and_a_seed_settles_the_run():
    def scores(seed):
        agent = new_agent(seed=seed, unroll=4, learning_rate=0.03, **OFF)
        for _ in range(30):
            agent.advance()
        return agent.episodes[-20:], agent.network.policy.bias.softmax(0)[1].item()

    (episodes, preference), (_, again), (_, other) = scores(1), scores(1), scores(2)
    assert preference == again != other
    assert [episode.score for episode in episodes] == [5] * 20
    assert episodes[-1].steps - episodes[0].steps < 26  # Random play takes 36.


def test_the_target_needs_a_full_window():
    episodes = [Episode(score, 10 * n, n) for n, score in enumerate([1, 0, 0, 1, 1, 0], 1)]
    found = measure(episodes, Settings(steps=100, window=2, target=0.9))
    assert (found["steps_to_target"], found["seconds_to_target"]) == (50, 5)
    assert [found["curve"].get(mark) for mark in (8, 10, 28, 30, 100)] == [None, 1, 0.5, 0, 0.5]
    assert measure(episodes, Settings(window=3, target=0.9))["steps_to_target"] is None


def test_a_seed_that_misses_the_target_leaves_no_mean():
    def runs(*steps):
        rest = {"seconds_to_target": 1, "final_return": 1, "cpu_seconds": 1}
        return [{"seed": seed, "steps_to_target": each} | rest for seed, each in enumerate(steps)]

    rows = tabulate(Settings(), {"A2C": runs(10, 30), "UNREAL": runs(5, None)}).rows
    assert [row[2] for row in rows] == ["10", "30", "20 ± 14", "5", "–", "–", "–", "–"]
    rows = tabulate(Settings(), {"A2C": runs(10, 30), "UNREAL": runs(4, 6)}).rows
    assert [row[2] for row in rows[-2:]] == ["0.25", "-58 to 28"]  # -15 ± 4.303 × √101


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def study(*arguments):
        app(["study", "unreal", *arguments], standalone_mode=False)
        (file,) = tmp_path.rglob("unreal.json")
        return file.parent.relative_to(tmp_path), json.loads(file.read_bytes())["runs"]

    return study


def test_quick_writes_a_record_and_plots(study):
    folder, runs = study("--quick", "--jobs=1", "--out=here")
    assert folder == Path("here") and set(runs["A2C"][0]["last_losses"]) == {"actor_critic"}
    assert set(runs["UNREAL"][0]["last_losses"]) == {"actor_critic", *AUXILIARIES}
    for name in ("returns.svg", "seeds.svg"):
        assert len(ElementTree.parse(folder / name).findall(".//{*}polyline")) == 2


@pytest.mark.parametrize("name", AUXILIARIES)
def test_each_auxiliary_has_a_switch(study, name):
    _, runs = study(*TINY, "--environment=Corridor-v0", f"--no-{name.replace('_', '-')}")
    assert set(runs["UNREAL"][0]["last_losses"]) == {"actor_critic", *AUXILIARIES} - {name}


def test_an_atari_game_trains_and_leaves_the_published_results_alone(study):
    folder, runs = study(*TINY[1:], "--seeds=1", "--environment=ALE/Pong-v5")
    assert folder.parent == Path("runs")
    assert 0 < runs["UNREAL"][0]["last_losses"]["pixel_control"] < 100


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--environment=Nowhere-v0", "environment Nowhere-v0: .* doesn't exist"),
        ("--environment=CartPole-v1", "must be RGB pictures"),
        ("--environment=Pendulum-v1", "must be discrete"),
        ("--set=speed=2", "speed: unknown key"),
        ("--set=unroll=0", "unroll: input should be greater than 0"),
        ("--set=learning_rate=1e30", "diverged"),
    ],
)
def test_mistakes_are_named(study, option, message):
    with pytest.raises(UserError, match=message):
        study(*TINY, option)


@pytest.mark.parametrize("folder", ["results/unreal", "results/unreal/seven-seeds"])
def test_the_published_table_is_that_of_the_record_and_the_defaults(folder):
    record = json.loads((ROOT / folder / "unreal.json").read_bytes())
    assert record["settings"] == Settings().model_dump()
    page = (ROOT / folder / "README.md").read_text(encoding="utf-8")
    sheet = tabulate(Settings(), record["runs"])
    assert sheet.as_markdown() in page
    cells = [row[2] for row in sheet.rows if row[1] == "mean"] + sheet.rows[-2][2:4]
    assert " | ".join(cells) in (ROOT / "docs/unreal.md").read_text(encoding="utf-8")


def test_a_readme_of_the_users_is_not_replaced(study, tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    with pytest.raises(UserError, match=r"would replace its README\.md"):
        study(*TINY, f"--out={tmp_path}")
    assert (tmp_path / "README.md").read_text() == "Mine"
