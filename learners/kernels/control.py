"""The cells of a `control` array, which all threads of one job share. Reading a table needs them, but not numba."""

STOP, NEXT_TASK = range(2)
