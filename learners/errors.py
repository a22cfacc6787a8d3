"""The error that carries a message meant for the user."""


class InputError(ValueError):
    """A file, table or setting cannot be used. The message is one line and names the cause."""
