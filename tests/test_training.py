"""Runs the manual's recipes for training, in real loops."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import f1_score, recall_score

PAGE = (Path(__file__).parent.parent / "docs" / "training.md").read_text(encoding="utf-8")
RECIPES = "".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL))
# The rows do not divide evenly between two processes, and the model hands each row's scores back.
SCORES, ACTUAL = np.random.default_rng(0).random((131, 3)), np.arange(131) % 3
WORKER = """
import json, sys
import numpy as np

dist.init_process_group("gloo", init_method=sys.argv[2], rank=int(sys.argv[1]), world_size=2)
data = torch.utils.data.TensorDataset(*(torch.tensor(np.load(name)) for name in ("scores.npy", "actual.npy")))
cm = evaluate_together(torch.nn.Identity(), data, ["eel", "dog", "cat"])
print(json.dumps({"n": cm.n, **cm.scalars()}))
dist.destroy_process_group()
"""


@pytest.fixture
def recipes(need):
    need("torch")
    names = {}
    exec(RECIPES, names)
    return names


def test_one_process(recipes):
    torch = recipes["torch"]
    loader = recipes["DataLoader"](list(zip(torch.tensor(SCORES), torch.tensor(ACTUAL))), batch_size=16)
    found = recipes["evaluate"](torch.nn.Identity(), loader, ["eel", "dog", "cat"]).scalars("val/")
    assert found["val/recall/eel"] == approx(recall_score(ACTUAL, SCORES.argmax(1), average=None)[0])


def test_two_processes(recipes, write):
    np.save("scores.npy", SCORES)
    np.save("actual.npy", ACTUAL)
    script, meeting = write(RECIPES + WORKER, "worker.py"), Path("meeting").absolute().as_uri()
    workers = [subprocess.Popen([sys.executable, script, rank, meeting], stdout=subprocess.PIPE) for rank in "01"]
    for worker in workers:
        found = json.loads(worker.communicate(timeout=120)[0].splitlines()[-1])
        assert (found["n"], found["macro_f1"]) == (131, approx(f1_score(ACTUAL, SCORES.argmax(1), average="macro")))


@pytest.mark.parametrize("task", ["Sequence", "Token"])
def test_hugging_faces_trainer(recipes, need, tmp_path, task):
    transformers, rng = need("transformers"), np.random.default_rng(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    model = getattr(transformers, f"BertFor{task}Classification")(
        transformers.BertConfig(vocab_size=20, num_labels=3, **sizes)
    )
    actual = rng.choice([0, 1, 2, -100], (30, 5)) if task == "Token" else np.arange(30) % 3
    rows = [{"input_ids": rng.integers(1, 20, 5).tolist(), "labels": labels} for labels in actual.tolist()]
    settings = transformers.TrainingArguments(tmp_path, report_to="none", use_cpu=True, disable_tqdm=True)
    output = transformers.Trainer(model, settings, compute_metrics=recipes["compute_metrics"]).predict(rows)
    kept = actual != -100
    expected = f1_score(actual[kept], output.predictions.argmax(-1)[kept], average="macro")
    assert output.metrics["test_macro_f1"] == approx(expected)
