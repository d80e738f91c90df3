import pytest

import tsuzume


def fluent(text):
    return tsuzume.condense(text, lang="en", ratio=1).text


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("Um, the road is, uh, closed.", "The road is closed."),
        ("We found the, the key in th- the garden.", "We found the key in the garden."),
        ("It was, you know, a long night.", "It was a long night."),
        ("Well, I, I'm not sure.", "I'm not sure."),
        ("we sell we sell apples er and pears", "we sell apples and pears"),
        ("The vote is on Monday, sorry, Friday.", "The vote is on Friday."),
        ("the vote is on monday sorry friday at noon", "the vote is on friday at noon"),
        ("It costs two hundred, I mean ninety pounds.", "It costs ninety pounds."),
        ("we need five no six chairs", "we need six chairs"),
        ("She flew to Oslo, not Oslo, Bergen last night.", "She flew to Bergen last night."),
        ("Prices rose, or rather fell in May.", "Prices fell in May."),
        ("The shop shuts at five, beg pardon, six.", "The shop shuts at six."),
        ("we sell pens " + "and so on " * 40, "we sell pens and so on"),
        ("Thank you. " * 30, "Thank you."),
    ],
)
def test_disfluencies_go(spoken, written):
    assert fluent(spoken) == written


@pytest.mark.parametrize(
    "text",
    [
        "They like the new school, and it looks like a castle.",
        "the patient is doing well today",
        "do you know where the station is",
        "you know how the story ends",
        "He was taken to the ER with a 9 mm cut.",
        "She had had enough by twenty twenty.",
        "Call nine nine nine now.",
        "If you drop it, it breaks.",
        "They went from door to door to ask.",
        "We want no tax on bread, no tax on milk.",
        "look at the road rather than the map",
        "It isn't a loan, rather it's a gift.",
        "The firm said sorry to its customers.",
        "They paid a fee for the whole sorry affair.",
        "Flights to Bora Bora resume on Monday.",
    ],
)
def test_the_same_words_stay_where_they_are_meant(text):
    assert fluent(text) == text


def test_a_new_clause_after_i_mean_corrects_nothing():
    assert fluent("We lost the game, I mean the whole team was awful.").startswith("We lost the game")
