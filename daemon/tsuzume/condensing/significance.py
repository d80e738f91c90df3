"""The significance score I: how much information each noun carries."""

from collections.abc import Iterable
from pathlib import Path

from tsuzume.languages.model_files import read_model
from tsuzume.languages.pack import Language, Word

NOUNS = frozenset({"NOUN", "PROPN"})
FLAT_SCORE = 4.0  # nats; about what the commonest nouns carry


class Significance:
    def __init__(self, language: Language, path: Path) -> None:
        header, arrays = read_model(path)
        self._spelling = language.spelling
        self._information = dict(zip(header["words"], arrays["information"].tolist(), strict=True))
        self._unknown: float = header["unknown"]

    def information(self, word: Word) -> float:
        """-ln of the word's share of the training text."""
        value: float = self._information.get(self._spelling(word), self._unknown)
        return value

    def scores(self, words: Iterable[Word], seen: set[str]) -> list[float]:
        """Each word's score. Nouns are added to `seen`, and score flat from then on."""
        scores = []
        for word in words:
            if word.tag in NOUNS and word.lemma not in seen:
                seen.add(word.lemma)
                scores.append(self.information(word))
            else:
                scores.append(FLAT_SCORE)
        return scores
