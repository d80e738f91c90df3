"""Trains the Japanese compound model and dependency grammar from phrase treebanks."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsuzume.corpora import records
from tsuzume.errors import InputError
from tsuzume.languages.ja import chunking, syntax
from tsuzume.languages.ja.phrases import Phrase, phrases_of
from tsuzume.languages.ja.tokens import tokenise
from tsuzume.languages.network import Layout, Network
from tsuzume.languages.pack import Word
from tsuzume.training.grammar import Tree, head_accuracy, train_grammar
from tsuzume.training.learner import Learner, epochs
from tsuzume.training.progress import track

COMPOUNDS = Layout(
    chunking.COMPOUND_COLUMNS,
    chunking.COMPOUND_SLOTS,
    wide=[
        *(
            "b1.lemma",
            "a1.lemma",
            "b1.detail a1.detail",
            "b1.lemma a1.detail",
            "b1.detail a1.lemma",
            "b1.final a1.detail",
        ),
        *("b2.detail b1.detail a1.detail", "b1.detail a1.detail a2.detail", "b2.detail b1.lemma", "a1.detail a2.lemma"),
        "b1.lemma a1.detail a2.lemma",
    ],
    deep=[f"{slot}.{column}" for slot in chunking.COMPOUND_SLOTS for column in ("lemma", "detail", "final")],
    hidden=8,
    wide_bits=16,
    deep_bits=13,
)

_DEPENDENT = "d.ending d.comma d.punctuated"
GRAMMAR = Layout(
    syntax.COLUMNS,
    syntax.SLOTS,
    wide=[
        *(
            f"{_DEPENDENT} {other}"
            for other in ("distance", "h.ending h.comma", "h.detail h.predicate", "commas predicates")
        ),
        *(
            f"{_DEPENDENT} {other}"
            for other in ("remaining h.ending", "topics twins h.predicate", "likeness h.comma", "rivals h.class")
        ),
        *(
            f"d.ending {other}"
            for other in ("h.lemma", "h.tail", "h.first", "h.form after_h.lemma", "h.lemma distance", "d.lemma h.lemma")
        ),
        *(
            f"d.ending {other}"
            for other in ("d.detail h.detail", "d.final h.final", "before_h.ending h.lemma", "after_d.ending distance")
        ),
        *(f"d.lemma d.ending {other}" for other in ("distance", "h.ending", "h.class predicates", "remaining")),
        *(f"d.tail d.comma {other}" for other in ("h.tail", "h.ending h.comma", "predicates remaining")),
        *(
            "d.form h.form distance",
            "d.marks h.marks nesting",
            "d.detail d.ending h.opening distance",
            "d.lemma h.tail",
        ),
    ],
    deep=[
        *(
            f"{slot}.{column}"
            for slot in "dh"
            for column in ("ending", "lemma", "detail", "tail", "form", "opening", "final")
        ),
        *("d.comma d.punctuated", "h.comma d.punctuated", "d.predicate", "h.predicate", "d.marks h.marks"),
        *(
            "before_d.ending",
            "after_d.ending after_d.comma",
            "after_d.detail",
            "before_h.ending",
            "after_h.ending",
            "after_h.lemma",
        ),
        *syntax.SLOTS[6:],
    ],
    hidden=48,
    wide_bits=20,
    deep_bits=15,
)

UNSPOKEN = re.compile("[、，。「」『』]")


class Parsed(NamedTuple):
    phrases: list[str]
    heads: list[int]  # the number of phrases at the root

    def unpunctuated(self) -> "Parsed":
        return Parsed([UNSPOKEN.sub("", phrase) for phrase in self.phrases], self.heads)

    def followed_by(self, other: "Parsed") -> "Parsed":
        """Two sentences run together with a comma, as speakers do."""
        size = len(self.phrases)
        heads = [*self.heads[:-1], size + len(other.phrases) - 1, *(size + head for head in other.heads)]
        return Parsed([*self.phrases[:-1], self.phrases[-1].rstrip("。") + "、", *other.phrases], heads)

    def interrupted(self, aside: "Parsed", link: str, after: int) -> "Parsed":
        """With a remark such as 余談ですが、 put in after one of the root's dependents."""
        size, at = len(aside.phrases), after + 1
        moved = [head + size * (head >= at) for head in self.heads]
        phrases = [
            *self.phrases[:after],
            self.phrases[after].rstrip("、") + "、",
            *aside.phrases[:-1],
            aside.phrases[-1].rstrip("。") + link,
        ]
        heads = [*moved[:at], *(at + head for head in aside.heads[:-1]), moved[-1] - 1, *moved[at:]]
        return Parsed([*phrases, *self.phrases[at:]], heads)

    def with_remark(self, polite: Sequence["Parsed"], choose: random.Random) -> "Parsed":
        """Now and then, as it might be said. The treebanks are of writing, with few asides or run-on sentences."""
        chance, varied = choose.random(), self
        root = len(self.phrases) - 1
        places = [
            k
            for k in range(root)
            if self.heads[k] == root and self.phrases[k].rstrip("、").endswith(tuple("はがでもをに"))
        ]
        if polite and chance < 0.15 and places:
            link = choose.choice(["が、", "が、", "けれども、", "けど、", "ので、", "、"])
            varied = self.interrupted(choose.choice(polite), link, choose.choice([places[0], *places]))
        elif polite and chance < 0.25:
            varied = (
                choose.choice(polite).followed_by(self) if chance < 0.2 else self.followed_by(choose.choice(polite))
            )
        return varied

    def spoken(self, polite: Sequence["Parsed"], choose: random.Random) -> "Parsed":
        varied = self.with_remark(polite, choose)
        return varied.unpunctuated() if choose.random() < (0.7 if varied is self else 0.3) else varied

    def words(self) -> list[Word]:
        """Tokenised, with the treebank's own phrases."""
        words = tokenise("".join(self.phrases))
        ends = list(accumulate(map(len, self.phrases)))
        for word, phrase in zip(
            words, np.searchsorted(ends, [word.start for word in words], "right").tolist(), strict=True
        ):
            word.phrase = phrase
        return words


def read_treebank(path: Path, split: str) -> Iterator[Parsed]:
    for record in records(path, "phrases"):
        if record.get("split", "train") == split and not record.get("paren"):
            try:
                texts, heads = ([phrase[key] for phrase in record["phrases"]] for key in ("text", "head"))
                size = len(heads)
                head_final = all(index < head < size for index, head in enumerate(heads[:-1]))
            except (KeyError, TypeError) as error:
                raise InputError(f"{path}: each phrase needs a `text` and a whole-number `head`") from error
            if size > 1 and head_final:
                yield Parsed([text.replace("　", "") for text in texts], [*heads[:-1], size])


def polite_remarks(sentences: Sequence[Parsed]) -> list[Parsed]:
    endings = ("ます。", "です。", "ました。")
    return [parsed for parsed in sentences if len(parsed.phrases) < 6 and parsed.phrases[-1].endswith(endings)]


def phrase_heads(parsed: Parsed, compounds: Network | None = None) -> tuple[list[Word], list[Phrase], list[int]]:
    """The treebank's tree over its own phrases or, given the compound model, over the phrases that captions use."""
    words = parsed.words()
    gold = [word.phrase for word in words]
    if compounds:
        chunking.number_phrases(words, compounds)
    phrases = phrases_of(words) if words else []
    # A treebank phrase that was split is represented by its last part.
    owner = {
        gold[position]: index for index, phrase in enumerate(phrases) for position in range(phrase.start, phrase.end)
    }
    heads = [
        index + 1
        if gold[phrase.end] == gold[phrase.end - 1]
        else owner.get(parsed.heads[gold[phrase.end - 1]], index + 1)
        for index, phrase in enumerate(phrases[:-1])
    ]
    return words, phrases, [*heads, len(phrases)]


def _tree(parsed: Parsed, compounds: Network | None = None) -> Tree | None:
    _, phrases, heads = phrase_heads(parsed, compounds)
    return Tree(syntax.arcs_of(phrases), np.array(heads)) if len(phrases) > 1 else None


def _train_compounds(sentences: Sequence[Parsed]) -> Network:
    data = []
    for parsed in track(sentences, "Reading compounds"):
        words = parsed.unpunctuated().words()
        if asked := [position for position, verdict in chunking.junctions(words).items() if verdict is None]:
            labels = np.array([words[position].phrase != words[position - 1].phrase for position in asked], np.int64)
            data.append((chunking.compound_rows(words), chunking.compound_instances(len(words), asked), labels))
    learner = Learner(COMPOUNDS, rate=0.1)
    for example in epochs(data, 4, "Compounds"):
        learner.classify(*example)
    return learner.finish()


def train_syntax(treebanks: Sequence[Path], folder: Path) -> dict[str, float]:
    sentences = [parsed for path in treebanks for parsed in read_treebank(path, "train")]
    if not sentences:
        raise InputError("the treebank has no training sentence of two or more phrases with heads to the right")
    compounds = _train_compounds(sentences)
    compounds.save(folder / "compounds.npz")
    choose, polite = random.Random(0), polite_remarks(sentences)
    trees = []
    for parsed in track(sentences, "Reading trees"):
        trees += [_tree(parsed), _tree(parsed.spoken(polite, choose), compounds)]
    train_grammar([tree for tree in trees if tree], GRAMMAR, passes=4).save(folder / "grammar.npz")

    grammar, accuracies = Network.load(folder / "grammar.npz"), {}
    for path in treebanks:
        if tests := list(read_treebank(path, "test")):
            for label, version in (("", tests), (", unpunctuated", [parsed.unpunctuated() for parsed in tests])):
                gold = [tree for parsed in version if (tree := _tree(parsed))]
                accuracies[f"heads, {path.name.partition('.')[0]}{label}"] = head_accuracy(
                    gold, grammar, skip_last=True
                )
    return accuracies
