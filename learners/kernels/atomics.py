"""Machine instructions that numba does not expose: shared counters for threads, and bit counting."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from learners.arrays import Ints
from learners.kernels.control import NEXT_TASK, STOP
from learners.kernels.jit import inlined


def _cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


@intrinsic
def load(_context: Any, array: Any, index: Any) -> Any:
    """Reads an int64 cell afresh; an ordinary read would be hoisted out of the loop around it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_cell(context, builder, signature, arguments), "monotonic", 8)

    return types.int64(array, types.intp), generate


def _update(operation: str) -> Any:
    @intrinsic
    def update(_context: Any, array: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            cell = _cell(context, builder, signature, arguments)
            return builder.atomic_rmw(operation, cell, arguments[2], "monotonic")

        return types.int64(array, types.intp, types.int64), generate

    return update


fetch_add = _update("add")
lower_to = _update("min")


@intrinsic
def lowest_bit(_context: Any, word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.Constant(ir.IntType(1), 1))

    return types.int64(types.int64), generate


@intrinsic
def count_bits(_context: Any, word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@inlined
def stopped(control: Ints) -> bool:
    return bool(load(control, STOP))


@inlined
def claim_task(control: Ints, n_tasks: int) -> int:
    """The next task that no thread has taken, or -1 when all are taken or the job was stopped."""
    task: int = fetch_add(control, NEXT_TASK, 1)
    return task if task < n_tasks and not stopped(control) else -1
