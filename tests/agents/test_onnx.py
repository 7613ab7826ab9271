"""ONNX files as agents. The manual's own samples export a torch network and an SB3 model."""

import games
import numpy as np
import onnx
import onnx.parser
import pytest
import torch

import playfield
from playfield.agents.integrations import onnx_agent
from playfield.agents.submissions import verify
from playfield.core.files.documents import read_document, write_document

DUNGEON = games.GAMES["treasure-dungeon"]
SIZE, ACTIONS = games.make(games.COIN_RUN).observation_space.shape[0], 4


def model_file(folder, body, inputs=f"float[n, {SIZE}] observation", outputs=""):
    text = f"""<ir_version: 9, opset_import: ["" : 18]>
        agent ({inputs}) => (float[n, {ACTIONS}] logits{outputs}) {{ {body} }}"""
    onnx.save(onnx.parser.parse_model(text), folder / "agent.onnx")
    return folder / "agent.onnx"


FIRST_FOUR = """
    columns = Constant <value = int64[4] {0, 1, 2, 3}> ()
    plain = Gather <axis = 1> (observation, columns)
"""


class Recurrent(torch.nn.Module):
    """Its logits are so sharp that it always takes the likeliest action."""

    def __init__(self, size, actions):
        super().__init__()
        self.cell, self.head = torch.nn.GRUCell(size + 1, 16), torch.nn.Linear(16, actions)

    def forward(self, observation, memory, reward):
        memory = self.cell(torch.cat([observation, 50 * reward[:, None]], 1), memory)
        return self.head(memory) * 1e7, memory


@pytest.mark.filterwarnings("ignore")
def test_a_recurrent_network_plays_as_in_torch(tmp_path):
    env = games.make(DUNGEON, split="test")
    size = env.observation_space.shape[0]
    network, rows = Recurrent(size, env.action_space.n).eval(), {0: "rows"}
    names = {
        "input_names": ["observation", "memory", "reward"],
        "output_names": ["logits", "next_memory"],
    }
    example = torch.zeros(2, size), torch.zeros(2, 16), torch.zeros(2)
    torch.onnx.export(
        network,
        example,
        tmp_path / "a.onnx",
        dynamic_shapes=[rows] * 3,
        external_data=False,
        **names,
    )
    returns = []
    for seed in range(12):
        (observation, info), memory, reward, total = (
            env.reset(seed=seed),
            torch.zeros(1, 16),
            0.0,
            0,
        )
        while "score" not in info:
            logits, memory = network(
                torch.tensor(observation[None]), memory, torch.tensor([reward])
            )
            action = np.where(info["action_mask"], logits[0].detach(), -np.inf).argmax()
            observation, reward, *_, info = env.step(action)
            total += reward
        returns.append(total)
    options = {"episodes": 12, "submit": tmp_path / "a.json"}
    result = playfield.evaluate(DUNGEON.name, tmp_path / "a.onnx", **options)
    assert result["reward"] == pytest.approx(np.mean(returns)) and len(set(returns)) > 2
    assert result["illegal_actions"] == 0
    (tmp_path / "a.onnx").unlink()
    checked = verify.verify_submission(tmp_path / "a.json", 1000)
    assert (checked["evidence"], checked["class"], checked["budget"]) == (
        "rerun",
        "learning with help",
        "open",
    )


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ("float[n, 9] observation", rf"shape \(9,\).*has the shape \({SIZE},\)"),
        (f"float[1, {SIZE}] observation", "first axis of observation must be dynamic"),
        (f"float[n, {SIZE}] observation, float[n, 4] masks", "Did you mean 'mask'"),
        (f"float[n, {SIZE}] observation, float[n, 4] memory", "output named next_memory"),
        (f"float[n, {SIZE}] obs", "needs an input named observation"),
    ],
)
def test_a_model_of_the_wrong_form_gets_a_clear_error(inputs, words, tmp_path):
    file = model_file(tmp_path, FIRST_FOUR + "logits = Identity(plain)", inputs)
    with pytest.raises(playfield.InputError, match=words):
        playfield.evaluate("coin-run", file, episodes=1)


def test_a_file_that_is_no_whole_model_is_refused(tmp_path):
    (tmp_path / "a.onnx").write_text("hello")
    with pytest.raises(playfield.InputError, match="not an ONNX file"):
        playfield.evaluate("coin-run", tmp_path / "a.onnx")
    model = onnx.load(model_file(tmp_path, FIRST_FOUR + "logits = Identity(plain)"))
    model.graph.node[0].attribute[0].t.data_location = onnx.TensorProto.EXTERNAL
    (tmp_path / "a.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(playfield.InputError, match="weights in another file"):
        playfield.evaluate("coin-run", tmp_path / "a.onnx")
    file = model_file(tmp_path, FIRST_FOUR + "logits = NoSuchOperator(plain)")
    with pytest.raises(playfield.InputError, match="failed"):
        playfield.evaluate("coin-run", file)


def test_a_model_that_wants_too_much_is_stopped(tmp_path, monkeypatch):
    huge = """
        shape = Constant <value = int64[2] {40000, 40000}> ()
        ones = ConstantOfShape <value = float[1] {1}> (shape)
        total = ReduceSum <keepdims = 0> (ones)
        logits = Add(plain, total)"""
    with pytest.raises(playfield.InputError, match=r"failed.*memory"):
        playfield.evaluate("coin-run", model_file(tmp_path, FIRST_FOUR + huge), episodes=1)
    endless = """
        times = Constant <value = int64 {1000000000000}> ()
        logits = Loop (times, , plain) <body = each (int64 i, bool go, float[n, 4] x)
            => (bool on, float[n, 4] y) {
            on = Identity(go)
            y = Neg(x)
        }>"""
    monkeypatch.setattr(onnx_agent, "_MOST_SECONDS", 0.1)
    with pytest.raises(playfield.InputError, match="took more than"):
        playfield.evaluate("coin-run", model_file(tmp_path, FIRST_FOUR + endless), episodes=1)


def test_verify_refuses_a_network_that_is_too_slow_or_too_large(tmp_path, monkeypatch):
    file = model_file(tmp_path, FIRST_FOUR + "logits = Identity(plain)")
    playfield.evaluate("coin-run", file, episodes=5, submit=tmp_path / "a.json")
    with monkeypatch.context() as patch:
        patch.setattr(verify.time, "process_time", iter(range(0, 10**6, 3)).__next__)  # 3 s a call
        with pytest.raises(playfield.InputError, match="too slow"):
            verify.verify_submission(tmp_path / "a.json")
    body = read_document(tmp_path / "a.json", "submission", 2)
    del body["entries"][0]["network"]["data"]
    write_document(tmp_path / "a.json", "submission", 2, body)
    with file.open("ab") as growing:
        growing.truncate(65 << 20)
    with pytest.raises(playfield.InputError, match="larger than 64 MiB"):
        verify.verify_submission(tmp_path / "a.json")
