"""Turn a fitted scikit-learn tree into a tree file. Open the same table in the window, then File > Import tree."""

from pathlib import Path

from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

from learners import tree_from_sklearn, tree_to_json

iris = load_iris(as_frame=True)
fitted = DecisionTreeClassifier(max_depth=3, random_state=0).fit(iris.data, iris.target_names[iris.target])
tree = tree_from_sklearn(fitted, target="species")
Path("iris-tree.json").write_text(tree_to_json(tree), encoding="utf-8")
print(f"Wrote iris-tree.json with {tree.root.n_leaves} leaves")
