"""The numbers that describe each sentence to the learned scores. They mean the same in every language."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tsuzume.languages.arrays import Flags, Floats, Ints, Weights
from tsuzume.lectures.measures import keyword_scores, marker_scores, relative
from tsuzume.lectures.talks import Talk
from tsuzume.lectures.terms import Terms

MOST_IDF = 5.0  # beyond this a word is as likely misheard as informative
CONTENT_IDF = 1.0
REACHES = (5, 25, 120)  # in sentences: a remark, a point, a topic
LONGEST_SECONDS = 30.0
BACKCHANNEL_WORDS = 3  # an "mm-hmm" does not take the floor


def around(values: Floats | Ints, first: int, last: int) -> Floats:
    """For each sentence, the mean over those from `first` to `last` places after it."""
    sums = np.concatenate([[0.0], np.cumsum(values)])
    places = np.arange(len(values))
    low, high = (np.minimum(np.maximum(places + shift, 0), len(values)) for shift in (first, last + 1))
    means: Floats = (sums[high] - sums[low]) / np.maximum(high - low, 1)
    return means


def describe(talk: Talk, terms: Terms, markers: Mapping[str, float]) -> Weights:
    """A row for each sentence, on a scale that is logarithmic for large values."""
    columns = [
        relative(marker_scores(terms, markers)),
        relative(keyword_scores(terms)),
        *_form(talk, terms),
        *_content(terms, talk.speakers),
        *_timing(talk, terms.lengths),
        *_turns(talk, terms.lengths),
    ]
    table = np.array(columns, np.float32).T
    scaled: Weights = np.copysign(np.log1p(np.abs(table)), table)
    return scaled


def _rank(values: Floats | Ints) -> Floats:
    return np.searchsorted(np.sort(values), values) / len(values)


def _neighbours(values: Floats | Ints) -> Iterator[Floats]:
    for reach in (1, 5, 25):
        yield around(values, -reach, -1)
        yield around(values, 1, reach)


def _form(talk: Talk, terms: Terms) -> Iterator[Floats | Ints | Flags]:
    """Length, punctuation and place in the talk."""
    lengths, count = terms.lengths, len(talk)
    letters = terms.per_sentence(np.array([len(word) for word in terms.spellings], np.float64)[terms.words])
    yield from (lengths, _rank(lengths), np.full(count, lengths.mean()), *_neighbours(lengths))
    yield from (letters, _rank(letters), relative(letters / np.maximum(lengths, 1)))
    yield terms.per_sentence(np.diff(terms.words, prepend=-1) == 0)
    texts = [sentence.text.strip() for sentence in talk.sentences]
    yield np.array([text.endswith(("?", "？")) for text in texts])
    yield np.array([text.endswith((".", "。", "．")) for text in texts])
    yield np.array([text[:1].islower() for text in texts])
    yield np.array([text.count(",") + text.count("、") for text in texts])
    places = np.arange(count)
    yield from (places / count, terms.offsets / max(lengths.sum(), 1))
    yield from (np.minimum(places, 150), np.minimum(count - places, 150))


def _content(terms: Terms, speakers: Ints) -> Iterator[Floats | Ints]:
    """How much a sentence says, whether it is new, and whether the talk goes on about it."""
    lemmas, rows = terms.distinct
    count = len(terms.lengths)

    def total(values: Floats | Flags) -> Floats:
        return terms.per_sentence(values, rows)

    idf = np.minimum(terms.idf, MOST_IDF)[lemmas]
    spread = np.bincount(lemmas)[lemmas]
    topicality = idf * np.log(spread)
    first, last = np.diff(lemmas, prepend=-1) != 0, np.diff(lemmas, append=-1) != 0
    distinct, information, topical = total(np.ones(len(rows))), total(idf), total(topicality)
    content, introduced = total(idf > CONTENT_IDF), total(topicality * first)
    yield from (distinct, distinct / np.maximum(terms.lengths, 1), terms.per_sentence(terms.nouns))
    for values in (information, topical, content):
        yield from (values, values / np.maximum(distinct, 1), _rank(values))
    yield from (total(idf > 0.3), total(idf > 2.5), total((idf > CONTENT_IDF) & (spread == 1)))
    yield from (total((idf > 1.5) & (spread >= 4)), total(idf * first), introduced, total(topicality * last))
    yield from (*_neighbours(topical), *_neighbours(introduced), information / (around(information, -10, 10) + 1))
    for reach in (3, 10, 40):
        yield (sliding_window_view(np.pad(information, reach), 2 * reach + 1) > information[:, None]).sum(axis=1)

    # Centrality: the mean cosine with every other sentence, found through their sum and so in linear time.
    unit = idf / (np.sqrt(total(idf**2))[rows] + 1e-9)
    centrality = total(unit * (np.bincount(lemmas, unit)[lemmas] - unit))
    yield from (relative(centrality), _rank(centrality))

    # Lemmas are set so far apart on one line that a search near a mention finds only mentions of the same lemma.
    line = lemmas * (count + max(REACHES) + 1) + rows
    own = np.arange(len(line))
    for reach in REACHES:
        before, after = own - np.searchsorted(line, line - reach), np.searchsorted(line, line + reach + 1) - own - 1
        looking_back, looking_on = total(idf * np.log1p(before)), total(idf * np.log1p(after))
        opening, closing = total(idf * (before == 0) * (after > 0)), total(idf * (after == 0) * (before > 0))
        fresh, taken_up = total(idf * (before == 0)), total(idf * np.log1p(after) / (1 + before))
        yield from (looking_back, looking_on, (looking_on - looking_back) / (1 + information))
        yield from (fresh, fresh / (1 + information), taken_up, _rank(taken_up), total(idf * (before + after) / spread))
        for values in (fresh, opening, closing):
            for window in ((-6, -1), (0, 5)):
                yield around(values, *window) / (around(information, *window) + 0.5)

    # Do the others take its words up?
    voices = np.argsort(lemmas * (speakers.max() + 1) + speakers[rows], kind="stable")
    new_voice = (np.diff(lemmas[voices], prepend=-1) != 0) | (np.diff(speakers[rows][voices], prepend=-1) != 0)
    own_line = np.cumsum(new_voice) * (count + max(REACHES) + 1) + rows[voices]
    for reach in REACHES[1:]:
        by_others = np.searchsorted(line, line + reach + 1) - own
        by_others[voices] -= np.searchsorted(own_line, own_line + reach + 1) - own
        yield total(idf * np.log1p(by_others))


def _seconds(values: Floats) -> Floats:
    return np.clip(np.nan_to_num(values), -LONGEST_SECONDS, LONGEST_SECONDS)


def _timing(talk: Talk, lengths: Ints) -> Iterator[Floats | Ints | Flags]:
    durations = _seconds(talk.ends - talk.starts)
    timed = durations > 0
    yield from (timed, durations, _rank(durations), timed * np.minimum(lengths / (np.abs(durations) + 0.1), 10))
    yield from (_seconds(talk.gaps), np.append(_seconds(talk.gaps)[1:], 0), np.minimum(talk.pauses, 20))
    starts = np.sort(talk.starts)
    yield timed * np.minimum(np.searchsorted(starts, talk.ends) - np.searchsorted(starts, talk.starts), 10)
    yield from (talk.candidates, around(np.minimum(talk.pauses, 20), -3, 3))


def _turns(talk: Talk, lengths: Ints) -> Iterator[Floats | Ints]:
    """Who holds the floor, and for how long."""
    speakers, count = talk.speakers, len(talk)
    spoken = np.bincount(speakers, lengths)
    yield from ((spoken / max(spoken.sum(), 1))[speakers], (spoken / max(spoken.max(), 1))[speakers])

    order = np.argsort(speakers, kind="stable")
    back = np.argsort(order)
    same = np.diff(speakers[order]) == 0
    silences = np.where(same, _seconds(talk.starts[order][1:] - talk.ends[order][:-1]), 0)
    yield from (np.append(0, silences)[back], np.append(silences, 0)[back])
    yield from (np.append(0, lengths[order][:-1] * same)[back], np.append(lengths[order][1:] * same, 0)[back])

    line = speakers[order] * (count + 100) + order
    sums = np.append(0, np.cumsum(lengths[order]))
    everyone = np.append(0, np.cumsum(lengths))
    for first, last in ((-5, -1), (1, 5), (-30, -1), (1, 30)):
        own = sums[np.searchsorted(line, line + last + 1)] - sums[np.searchsorted(line, line + first)]
        heard = everyone[np.clip(order + last + 1, 0, count)] - everyone[np.clip(order + first, 0, count)]
        yield (own / (heard + 1))[back]

    held = np.flatnonzero(lengths > BACKCHANNEL_WORDS)
    changes = np.diff(speakers[held], prepend=-1) != 0
    turns = np.cumsum(changes) - 1
    into_turn = np.arange(len(held)) - np.flatnonzero(changes)[turns]
    for values in (into_turn, np.bincount(turns)[turns] - into_turn):
        column = np.zeros(count)
        column[held] = np.minimum(values, 20)
        yield column
