import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

# If the first phrase is in a caption, the second must be.
CASES = [
    ("The inspectors who came on Monday did not find asbestos in the school.", "asbestos", "not"),
    ("Never pour hot oil down the kitchen sink, as the leaflet explains.", "pour", "never pour hot oil down"),
    ("The blaze was allegedly started by a guest, and we will have more on that later.", "started", "allegedly"),
    ("The port may close on Friday, which is bad news for the island.", "close", "may"),
    ("The flight will leave at noon if the fog lifts over the bay.", "leave", "if the fog lifts"),
    ("All the shops are open, I am glad to say, except the bakery.", "open", "except the bakery"),
    ("Campaigners claim that the factory has poisoned the river for years.", "poisoned", "campaigners claim"),
    ("The guard took the money, but his lawyer denies that.", "took", "denies"),
    ("According to his rivals, the mayor rigged the vote in the spring.", "rigged", "rivals"),
    ("The former minister was arrested at his home early on Sunday.", "minister", "former minister"),
    ("Former state Rep. Dana Whitlock pleaded guilty in court on Monday to a fraud charge.", "rep", "former"),
    ("Drivers who ignore the new signs will be fined from next week.", "fined", "who ignore"),
    ("The storm destroyed more than two hundred homes along the coast.", "homes", "more than two hundred homes"),
    ("The rent is 900 dollars a month for the flat near the station.", "900", "900 dollars a month"),
    ("The temperature fell to -12 degrees in the hills last night.", "degrees", "-12 degrees"),
    ("Heavy snow has closed schools in South Dakota again this morning.", "dakota", "south dakota"),
    ("The House of Commons rejected the plan after a long debate.", "house", "house of commons"),
    ("She is the first woman in Europe to win the prize twice.", "first woman", "in europe"),
    ("Both the union and the company welcomed the ruling on Tuesday.", "both", "union and the company"),
    ("So far, there have been no reports of any injuries in the town.", "injuries", "so far"),
    ("Paul Simon and his wife were arrested after a dispute at their home.", "were", "and his wife"),
    ("the mushrooms are edible once they're fully cooked as any forager will tell you", "edible", "cooked"),
    ("You can pay by card or leave a cheque at the desk.", "pay", "or leave"),
    ("The glacier might, um, on these readings, vanish within a decade.", "vanish", "might"),
    ("The verdict of the vets on the old mare was no.", "verdict", "was no"),
    ("The singer and his wife are expecting twins in the spring.", "are", "singer and his wife"),
    ("The union has called on the owners to resign.", "called", "called on"),
    ("The valve must not be opened quickly during the test.", "opened", "quickly"),
    ("The rig stands ninety miles offshore in very deep water.", "miles", "offshore"),
    ("The climb took an hour and a half in the rain.", "hour", "and a half"),
    ("Visits last ten minutes at most on this ward.", "minutes", "at most"),
    ("The cleaners earn ninety pounds per shift at the new hotel.", "per", "per shift"),
    ("The farm well has flooded again after the storm.", "flooded", "well"),
    ("The clerk spoke honestly during the long hearing.", "spoke", "honestly"),
    ("The then bishop sold the land in the spring.", "bishop", "then"),
    ("The coach stops at the museum, oh hang on, it stops at the castle today.", "museum", "castle"),
    ("The prize goes to Evans, sorry, I have the old list, it's Patel.", "evans", "patel"),
    ("You can swim again once your stitches dissolve, and that is good news.", "swim", "once"),
    ("As I was saying, in theory the wall will hold, and that is the latest.", "hold", "in theory"),
    ("There is a risk, and I tell everyone this, that the graft will fail.", "fail", "risk"),
    ("The gas is harmless at this concentration, as the chart shows.", "harmless", "concentration"),
    ("Swallow the capsule with water in the morning.", "swallow", "with water"),
    ("Prolonged noise damages the ear, as we saw last week.", "noise", "prolonged"),
    ("The fog will clear by tomorrow evening across the county.", "clear", "by tomorrow evening"),
    ("The town must build more homes, an official said on Friday.", "must", "official said"),
    ("Officials wrongly said that the dam had burst.", "burst", "wrongly said"),
    ("The festival begins on Saturday in the park.", "begins", "saturday"),
    ("The bank has cut its rate, a move that angered savers.", "move", "angered"),
    ("Norway and Chile will cooperate on fishing.", "chile", "norway"),
    ("The rebels have left the Central African Republic after long talks.", "african", "central"),
    ("The guard was seen in the yard a few hours before the alarm went off.", "hours", "before"),
    ("The first day of winter is here at last.", "day", "of winter"),
    ("Lisbon shares fell sharply in thin trading.", "shares", "lisbon"),
    ("She faces the same problem with the board that he faced.", "same", "faced"),
]


def plain(text):
    return " ".join(re.findall(r"-?[\w']+", text.lower()))


def holds(caption, phrase):
    return f" {phrase} " in f" {plain(caption)} "


@pytest.mark.parametrize("style", [str, plain], ids=["written", "recognised"])
@pytest.mark.parametrize(("text", "kept", "needed"), CASES)
def test_no_budget_parts_a_statement_from_what_qualifies_it(captions, style, text, kept, needed):
    assert [each for each in captions(style(text)) if holds(each, kept) and not holds(each, needed)] == []


@pytest.mark.parametrize(
    ("text", "caption"),
    [
        ("Just to bring you up to date, floods have closed the airport.", "Floods have closed the airport."),
        ("The dam has burst, and we will talk about that in a moment.", "The dam has burst."),
        ("Police say that a tanker overturned.", "A tanker overturned."),
        ("The mayor, who is 62, resigned yesterday.", "The mayor resigned."),
    ],
)
def test_asides_and_credits_can_go(captions, text, caption):
    assert caption in captions(text)


@pytest.mark.parametrize(
    ("text", "caption"),
    [
        ("as you saw in the report farmers have lost half the crop", "farmers have lost half the crop"),
        ("a note for our visitors the tower is closed", "the tower is closed"),
        ("it's worth adding that the ferry leaves from the north pier", "the ferry leaves from the north pier"),
        ("the boiler failed during the night which is a pity", "the boiler failed during the night"),
        ("nobody may touch the fuse box and that's the point", "nobody may touch the fuse box"),
    ],
)
def test_remarks_can_go_without_their_commas(captions, text, caption):
    assert caption in captions(text)


def test_a_caption_runs_over_rather_than_lose_a_condition(condenser):
    caption = condenser.prepare("Do not enter unless you wear a mask.").at_ratio(0.3)
    assert caption.over_budget
    assert caption.text == "Do not enter unless you wear a mask."


def test_an_article_suits_the_next_word(captions):
    found = captions("They bought an old farmhouse and a small orchard near the village.")
    assert not any(holds(each, "an farmhouse") or holds(each, "a orchard") for each in found)


VOCABULARY = (
    "the a of and but not no if that who to in is was has said I we you it's John's two 5% former may sorry mean like "
    'well uh dog dogs ran running big quickly between both for so as , . ? - " ( ) Paris'
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(VOCABULARY.split()), max_size=25), st.floats(0.1, 1))
def test_any_run_of_words_is_condensed_by_deletion_alone(condenser, pieces, ratio):
    text = " ".join(pieces)
    caption = condenser.prepare(text).at_ratio(ratio)
    assert plain(caption.text) == plain(" ".join(word.text for word in caption.words if word.kept))
