"""How a handler says no."""

from http import HTTPStatus

from tsuzume.errors import InputError


class Refusal(InputError):
    """Becomes an HTTP response, or on a websocket an `error` message. Codes are fixed words: they label a metric."""

    def __init__(self, code: str, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.code = code
        self.status = status
