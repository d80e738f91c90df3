"""How each word behaves in running text, so that the learned scores can judge words their references never held."""

from pathlib import Path

from tsuzume.languages.model_files import read_model

# `modified`: how seldom it stands without a modifier, as 起源 and 近郊 seldom do. `governs` and `takes`: the
# particles that most often come before and after it.
COLUMNS = ("rarity", "modified", "governs", "takes")
UNKNOWN = (0, 0, 0, 0)

Habits = dict[str, tuple[int, ...]]


def read_habits(path: Path) -> Habits:
    header, arrays = read_model(path)
    return dict(zip(header["words"], zip(*arrays["habits"].T.tolist(), strict=True), strict=True))
