"""Two ways to spend more time on a hard concept: many LSID3 trees that vote, or one tree improved by IIDT."""

import numpy as np
from sklearn.ensemble import BaggingClassifier

from learners import ID3Classifier, IIDTClassifier, LSID3Classifier

X = np.random.default_rng(0).integers(2, size=(2250, 10))
y = X[:, 5:].sum(axis=1) % 2
train, test = slice(250), slice(250, None)

models = {
    "bagged ID3": BaggingClassifier(ID3Classifier(), n_estimators=25, random_state=0),
    "bagged LSID3": BaggingClassifier(LSID3Classifier(r=5), n_estimators=25, random_state=0),
    "IIDT": IIDTClassifier(steps=125, random_state=0),
}
for name, model in models.items():
    model.fit(X[train], y[train])
    leaves = sum(tree.get_n_leaves() for tree in getattr(model, "estimators_", [model]))
    print(f"{name:<13}{model.score(X[test], y[test]):7.1%} with {leaves:,} leaves")
