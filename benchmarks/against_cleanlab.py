"""Check the audit beside cleanlab.

    python benchmarks/against_cleanlab.py SMALL.npz LARGE.npz [--people SCORES TRUE_LABELS.npy]

Every label of SMALL is right. Suspects are counted on it as it is, and with 5% of its labels
randomised. LARGE is timed. SCORES has labels that people got wrong.
"""

import argparse

import label_noise
import numpy as np
from cleanlab.dataset import health_summary
from cleanlab.filter import find_label_issues
from measuring import in_turns

from shortlist.core import Scores, check_labels
from shortlist.data import read_scores
from shortlist.data.dataset import Dataset
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.documents import as_json
from shortlist.workflows.audit.dossier import Dossier


def flags(probs, labels):
    return {
        "Shortlist": check_labels(Scores(probs, labels=labels)).flagged(0.2),
        "cleanlab": np.flatnonzero(find_label_issues(labels, probs)),
    }


def count_suspects(probs, labels):
    for name, rows in flags(probs, labels).items():
        print(f"{name}, clean labels: flags {len(rows) / len(labels):.2%}")
    reviewed = label_noise.measure(Scores(probs, labels=labels), labels)
    print(f"Shortlist, clean labels, after 100 reviews: {reviewed['most called likely wrong']:.2%}")
    rng, noisy = np.random.default_rng(0), labels.copy()
    changed = rng.choice(len(labels), len(labels) // 20, replace=False)
    noisy[changed] = rng.integers(probs.shape[1], size=len(changed))
    wrong = noisy != labels
    for name, rows in flags(probs, noisy).items():
        precision, recall = wrong[rows].mean(), wrong[rows].sum() / wrong.sum()
        print(f"{name}, 5% randomised: precision {precision:.2f}, recall {recall:.2f}")


def find_peoples_errors(scores, truth):
    probs, labels = scores.to_dense(), np.array(scores.labels)
    for name, rows in flags(probs, labels).items():
        found = label_noise.f1(rows, labels != truth)
        print(f"{name}, people's errors: F1 {found:.3f}, flags {len(rows) / len(labels):.2%}")
    label_noise.show(label_noise.measure(scores, truth))


def time_audits(probs, labels):
    """From raw arrays to every figure of the JSON."""
    ours, theirs = in_turns(
        lambda: as_json(Dossier(Audit(Dataset("", "", "", Scores(probs, labels=labels))))),
        lambda: health_summary(labels, probs, verbose=False),
    )
    print(f"Shortlist {ours:.2f} s, cleanlab {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small")
    parser.add_argument("large")
    parser.add_argument("--people", nargs=2, metavar=("SCORES", "TRUE_LABELS"))
    arguments = parser.parse_args()
    if arguments.people:
        find_peoples_errors(read_scores(arguments.people[0]), np.load(arguments.people[1]))
    for measure, path in ((count_suspects, arguments.small), (time_audits, arguments.large)):
        scores = read_scores(path)
        measure(scores.to_dense(), np.array(scores.labels))
