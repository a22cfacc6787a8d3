"""Learn a small tree from a DataFrame, and save it for the window and the commands."""

from pathlib import Path

from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

from learners import CompactTreeClassifier

cancer = load_breast_cancer(as_frame=True)
diagnosis = cancer.target.map(dict(enumerate(cancer.target_names))).rename("diagnosis")
X_train, X_test, y_train, y_test = train_test_split(cancer.data, diagnosis, random_state=0, stratify=diagnosis)

model = CompactTreeClassifier(max_leaves=4, random_state=0, n_jobs=-1).fit(X_train, y_train)
print(f"{model.get_n_leaves()} leaves, {model.score(X_test, y_test):.1%} right on the test rows")
Path("cancer-tree.json").write_text(model.to_json(), encoding="utf-8")
