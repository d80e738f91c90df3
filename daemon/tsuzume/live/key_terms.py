"""The `keywords` level."""

from tsuzume.condensing.candidates import Candidates
from tsuzume.condensing.keywords import keywords
from tsuzume.condensing.results import Condensed
from tsuzume.condensing.significance import Significance

SECONDS_PER_TERM = 2.0
MOST_TERMS = 5


def key_terms(candidates: Candidates, significance: Significance, whole: bool) -> Condensed:
    """The best terms, in the order spoken.

    "Tsunami" would be a false caption for "There is no tsunami", so a sentence that negates, hedges or supposes gets
    its shortest faithful caption instead. So does one that has no terms.
    """
    breaks, words, text = candidates.language.breaks, candidates.words, candidates.text
    fluent = [words[k] for sentence in candidates.sentences for k in sentence.fluent]
    spans: list[tuple[int, int]] = []
    if not breaks.qualified(fluent):
        count = min(MOST_TERMS, 1 + round(candidates.fluent_length / breaks.speaking_rate / SECONDS_PER_TERM))
        # Where terms overlap, the longer one stays.
        for term in sorted(keywords(significance, text, fluent, count), key=len, reverse=True):
            places = ((word.start, word.start + len(term)) for word in fluent if text.startswith(term, word.start))
            spans += [new for new in places if all(new[1] <= start or stop <= new[0] for start, stop in spans)][:1]
    if not spans:
        return candidates.within(candidates.shortest_length)
    kept = [k for k, word in enumerate(words) if any(start <= word.start < stop for start, stop in spans)]
    result = candidates.caption(kept, candidates.verbatim_length)
    result.text = breaks.term_separator.join(text[start:stop] for start, stop in sorted(spans)) + ("" if whole else "…")
    return result
