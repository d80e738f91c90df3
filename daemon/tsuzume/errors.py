"""The error that users are meant to read."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause; commands print it with no traceback."""

    code = "invalid_request"  # what an `error` message and the metrics call it
