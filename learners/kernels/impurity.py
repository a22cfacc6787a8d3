"""Entropy and Gini impurity, both scaled by the weight of the rows and built from one term per class."""

import math

import numpy as np

from learners.kernels.jit import inlined
from learners.kernels.structures import GINI, Coded


@inlined
def x_log_x(data: Coded, weight: float) -> float:
    if len(data.x_log_x):
        return float(data.x_log_x[np.uint32(np.int64(weight))])
    return weight * math.log(weight) if weight > 0 else 0.0


@inlined
def term(data: Coded, criterion: int, class_weight: float) -> float:
    return class_weight * class_weight if criterion == GINI else x_log_x(data, class_weight)


@inlined
def impurity(data: Coded, criterion: int, weight: float, terms: float) -> float:
    if criterion == GINI:
        return weight - terms / weight if weight > 0 else 0.0
    return x_log_x(data, weight) - terms
