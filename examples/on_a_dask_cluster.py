"""Cross-validation and an ensemble on joblib's Dask backend. Needs `pip install "dask[distributed]"`.

The cluster is local. To use other machines, install pbc-app on them and give `Client` their scheduler's address.
"""

from dask.distributed import Client, LocalCluster
from joblib import parallel_config
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import cross_val_score, train_test_split

from learners import ID3Classifier

if __name__ == "__main__":  # The workers import this file.
    X, y = load_breast_cancer(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    tree = ID3Classifier(pruning="error-based", n_jobs=1)
    no_dashboard = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, **no_dashboard) as cluster,
        Client(cluster),
        parallel_config(backend="dask"),
    ):
        scores = cross_val_score(tree, X, y, cv=10, n_jobs=-1)
        print(f"one tree, 10-fold {scores.mean():7.1%}")
        bagged = BaggingClassifier(tree, n_estimators=40, random_state=0, n_jobs=-1).fit(X_train, y_train)
        print(f"40 bagged trees   {bagged.score(X_test, y_test):7.1%}")
        print(f"tasks on workers  {cluster.scheduler.n_tasks:5}")
