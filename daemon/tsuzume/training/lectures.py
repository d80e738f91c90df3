"""Trains the lecture index: document frequencies, discourse markers, and the two learned scores."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from tsuzume.condensing.significance import NOUNS
from tsuzume.evaluation.labelled_talks import LabelledTalk, unpunctuated
from tsuzume.languages.arrays import Flags
from tsuzume.languages.pack import Language, load_language
from tsuzume.lectures.indexer import KEY_SENTENCES, SECTIONS, VOCABULARY_FILE, Indexer
from tsuzume.lectures.measures import MARKERS_FILE, derive_markers, write_markers
from tsuzume.lectures.talks import Talk
from tsuzume.lectures.terms import Terms, Vocabulary
from tsuzume.training import lecture_data
from tsuzume.training.progress import track
from tsuzume.training.sentence_scorer import Example, perceptron_rows, train_scorer

DOCUMENT_WORDS = 2000  # about a quarter of an hour
LEAST_DOCUMENTS = 3
AFFIX = "X"

Labels = Callable[[LabelledTalk], Flags | None]
TARGETS: dict[str, Labels] = {
    KEY_SENTENCES: lambda one: None if one.keys is None else one.keys.mean(axis=0) >= 0.5,
    SECTIONS: lambda one: one.openings,
}


def train_markers(lang: str, talks: Iterable[Talk], folder: Path) -> dict[str, float]:
    """Derive discourse markers from talks that have no labels, and write them into `folder / lang`."""
    markers = derive_markers(load_language(lang), talks)
    write_markers(folder / lang / MARKERS_FILE, markers)
    return markers


def train_lectures(lang: str, data: Path, folder: Path) -> None:
    """Rebuild the bundled lecture models from the corpora in `data`, into `folder / lang`."""
    (folder / lang).mkdir(parents=True, exist_ok=True)
    language = type(load_language(lang))(folder)
    count_vocabulary(language, lecture_data.running_text(lang, data)).save(folder / lang / VOCABULARY_FILE)
    train_markers(lang, lecture_data.marker_talks(lang, data), folder)
    train_scorers(language, data, folder)


def train_scorers(language: Language, data: Path, folder: Path) -> None:
    indexer, talks = Indexer(language), lecture_data.training_talks(language.code, data)
    for name, labels in TARGETS.items():
        borrowed = []
        if language.code != "en":
            # The Japanese speeches have no times, turns or small talk: English meetings teach what those mean.
            english = lecture_data.training_talks("en", data)
            borrowed = perceptron_rows(examples(Indexer(load_language("en", folder)), english, labels))[::3]
        train_scorer(examples(indexer, talks, labels), borrowed).save(folder / language.code, name)


def examples(indexer: Indexer, talks: Sequence[LabelledTalk], labels: Labels) -> list[Example]:
    """Each talk as it is, and again as a poorer transcript would have it."""
    found, seen = [], set()
    for number, one in enumerate(track(talks, "Reading talks")):
        if (marks := labels(one)) is not None:
            for talk in (one.talk, _impoverished(one.talk, number)):
                reading = indexer.read(talk)
                group = crc32(one.name.encode())
                found.append(Example(group, reading.features, reading.wording, marks, one.name not in seen))
                seen.add(one.name)
    return found


def _impoverished(talk: Talk, number: int) -> Talk:
    """Without its times, its speakers, its punctuation, or several of these."""
    losses = number % 7 + 1
    sentences = talk.sentences
    if losses & 1:
        sentences = [replace(sentence, start=None, end=None) for sentence in sentences]
    if losses & 2:
        sentences = [replace(sentence, speaker=None) for sentence in sentences]
    if losses & 4:
        sentences = [replace(sentence, text=unpunctuated(sentence.text)) for sentence in sentences]
    return Talk(sentences)


def count_vocabulary(language: Language, lines: Iterable[str]) -> Vocabulary:
    """Each word's usual part of speech and lemma, and in how many talk-sized documents each term is."""
    nominal: Counter[str] = Counter()
    lemmas: defaultdict[str, Counter[str]] = defaultdict(Counter)
    sentences = []
    for line in track(list(lines), "Tagging"):
        sentences.append(language.spellings(line))
        for word in language.words(line):
            spelling = language.spelling(word)
            nominal[spelling] += 1 if word.tag in NOUNS or word.tag == AFFIX else -1
            lemmas[spelling][language.spelling(replace(word, text=word.lemma or word.text))] += 1
    usual = {word: counts.most_common(1)[0][0] for word, counts in lemmas.items() if counts.total() > 1}
    vocabulary = Vocabulary(
        1,
        {},
        frozenset(word for word, votes in nominal.items() if votes < 0),
        {word: lemma for word, lemma in usual.items() if lemma != word},
    )
    frequencies: Counter[str] = Counter()
    documents = 0
    for document in _documents(sentences):
        terms = Terms(document, vocabulary)
        frequencies.update({*terms.names, *(name for _, _, name in terms.noun_sequences())})
        documents += 1
    kept = {term: count for term, count in sorted(frequencies.items()) if count >= LEAST_DOCUMENTS}
    return replace(vocabulary, documents=max(documents, 1), frequencies=kept)


def _documents(sentences: Iterable[list[str]]) -> Iterator[list[list[str]]]:
    document, size = [], 0
    for sentence in sentences:
        document.append(sentence)
        size += len(sentence)
        if size >= DOCUMENT_WORDS:
            yield document
            document, size = [], 0
