"""What becomes of words that are ready while the screen is busy."""

from math import inf

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tests.live.driving import BULLETIN, Studio
from tsuzume.commands import Mask, Type
from tsuzume.live.events import review
from tsuzume.live.settings import LEVELS, Term
from tsuzume.messages import Utterance

OPENING = "The old bridge will not reopen before March, and no ferry will run until the river has fallen."


def talk(*turns, opening=OPENING):
    """A long sentence that takes the screen until after 11 s, then each (speaker, text, end)."""
    utterances = [Utterance(opening, start=0, end=7, speaker="A")]
    return utterances + [Utterance(text, start=end - 0.8, end=end, speaker=who) for who, text, end in turns]


def heard(utterances, **settings):
    """The studio just after the last utterance."""
    studio, reached = Studio("en", **settings), 0
    for utterance in utterances:
        studio.wait(utterance.end - reached)
        reached = utterance.end
        studio.take(studio.channel.hear(utterance, studio.now))
    return studio


def test_a_sentence_that_would_be_late_goes_out_with_the_next():
    studio = Studio("en").play(talk(("A", "Stay away.", 8), ("A", "Use the tunnel.", 12)))
    first, second = studio.captions()
    assert second.verbatim == "Stay away. Use the tunnel."
    assert second.cues[0].start == first.cues[-1].end <= second.end + 2


def test_it_is_a_draft_meanwhile_and_goes_alone_when_the_screen_is_free():
    studio = heard(talk(("A", "Stay away.", 8)))
    assert (len(studio.sent), studio.drafts[-1]) == (1, "Stay away.")
    studio.wait(10)
    first, second = studio.captions()
    assert second.now == second.cues[0].start == first.cues[-1].end
    assert studio.drafts[-1] == ""


@pytest.mark.parametrize("fields", [{}, {"start": 7, "end": 8, "ratio": 0.9}], ids=["untimed", "fixed ratio"])
def test_only_timed_paced_speech_waits(fields):
    studio = heard(talk())
    assert studio.say("Stay away.", speaker="A", **fields).events


def test_two_speakers_never_share_a_caption():
    studio = Studio("en").play(talk(("B", "Um, is it safe?", 8), ("A", "No.", 12)))
    assert [(own.speaker, own.text) for own in studio.captions()[1:]] == [("B", "Is it safe?"), ("A", "No.")]


def test_the_operator_can_review_and_mask_a_gathered_caption():
    studio = Studio("en").play(talk(("A", "Stay away.", 8), ("A", "Um, use the tunnel.", 12)))
    assert [part.text for part in review(studio.sent[1]).parts if not part.kept] == ["Um"]
    studio.command(Mask("tunnel"))
    assert studio.captions()[1].text == "Stay away. Use the ******."


def test_a_backchannel_on_a_busy_screen_is_left_to_the_verbatim_level_and_counted():
    studio = Studio("en").play(talk(("B", "Yeah.", 8), ("B", "Yeah.", 30)))
    assert studio.texts()[1:] == ["", "Yeah."]
    assert studio.texts("verbatim")[1:] == ["Yeah.", "Yeah."]
    assert studio.dropped("backchannel") == 1


def test_a_japanese_backchannel_between_gathered_sentences_keeps_its_place():
    said = [(BULLETIN["ja"][2], 0, 7), ("危険です。", 7, 7.7), ("はい。", 7.7, 8), ("逃げます。", 11, 12)]
    studio = Studio().play([Utterance(text, start=start, end=end) for text, start, end in said])
    caption = studio.captions()[1]
    assert (caption.verbatim, caption.text) == ("危険です。はい。逃げます。", "危険です。逃げます。")


@pytest.mark.parametrize(
    ("opening", "reply", "glossary"),
    [
        (OPENING.replace(".", "?"), ("B", "Yeah.", 8), ()),
        ("Please " + OPENING, ("B", "Okay.", 8), ()),
        (OPENING, ("B", "No.", 8), ()),
        (OPENING, ("B", "Yeah.", 8), (Term("yeah"),)),
    ],
)
def test_an_answer_a_denial_or_a_glossary_term_is_no_backchannel(opening, reply, glossary):
    studio = Studio("en", glossary=glossary).play(talk(reply, opening=opening))
    assert (studio.texts()[1], studio.dropped("backchannel")) == (reply[1], 0)


def test_the_last_word_of_a_broken_sentence_is_no_backchannel():
    studio = heard(talk(("A", "Everything is", 7.8)))
    studio.flush()
    studio.say("Okay.", 8, 8.5, speaker="A")
    studio.wait(20)
    assert studio.texts()[1:] == ["Everything is", "Okay."]


@pytest.mark.parametrize("act", [Studio.flush, lambda studio: studio.command(Type("(bell)"))])
def test_a_flush_or_a_typed_caption_sends_waiting_words_first(act):
    assert act(heard(talk(("A", "Stay away.", 8)))).events[0].at("standard").text == "Stay away."


@pytest.mark.parametrize("hold", [0, 3])
def test_waiting_words_survive_a_restart(hold):
    studio = heard(talk(("A", "Stay away.", 8)), hold=hold)
    assert studio.channel.snapshot().voices
    studio.restart()
    studio.wait(30)
    assert studio.texts("verbatim") == [OPENING, "Stay away."]
    assert all(caption.cues[0].start >= caption.now for caption in studio.captions())


_SAID = st.sampled_from([OPENING, "Yeah.", "Um.", "Is it safe?", "No.", "We will stay at home tonight."])


@hypothesis_settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("AB"), _SAID, st.floats(0.05, 2)), max_size=10))
def test_any_conversation_is_captioned_once_and_alike_at_any_speed(script):
    utterances, time = [], 0.0
    for speaker, text, pause in script:
        start, time = time + pause, time + pause + len(text.split()) / 3.7
        utterances.append(Utterance(text, start=start, end=time, speaker=speaker))
    studio = Studio("en").play(utterances)
    assert studio.stored == Studio("en").play(utterances, inf).stored
    for speaker in "AB":
        shown = " ".join(own.verbatim for own in studio.captions() if own.speaker == speaker)
        assert shown == " ".join(own.text for own in utterances if own.speaker == speaker)
    for level in LEVELS:
        edges = [edge for cue in studio.cues(level) for edge in (cue.start, cue.end)]
        assert edges == sorted(edges)
