"""Compiles the learners' kernels into the cache: `python -m learners.warm_up`."""

from learners.catalogue import LEARNERS, rehearse, settings_for
from learners.kernels.depth_lookahead import look_ahead
from learners.kernels.growing import grow_tree
from learners.kernels.jit import is_cached
from learners.kernels.local_search import search
from learners.kernels.size_lookahead import estimate_sizes
from learners.settings import Settings

WARMED = tuple(map(settings_for, ("compact", "lsid3", "id3-k")))
"""Between them these call every kernel."""


def is_warm(settings: Settings) -> bool:
    """Whether that learner's main kernel is in the cache."""
    options = LEARNERS[settings.learner].options
    if settings.learner == "compact":
        return is_cached(search)
    return is_cached(estimate_sizes if "seconds" in options else look_ahead if settings.k > 1 else grow_tree)


if __name__ == "__main__":
    for one in WARMED:
        rehearse(one)
