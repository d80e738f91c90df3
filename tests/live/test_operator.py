"""The operator's commands, and what survives a restart."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tests.live.driving import BULLETIN, Studio, spoken
from tsuzume import subtitles
from tsuzume.commands import (
    CommandError,
    Correct,
    Glossary,
    Held,
    Hold,
    Mask,
    Pause,
    Resume,
    Retract,
    Type,
    Unheld,
    decode_command,
)
from tsuzume.live.events import Event, review
from tsuzume.live.settings import LEVELS, Settings, Term
from tsuzume.messages import Correction, RecognisedWord, Retraction


def test_a_new_term_is_protected_from_the_next_sentence_on():
    studio = Studio(ratio=0.3)
    studio.say(BULLETIN["ja"][0])
    studio.command(Glossary("気象庁"))
    studio.say(BULLETIN["ja"][0])
    assert ["気象庁" in text for text in studio.texts()] == [False, True]
    assert studio.channel.terms == ["気象庁"]


def test_a_misheard_term_is_replaced_even_across_finals():
    studio = Studio("en", glossary=(Term("Tsuzume", ("sue zoom",)),))
    studio.say("We call it Sue", 0, 2, confidence=0.9)
    studio.say("zoom, not sue zoomer.", 2, 4)
    assert studio.texts("verbatim") == ["We call it Tsuzume, not sue zoomer."]


@pytest.mark.parametrize(
    ("lang", "word", "pieces", "shown"),
    [
        ("en", "ass", ["The class is an ASS."], "The class is an ***."),
        ("en", "bullshit", ["That is bull", "shit."], "That is ********."),
        ("en", "John Smith", ["They named John", "Smith today."], "They named **** ***** today."),
        ("ja", "バカ", ["バカンスに行くなんてばかだ。"], "バカンスに行くなんて＊＊だ。"),
        ("ja", "バカ", ["あいつはバ", "カです。"], "あいつは＊＊です。"),
    ],
)
def test_a_masked_word_is_nowhere_and_an_innocent_one_is_untouched(lang, word, pieces, shown):
    studio = Studio(lang, masks=(word,))
    for piece in pieces:
        studio.say(piece, final=False)
        studio.say(piece)
    assert studio.texts("verbatim") == [shown]
    assert all(shown.startswith(draft) for draft in studio.drafts)
    for level in LEVELS:
        [caption] = studio.captions(level)
        assert caption.verbatim == shown
        assert "".join(line for cue in caption.cues for line in cue.lines).replace(" ", "") == caption.text.replace(
            " ", ""
        )
        assert not any(part in caption.text.split() for part in word.split())


def test_masking_is_off_by_default():
    studio = Studio("en")
    studio.say(text := "This shit is f*** awful.")
    assert studio.texts("verbatim") == [text]


def test_a_mask_added_later_cleans_history_and_screens():
    studio = Studio("en")
    studio.say("Good morning.", speaker="A")
    studio.say("The witness who spoke to us this morning is called Jane Roe and lives in Leeds.", speaker="B")
    step = studio.command(Mask("jane roe"))
    assert [(event.seq, event.target) for event in step.events] == [(3, 2)]
    assert isinstance(step.events[0].at("easy"), Correction)
    assert step.rewrite(studio.sent[0]) is studio.sent[0]
    stored = msgspec.json.encode(studio.stored).decode()
    assert "Jane" not in stored and "Roe" not in stored
    assert studio.cues("verbatim")[1].lines[0].startswith(">> The witness")


def test_paused_words_are_nowhere_even_after_a_restart():
    studio = Studio()
    studio.say("ここまでは公開で")
    studio.command(Pause())
    studio.say("秘密の", final=False)
    assert not studio.say("秘密の話です。").accepted
    studio.restart()
    assert not studio.say("まだ秘密です。").accepted
    studio.command(Resume())
    studio.restart()
    assert studio.say("再開します。").accepted
    assert studio.texts() == ["ここまでは公開で", "再開します。"]
    assert "秘密" not in studio.everything()
    assert studio.dropped("paused") == 2


def test_words_spoken_in_a_pause_but_recognised_after_it_are_dropped():
    studio = Studio("en")
    studio.say("Good morning.", 0, 1)
    studio.command(Pause())
    studio.wait(4)
    studio.command(Resume())
    studio.wait(2)
    words = [RecognisedWord("Secret", 3, 4), RecognisedWord("Welcome", 5.5, 6), RecognisedWord("back", 6, 6.5)]
    studio.say("Secret. Welcome back.", 3, 6.5, words=words)
    studio.command(Pause())
    studio.say("another secret", final=False)
    studio.command(Resume())
    studio.say("Another secret. Here we are.")
    studio.command(Pause())
    studio.say("an abandoned partial", final=False)
    studio.command(Resume())
    studio.say("Let us go on.")
    assert studio.texts("verbatim") == ["Good morning.", "Welcome back.", "Here we are.", "Let us go on."]


def test_a_correction_reaches_every_level_and_the_history():
    studio = Studio("en")
    studio.say("Take 15 mg a day.")
    studio.command(Correct(1, "Take 55 mg a day."))
    [event] = studio.command(Correct(1, "Take 50 mg a day.")).events
    assert (event.seq, event.target, subtitles.appended(event.at("easy"))) == (3, 1, "-- Take 50 mg a day.")
    assert all(studio.texts(level) == ["Take 50 mg a day."] for level in LEVELS)
    assert "15 mg" not in studio.everything() and "55 mg" not in studio.everything()
    [before], [after] = studio.sent[0].at("standard").cues, studio.cues()
    assert (after.lines, after.start, after.end) == (["Take 50 mg a day."], before.start, before.end)


def test_a_retraction_leaves_no_words_and_no_gap():
    studio = Studio("en")
    studio.say("The mayor has resigned.")
    studio.command(Correct(1, "The mayor may resign."))
    studio.command(Retract(1))
    assert [event.at("verbatim") for event in studio.stored] == [Retraction(seq, 1) for seq in (1, 2, 3)]
    for command in (Correct(1, "Again."), Retract(2), Retract(9), Retract(1, held=True)):
        with pytest.raises(CommandError) as refusal:
            studio.command(command)
        assert (refusal.value.code, studio.channel.seq) == ("unknown_target", 3)


def test_a_typed_caption_airs_as_written_even_in_a_pause():
    studio = Studio()
    studio.command(Pause())
    studio.command(Type("えー、（拍手）<b>休憩</b>です"))
    assert all(studio.texts(level) == ["えー、（拍手）<b>休憩</b>です"] for level in LEVELS)


def test_a_hold_lets_the_operator_fix_or_drop_a_caption_unseen():
    studio = Studio("en")
    studio.command(Hold(3))
    studio.say("Take 15", final=False)
    for text in ("Take 15 mg.", "Off the record.", "Thank you."):
        studio.say(text)
    assert [message.id for message in studio.console if isinstance(message, Held)] == [1, 2, 3]
    studio.command(Correct(1, "Take 50 mg.", held=True))
    studio.command(Retract(2, held=True))
    studio.restart()
    studio.wait(2.9)
    assert (studio.sent, studio.drafts, len(studio.channel.held())) == ([], [], 2)
    studio.wait(0.2)
    assert [(caption.seq, caption.text) for caption in studio.captions()] == [(1, "Take 50 mg."), (2, "Thank you.")]
    assert all(caption.cues[0].start >= caption.now for caption in studio.captions())
    assert [message for message in studio.console if isinstance(message, Unheld)] == [
        Unheld(2, None),
        Unheld(1, 1),
        Unheld(3, 2),
    ]


def test_shutting_down_airs_everything():
    studio = Studio("en", hold=5)
    studio.say("Good night. And")
    studio.take(studio.channel.drain(studio.now))
    assert (studio.texts("verbatim"), studio.channel.deadline) == (["Good night.", "And"], None)


def test_new_settings_keep_the_operators_lists_and_waiting_words():
    studio = Studio("en", masks=("damn",))
    studio.command(Mask("heck"))
    studio.say("Oh heck, the blasted")
    studio.take(studio.channel.configure(Settings("en", masks=("blasted",)), studio.now))
    studio.say("damn thing.")
    assert studio.texts("verbatim") == ["Oh ****, the ******* damn thing."]
    with pytest.raises(CommandError, match="configuration"):
        studio.command(Mask("blasted", remove=True))
    studio.command(Mask("HECK", remove=True))
    assert studio.channel.state().masks == ["blasted"]


def test_the_console_sees_what_was_deleted():
    studio = Studio()
    studio.say("えー、雨です。")
    event = msgspec.json.decode(msgspec.json.encode(studio.sent[0]), type=Event)
    assert [(part.text, part.kept) for part in review(event).parts] == [("えー", False), ("、雨です。", True)]


@hypothesis_settings(max_examples=25)
@given(st.sets(st.integers(0, 30)), st.integers(3, 12), st.sampled_from([0, 2]))
def test_after_any_restarts_every_final_is_captioned_once(restarts, size, hold):
    text = "".join(BULLETIN["ja"][:3])
    studio = Studio(hold=hold)
    for k, utterance in enumerate(spoken([text[k : k + size] for k in range(0, len(text), size)], 7)):
        studio.wait(utterance.end - utterance.start)
        studio.say(utterance.text, utterance.start, utterance.end, producer="desk")
        if k in restarts:
            studio.restart()
    studio.wait(60)
    assert "".join(studio.texts("verbatim")) == text
    assert [event.seq for event in studio.sent] == list(range(1, len(studio.sent) + 1))


@pytest.mark.parametrize(
    ("frame", "code", "named"),
    [
        ('{"type":"correct","target":1}', "invalid_command", "text"),
        ('{"type":"type","text":"  "}', "invalid_command", "text"),
        ('{"type":"type","text":"a\\u0000"}', "invalid_command", "text"),
        ('{"type":"hold","seconds":99}', "invalid_command", "seconds"),
        ('{"type":"mask","wrod":"x"}', "invalid_command", "wrod"),
        ('{"type":"dance"}', "invalid_command", "dance"),
        ("{", "invalid_json", "truncated"),
        (" " * 20000, "too_large", "16384"),
    ],
)
def test_a_bad_command_is_refused_by_name(frame, code, named):
    with pytest.raises(CommandError, match=named) as refusal:
        decode_command(frame)
    assert refusal.value.code == code
