"""Trains a language's models in order, each from the sources that it needs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from tsuzume.condensing.condenser import Condenser
from tsuzume.condensing.scoring import write_formulas
from tsuzume.errors import InputError
from tsuzume.evaluation.references import Reference
from tsuzume.languages.pack import Language, load_language
from tsuzume.training.progress import track
from tsuzume.training.scores import Recipe, examples, train_scorer
from tsuzume.training.trigrams import Corpus, write_significance, write_trigrams

LABELS = Path(__file__).parent / "labels"


class Trainer(ABC):
    """What is particular to training one language. `data` is the folder of corpora behind the bundled models."""

    recipe: Recipe

    def train_companions(self, data: Path, folder: Path) -> dict[str, float]:
        """Write any models that must exist before the grammar is trained; return their accuracies."""
        return {}

    @abstractmethod
    def text(self, data: Path) -> Iterator[tuple[str, float]]:
        """Sentences for the trigram and significance models, each with how much it counts."""

    def describe_words(self, corpus: Corpus, folder: Path) -> None:  # noqa: B027
        """Write any other tables that are counted from the bundled text."""

    @abstractmethod
    def treebanks(self, data: Path) -> list[Path]: ...

    @abstractmethod
    def train_syntax(self, treebanks: Sequence[Path], folder: Path) -> dict[str, float]:
        """Write the grammar and its companions into `folder / lang`; return accuracies on any test splits."""

    def train_reader(self, data: Path, folder: Path) -> None:  # noqa: B027
        """Write the reader, if the language has one."""

    @abstractmethod
    def references(self, data: Path) -> list[Reference]:
        """The reference captions that the scores are fitted to."""


def trainer_for(lang: str) -> Trainer:
    if lang not in ("ja", "en"):
        raise InputError(f"only ja and en can be trained here, not {lang!r}")
    trainer: Trainer = import_module(f"tsuzume.training.{lang}.trainer").TRAINER
    return trainer


def language_in(lang: str, folder: Path) -> Language:
    """A new instance of the pack, which reads whatever has been trained into the folder so far."""
    return type(load_language(lang))(folder)


def train_text(lang: str, sentences: Iterator[tuple[str, float]], folder: Path) -> Corpus:
    corpus = Corpus.count(load_language(lang), track(sentences, "Counting words"))
    for write, name in track(
        [(write_significance, "significance.npz"), (write_trigrams, "trigrams.arpa.xz")], "Trigrams"
    ):
        write(corpus, folder / lang / name)
    return corpus


def train_scores(lang: str, references: Sequence[Reference], folder: Path) -> None:
    data = [example for own in examples(Condenser(language_in(lang, folder)), references) for example in own]
    if not data:
        raise InputError("no reference deletes anything")
    recipe = trainer_for(lang).recipe
    learned, paper = train_scorer(data, recipe), train_scorer(data, recipe, learned=False)
    for name, network in (("keep", learned.keep), ("join", learned.join)):
        assert network is not None
        network.save(folder / lang / f"{name}.npz")
    write_formulas(folder / lang / "formulas.npz", {"learned": learned.formula, "paper": paper.formula})


def train_condenser(lang: str, data: Path, folder: Path, reader: bool = False) -> dict[str, float]:
    """Every model that condensing uses, the reader only if asked. Returns the accuracies on the test splits."""
    if reader and not find_spec("torch"):
        raise InputError("training the reader needs PyTorch: install tsuzume's `train` extra")
    trainer = trainer_for(lang)
    accuracies = trainer.train_companions(data, folder) | trainer.train_syntax(trainer.treebanks(data), folder)
    trainer.describe_words(train_text(lang, trainer.text(data), folder), folder)
    if reader:
        trainer.train_reader(data, folder)
    train_scores(lang, trainer.references(data), folder)
    return accuracies
