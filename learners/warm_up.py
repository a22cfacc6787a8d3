"""Compiles the learners' kernels into the cache: `python -m learners.warm_up`."""

from learners.catalogue import rehearse, settings_for
from learners.kernels.depth_lookahead import look_ahead
from learners.kernels.jit import is_cached
from learners.kernels.local_search import total_loss
from learners.kernels.size_lookahead import estimate_sizes


def is_warm(everything: bool = False) -> bool:
    """Whether the kernels behind the default learners, or behind all, are in the cache."""
    return is_cached(look_ahead if everything else estimate_sizes) and is_cached(total_loss)


if __name__ == "__main__":
    for name in ("compact", "lsid3", "id3-k"):
        rehearse(settings_for(name))
