"""The names that users choose among, apart from everything heavy so that `--help` can list them."""

from typing import Literal

Method = Literal["full", "dm", "kw", "dm+kw"]
Format = Literal["html", "markdown", "json", "vtt"]
Answers = Literal["2and", "2or", "1"]

DEFAULT_RATIO = 0.2
