import numpy as np
import pandas as pd
import pytest
from problems import problem, smooth

from shortlist.core import InputError, Scores


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_torch_tensors(dtype):
    import torch

    logits = torch.tensor([[0.0, 2.0], [1.0, 1.0]], dtype=getattr(torch, dtype), requires_grad=True)
    for scores in (
        Scores(logits=logits, labels=torch.tensor([1, 0])),
        Scores(logits.softmax(1), labels=[1, 0]),
    ):
        assert scores.ordered(1) == pytest.approx([0.881, 0.5], abs=0.004)
        assert scores.labels.tolist() == [1, 0]


@pytest.mark.parametrize("key", ["probs", "logits"])
def test_a_frame_brings_its_classes_ids_and_labels(key):
    frame = pd.DataFrame(
        {"ash": [0.75, 0.5], "Label": pd.array([1, None], dtype="Int64"), "elm": [0.25, 0.5]},
        index=["a", "b"],
    )
    scores = Scores(**{key: frame})
    frame.iloc[0, 0] = 0
    assert (scores.classes, scores.ids) == (("ash", "elm"), ("a", "b"))
    assert scores.labels.tolist() == [1, -1]
    assert scores.top(1)[0][0, 0] == 0
    assert not Scores(pd.DataFrame(np.eye(2))).has_ids


def test_a_frames_other_text_is_kept_as_a_column():
    scores = Scores(pd.DataFrame({"a": [1], "b": [0], "site": ["Kew"]}))
    assert (scores.classes, scores.columns["site"].tolist()) == (("a", "b"), ["Kew"])


def test_labels_from_1_are_never_silently_shifted():
    probs, _ = problem(smooth, 0, 200, 5)
    labels = probs.argmax(axis=1)
    with pytest.raises(InputError, match="count from 1"):
        Scores(probs, labels=labels + 1)
    without_the_last = labels < 4
    scores = Scores(probs[without_the_last], labels=labels[without_the_last] + 1)
    assert scores.labels.min() == 1
    assert "count from 1" in scores.notices[0]
    assert Scores(probs[labels > 0], labels=labels[labels > 0]).notices == ()
