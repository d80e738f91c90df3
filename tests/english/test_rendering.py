import pytest


@pytest.mark.parametrize(
    ("marked", "caption"),
    [
        ("[Now, the] doctors agree.", "Doctors agree."),
        ("[now the] doctors agree [with us]", "doctors agree"),
        ("The mayor, [who is 62,] resigned [on Monday].", "The mayor resigned."),
        ("Ann Lee, the mayor [of Derby,] resigned.", "Ann Lee, the mayor, resigned."),
        ("If it rains [today,] we stay.", "If it rains, we stay."),
        ("They left, [and] we stayed.", "They left. We stayed."),
        ('He said, "[Really,] we won the match [today]."', 'He said, "we won the match."'),
        ("It rose 5 % [in May].", "It rose 5 %."),
        ("It is cold, [isn't it]?", "It is cold."),
        ("Is it cold [out there]?", "Is it cold?"),
        ("She lives in the U.S. [these days].", "She lives in the U.S."),
        ("It rained [all day]. [And] we left.", "It rained. We left."),
    ],
)
def test_punctuation_and_capitals_follow_the_deletions(english, marked, caption):
    text, deleted, inside = "", set(), False
    for mark in marked:
        if mark in "[]":
            inside = mark == "["
        else:
            deleted |= {len(text)} if inside else set()
            text += mark
    words = english.words(text)
    assert english.render(words, [k for k, word in enumerate(words) if word.start not in deleted]) == caption
