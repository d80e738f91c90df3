import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "word", ["doesn't", "U.S.", "$3.5", "twenty-one", "-23", "3.5%", "£40m", "Mr.", "1,142,000", "AT&T", "9:55", "café"]
)
def test_what_stands_between_spaces_is_one_word(english, word):
    text = f"They mentioned {word} twice."
    assert [each.text for each in english.words(text)] == ["They", "mentioned", word, "twice"]
    assert english.length(text) == 4


def test_punctuation_is_never_a_word(english):
    words = english.words('He said - twice - "stop (now)!"')
    assert [(word.before, word.text, word.after) for word in words[-2:]] == [('"', "stop", " "), ("(", "now", ')!"')]
    assert len(words) == 5
    assert english.words(" ... ") == []


@given(st.text("ab I'm 5.$-,\"(”%\n", max_size=40))
def test_words_and_their_punctuation_spell_the_text(english, text):
    words = english.words(text)
    assert len(words) == english.length(text) == len(english.spellings(text))
    assert all(text[word.start : word.end] == word.text for word in words)
    if words:
        assert "".join(word.before + word.text + word.after for word in words) == text.lstrip()


@pytest.mark.parametrize(
    ("text", "last_words"),
    [
        ("Dr. J. Smith left the U.S. on Monday. He paid $3.50!", ["Monday", "$3.50"]),
        ("She moved to the U.S. The rest stayed... for now.", ["U.S", "now"]),
        ('"Is it No. 10?" Nobody knew.', ["10", "knew"]),
    ],
)
def test_abbreviations_end_no_sentence(english, text, last_words):
    assert [word.text for word in english.words(text) if english.ends_sentence(word)] == last_words


@pytest.mark.parametrize(
    "text", ["The children were running to bigger cities.", "the children were running to bigger cities"]
)
def test_tags_and_lemmas_need_no_capitals_or_punctuation(english, text):
    assert [(word.lemma, word.tag) for word in english.words(text)] == [
        ("the", "DET"),
        ("child", "NOUN"),
        ("be", "AUX"),
        ("run", "VERB"),
        ("to", "ADP"),
        ("big", "ADJ"),
        ("city", "NOUN"),
    ]


def test_join_tidies_only_white_space(english):
    assert english.join([" It", "'s  here", ", and\n", "it is", "n't .5 m", "."]) == "It's here, and it isn't .5 m."
