"""Among trees that fit every training row, the smaller are more accurate (section 2.1 of the anytime paper)."""

import numpy as np
from scipy.stats import spearmanr

from learners import ID3Classifier

X = np.random.default_rng(0).integers(2, size=(2180, 10))
y = X[:, 5:].sum(axis=1) % 2
train, test = slice(180), slice(180, None)

trees = [ID3Classifier(splitter="random", random_state=seed).fit(X[train], y[train]) for seed in range(1500)]
sizes = np.array([tree.get_n_leaves() for tree in trees])
scores = np.array([tree.score(X[test], y[test]) for tree in trees])

print("Random consistent trees for XOR-5, in five groups by size:")
for group in np.array_split(np.argsort(sizes), 5):
    print(f"{sizes[group].mean():6.1f} leaves {scores[group].mean():7.1%}")
print(f"Rank correlation of size and accuracy: {spearmanr(sizes, scores).statistic:.2f}")
