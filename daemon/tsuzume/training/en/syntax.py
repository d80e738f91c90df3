"""Trains the English tagger, dependency grammar and relation labels from CoNLL-U treebanks."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from tsuzume.errors import InputError
from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.en import syntax, tagging
from tsuzume.languages.en.lexicon import Lexicon
from tsuzume.languages.en.parser import Parser, best_heads, first_tags, second_arcs, second_tags
from tsuzume.languages.en.second_look import SHORTLIST_SLOTS, retag_instances
from tsuzume.languages.en.tokens import tokenise
from tsuzume.languages.network import Network, windows
from tsuzume.training.en import layouts
from tsuzume.training.en.treebank import Parsed, read_treebank
from tsuzume.training.grammar import Tree, train_grammar
from tsuzume.training.learner import Learner, epochs

Item = TypeVar("Item")
SHORT_ASIDE = 14  # words


class Example(NamedTuple):
    rows: Ints
    parsed: Parsed


def _as_spoken(sentences: Sequence[Parsed]) -> Iterator[Parsed]:
    """Each sentence as written and as a recogniser gives it, some run together or interrupted as in speech."""
    chance = random.Random(0)
    subject = syntax.RELATIONS.index("nsubj")
    asides = [s for s in sentences if 2 < len(s.tags) <= SHORT_ASIDE and (subject in s.relations or s.is_command())]
    for sentence in chance.sample(sentences, len(sentences)):
        yield sentence
        count = len(sentence.tags)
        if asides and count < 18 and chance.random() < 0.55:
            root = sentence.heads.index(count)
            places = [k + 1 for k in range(root) if sentence.heads[k] == root and sentence.relations[k] == subject]
            places += [k + 1 for k in range(root) if tagging.TAGS[sentence.tags[k]][0] == "AUX"][-1:]
            joined = sentence.around(chance.choice(asides), chance.choice([*places, *[count] * 5]))
            if len(tokenise(joined.text)) == len(joined.tags):
                yield (sentence := joined)
        yield sentence.as_recognised(capitals=chance.random() < 0.15)


def _examples(sentences: Iterator[Parsed], lexicon: Lexicon) -> list[Example]:
    return [Example(tagging.word_rows(tokenise(sentence.text), lexicon), sentence) for sentence in sentences]


def _train_tagger(examples: Sequence[Example], passes: int) -> Network:
    learner = Learner(layouts.TAGGER, rate=0.04, dropout=0.3)
    for rows, parsed in epochs(examples, passes, "Tagger"):
        learner.classify(rows, windows(len(parsed.tags), tagging.OFFSETS), np.array(parsed.tags))
    return learner.finish()


def _train_retagger(examples: Sequence[Example], guesses: Sequence[Floats]) -> Network:
    learner = Learner(layouts.RETAGGER, rate=0.03, dropout=0.3)
    for (plain, parsed), scores in epochs(list(zip(examples, guesses, strict=True)), 2, "Tagger, second round"):
        rows = syntax.tagged_rows(plain, scores.argmax(axis=1))
        if len(instances := retag_instances(rows, scores)):
            doubtful = instances[:, 0] - 1
            outputs, learn = learner.attempt(rows, instances)
            odds = np.exp((outputs := outputs + scores[doubtful] / 2) - outputs.max(axis=1, keepdims=True))
            learn(odds / odds.sum(axis=1, keepdims=True) - np.eye(odds.shape[1])[parsed.tags][doubtful])
    return learner.finish()


def _train_relations(trees: Sequence[Tree], examples: Sequence[Example]) -> Network:
    learner = Learner(layouts.RELATION_LABELS, rate=0.04, dropout=0.25)
    for (arcs, heads), (_, parsed) in epochs(list(zip(trees, examples, strict=True)), 3, "Relations"):
        learner.classify(arcs.rows, syntax.relation_instances(arcs.rows, heads), np.array(parsed.relations))
    return learner.finish()


def _halves(items: Sequence[Item]) -> Iterator[tuple[Sequence[Item], Sequence[Item]]]:
    """Each half, with the other. A later round must learn from guesses as faulty as those that it will meet."""
    middle = len(items) // 2
    yield items[:middle], items[middle:]
    yield items[middle:], items[:middle]


def _train_parser(examples: Sequence[Example]) -> Parser:
    guesses: list[Floats] = []
    for own, other in _halves(examples):
        tagger = _train_tagger(other, 5)
        guesses += [first_tags(tagger, rows) for rows, _ in own]
    retagger = _train_retagger(examples, guesses)
    trees = [
        Tree(syntax.arcs_of(syntax.tagged_rows(rows, second_tags(retagger, rows, scores))), np.array(parsed.heads))
        for (rows, parsed), scores in zip(examples, guesses, strict=True)
    ]
    shortlists: list[Tree] = []
    for own_trees, other_trees in _halves(trees):
        grammar = train_grammar(other_trees, layouts.GRAMMAR, 3)
        shortlists += [Tree(second_arcs(grammar, arcs.rows), heads) for arcs, heads in own_trees]
    return Parser(
        _train_tagger(examples, 8),
        retagger,
        train_grammar(trees, layouts.GRAMMAR, 5, dropout=0.2),
        train_grammar([_nearest(tree) for tree in shortlists], layouts.REPARSER, 3, rate=0.03, dropout=0.2),
        _train_relations(trees, examples),
    )


def _nearest(tree: Tree) -> Tree:
    """The shortlisted tree that has the most right heads."""
    arcs, heads = tree
    right = heads[arcs.instances[:, 0] - 1] == arcs.instances[:, 1] - 1
    odds = arcs.instances[:, SHORTLIST_SLOTS.index("odds")]
    return Tree(arcs, arcs.posteriors((15 * right + odds / 2)[:, None]).argmax(axis=1))


def _accuracies(examples: Sequence[Example], parser: Parser) -> dict[str, float]:
    right = []
    for plain, parsed in examples:
        rows = syntax.tagged_rows(plain, tags := parser.tags(plain))
        heads = best_heads(parser.posteriors(rows))
        labelled = (heads == parsed.heads) & (parser.labels(rows, heads).argmax(axis=1) == parsed.relations)
        right.append(np.stack((tags == parsed.tags, heads == parsed.heads, labelled), axis=1))
    return dict(zip(("tags", "heads", "labelled heads"), np.concatenate(right).mean(axis=0).tolist(), strict=True))


def train_syntax(treebanks: Sequence[Path], lexicon: Lexicon, folder: Path) -> dict[str, float]:
    """The last of several treebanks is held out and scored if it has `test` in its name."""
    tests = [path for path in treebanks[1:][-1:] if "test" in path.name]
    sentences = [sentence for path in treebanks if path not in tests for sentence in read_treebank(path)]
    if not sentences:
        raise InputError("the treebanks hold no parsed sentence")
    parser = _train_parser(_examples(_as_spoken(sentences), lexicon))
    for name, network in parser._asdict().items():
        network.save(folder / f"{name}.npz")
    scores: dict[str, float] = {}
    for path in tests:
        written = list(read_treebank(path))
        for style, own in (("", iter(written)), (" unpunctuated", (s.as_recognised(False) for s in written))):
            found = _accuracies(_examples(own, lexicon), parser)
            scores |= {f"{path.name.partition('.')[0]}{style} {name}": value for name, value in found.items()}
    return scores
