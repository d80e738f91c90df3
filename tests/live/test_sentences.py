"""How finals become captions."""

from fnmatch import fnmatch
from math import inf

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tests.live.driving import BULLETIN, Studio, spoken
from tsuzume.languages.breaks import Gap
from tsuzume.languages.ja.pack import Japanese
from tsuzume.languages.pack import load_language
from tsuzume.live.events import review
from tsuzume.messages import RecognisedWord


def test_spaced_japanese_is_rebuilt():
    studio = Studio()
    studio.say("今日 は New York の 話 です")
    assert studio.texts() == ["今日はNew Yorkの話です"]


def test_a_negation_in_single_characters_survives_the_lowest_ratio():
    studio = Studio()
    words = [RecognisedWord(c, k / 5, (k + 1) / 5, 0.3 if c == "せ" else 0.9) for k, c in enumerate("行きません")]
    studio.say("行 き ま せ ん", 0, 1, words=words, ratio=0.01)
    [caption] = studio.captions()
    assert (caption.text, caption.over_budget, caption.start, caption.end) == ("行きません", True, 0, 1)
    assert [part.text for part in review(studio.sent[0]).parts if part.doubtful] == ["ませ"]


def test_the_same_word_twice_is_two_captions():
    studio = Studio()
    studio.say("はい", 1, 1.3)
    studio.say("はい", 5, 5.3)
    assert [(caption.text, caption.start) for caption in studio.captions()] == [("はい", 1), ("はい", 5)]


@pytest.mark.parametrize(("lang", "phrase"), [("en", "and so on "), ("ja", "ご視聴ありがとうございました。")])
def test_a_loop_is_collapsed_and_counted(lang, phrase):
    studio = Studio(lang)
    studio.say(phrase * 40)
    studio.flush()
    assert studio.texts("verbatim") == [phrase.strip()]
    assert studio.dropped("loop") == 1
    assert studio.channel.backlog(studio.now) < 4


def test_a_fault_in_a_language_pack_loses_no_words(monkeypatch, caplog):
    studio = Studio(ratio=0.5)
    monkeypatch.setattr(Japanese, "analyse", lambda self, words: words[999])
    studio.say(BULLETIN["ja"][0])
    assert studio.texts() == BULLETIN["ja"][:1]
    assert "IndexError" in caplog.text and "台風" not in caplog.text


def test_repeated_digits_are_not_a_loop():
    studio = Studio("en")
    studio.say(text := "Dial eight zero zero zero zero zero zero zero one.")
    assert studio.texts("verbatim") == [text]


@pytest.mark.parametrize("text", ["雨が降っています", "外に出ないでください", "けが人はいませんでした", "雨が降った。"])
def test_a_complete_sentence_goes_out_at_once(text):
    studio = Studio()
    assert [event.at("verbatim").text for event in studio.say(text).events] == [text]
    assert studio.channel.deadline is None


def test_unfinished_words_go_out_after_a_wait_or_on_flush():
    studio = Studio()
    studio.say("本日の会議では")
    studio.wait(3)
    assert (studio.texts(), studio.drafts) == ([], ["本日の会議では"])
    studio.wait(2)
    assert (studio.texts(), studio.drafts[-1]) == (["本日の会議では"], "")
    studio.say("予算について")
    studio.flush()
    assert studio.texts()[1:] == ["予算について"]


@pytest.mark.parametrize("speed", [1, inf])
@pytest.mark.parametrize("pause", [0.3, 2.0])
@pytest.mark.parametrize(
    ("lang", "first", "second"),
    [
        ("ja", "あすは学校へ行き", "ません"),
        ("ja", "津波の心配は", "ありません"),
        ("ja", "男は財布を拾った", "と主張しました"),
        ("ja", "川の水があふれる", "おそれがあります"),
        ("ja", "ガスが漏れた", "形跡はありません"),
        ("ja", "会議は火曜日", "いえ水曜日です"),
        ("ja", "まだ確認されて", "いません"),
        ("en", "the minister will", "not go"),
        ("en", "you should stay home", "unless it is urgent"),
        ("en", "the water is safe", "the company claims"),
        ("en", "we leave on monday", "sorry on tuesday"),
    ],
)
def test_a_pause_never_parts_a_statement_from_what_qualifies_it(lang, first, second, pause, speed):
    studio = Studio(lang).play(spoken([first, pause, second], 7 if lang == "ja" else 3, lang), speed)
    assert studio.texts("verbatim") == [first + " " * (lang == "en") + second]


def test_untimed_words_wait_for_their_negation_too():
    studio = Studio("en")
    for piece in ("you should stay home", "unless it is urgent"):
        studio.say(piece)
        studio.wait(2)
    studio.wait(5)
    assert studio.texts("verbatim") == ["you should stay home unless it is urgent"]


def test_small_pieces_get_a_moment_for_the_rest_of_the_predicate():
    studio = Studio().play(spoken(["けが人", "は", "いま", "せん", "でした"], 7))
    assert studio.texts() == ["けが人はいませんでした"]


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_a_long_stretch_with_no_punctuation_is_split_in_time(lang):
    if lang == "ja":
        text = "".join(BULLETIN[lang] * 2).replace("、", "").replace("。", "")
        pieces, rate = [text[k : k + 4] for k in range(0, len(text), 4)], 5
    else:
        words = " ".join(BULLETIN[lang] * 2).lower().replace(".", "").split()
        pieces, rate = [" ".join(words[k : k + 2]) for k in range(0, len(words), 2)], 2.6
    studio = Studio(lang).play(spoken(pieces, rate, lang))
    joiner = " " * (lang == "en")
    assert joiner.join(studio.texts("verbatim")) == joiner.join(pieces)
    assert max(caption.now - caption.start for caption in studio.captions()) < 9
    if lang == "ja":
        assert sum(text.endswith(("ます", "です", "ました")) for text in studio.texts("verbatim")) == 8


def test_a_clause_goes_out_before_its_sentence_ends():
    studio = Studio()
    step = studio.say("けさから強い雨が降っていますが、", 0, 3)
    assert [event.at("standard").text for event in step.events] == ["けさから強い雨が降っていますが、"]


@pytest.mark.parametrize(
    ("lang", "pieces", "together"),
    [
        ("ja", ["許可がなければ", "お手数をおかけしますけれども", 1, "会場には", "入れません"], "ば*入れません"),
        ("ja", ["川に近づくのは", "何度もお伝えしていますが", 1, "大変", "危険です"], "近づく*危険"),
        ("en", ["the prize this year", "goes to the baker", 1, "i stand", "corrected the butcher"], "baker*butcher"),
    ],
)
def test_a_clause_that_would_mislead_alone_is_not_released(lang, pieces, together):
    studio = Studio(lang).play(spoken(pieces, 8 if lang == "ja" else 3.3, lang))
    assert any(fnmatch(text, f"*{together}*") for text in studio.texts("verbatim"))


@pytest.mark.parametrize(
    "text",
    [
        "the tank holds two hundred | and ten litres",
        "the lift will stop | every time it is full",
        "visitors are prohibited | from feeding the deer",
        "fines will be up | to ninety pounds",
    ],
)
def test_a_pause_is_no_safe_place_to_part_a_quantity_a_condition_or_a_ban(text):
    language, at = load_language("en"), text.split().index("|") - 1
    words = language.words(text.replace("| ", ""))
    assert language.breaks.gaps(words, [float(k == at) for k in range(len(words))])[at] <= Gap.RISKY


@pytest.mark.parametrize(("last", "captions"), [("embassy today.", 1), ("He agreed.", 2)])
def test_the_next_word_shows_whether_an_abbreviation_ended_the_sentence(last, captions):
    studio = Studio("en").play(spoken(["We spoke to Dr.", "Smith of the U.S.", last], 2, "en"))
    assert len(studio.texts()) == captions


def test_an_opening_adverbial_is_not_taken_for_a_sentence():
    pieces = ["after a debate that went", "late into the night", "the council closed", "the old market"]
    assert Studio("en", ratio=0.7).play(spoken(pieces, 3.3, "en")).texts("verbatim") == [" ".join(pieces)]


def test_unfinished_words_outwait_a_final_as_long_as_the_producers_others():
    pieces = [
        BULLETIN["ja"][0],
        "本日は",
        "海沿いの三つの町と山あいの二つの村でこれから開かれる説明会についてお伝えします。",
    ]
    assert Studio().play(spoken(pieces, 7)).texts("verbatim")[1:] == [pieces[1] + pieces[2]]


def test_a_full_stop_in_a_quotation_does_not_part_it_from_its_speaker():
    studio = Studio().play(spoken(["男は「私はやっていない。", 0.5, "人違いだ」と話しています。"], 7))
    assert studio.texts("verbatim") == ["男は「私はやっていない。人違いだ」と話しています。"]


def test_punctuation_that_comes_late_joins_its_words_or_is_dropped():
    studio = Studio("en")
    for piece in ("Four men", ", Titian and", "Turner", ".", ".", ", then more."):
        studio.say(piece)
    assert studio.texts("verbatim") == ["Four men, Titian and Turner.", "then more."]


def test_an_interjection_does_not_cut_the_speaker_off():
    studio = Studio("en")
    studio.say("we will", 0, 0.6, speaker="A")
    studio.say("Right.", 0.5, 0.8, speaker="B")
    studio.say("not go.", 1, 1.6, speaker="A")
    assert [(c.speaker, c.verbatim) for c in studio.captions()] == [("B", "Right."), ("A", "we will not go.")]


def test_a_speaker_changed_in_mid_word_does_not_cut_a_negation_off():
    studio = Studio()
    studio.say("私は行き", 0, 0.6, speaker="A")
    studio.say("ません", 0.6, 1, speaker="B")
    studio.wait(2)
    assert studio.texts() == ["私は行きません"]


def test_another_speakers_turn_releases_the_first_in_order():
    studio = Studio("en")
    studio.say("so that was the", 0, 1, speaker="A")
    studio.say("Let me stop you there for a moment.", 1, 3, speaker="B")
    assert [caption.speaker for caption in studio.captions()] == ["A", "B"]


def test_a_partial_shows_that_the_waiting_words_are_complete():
    studio = Studio("en")
    studio.say("thank you very much", 0, 1.5)
    studio.say("our next question comes from", 2, 3, final=False)
    assert (studio.texts("verbatim"), studio.drafts[-1]) == (["thank you very much"], "our next question comes from")


def test_partials_keep_unfinished_words_waiting():
    studio = Studio("en")
    studio.say("we will")
    for count in range(1, 5):
        studio.wait(2)
        studio.say(" ".join(["not", "go", "there", "today"][:count]), final=False)
    studio.say("not go there today.")
    assert studio.texts("verbatim") == ["we will not go there today."]


@pytest.mark.parametrize("text", ["あ" * 9999, "あいう1" * 3 + "".join(map(chr, range(0x4E00, 0x6000))), "、" * 9999])
def test_waiting_text_is_bounded(text):
    studio = Studio()
    for _ in range(2):
        studio.say(text)
    assert sum(len(voice.speech.text) for voice in studio.channel.snapshot().voices) <= 2000


_PIECES = st.sampled_from(
    [
        *"「」、。 ?\"'(…☕𠮷İ",
        "行き",
        "ません",
        "えー",
        "です",
        "雨が",
        "と",
        "we ",
        "not ",
        "U.S. ",
        "3.5",
        "um ",
        "x" * 45,
    ]
)
_TEXTS = st.lists(_PIECES, max_size=8).map("".join)


@hypothesis_settings(max_examples=120)
@given(
    st.sampled_from(["ja", "en"]),
    st.lists(
        st.tuples(
            _TEXTS, st.none() | st.floats(0, 30), st.sampled_from([None, "A", "B"]), st.booleans(), st.floats(0, 3)
        ),
        max_size=8,
    ),
)
def test_whatever_is_heard_is_captioned_once_and_time_never_goes_back(lang, script):
    studio = Studio(lang)
    for text, start, speaker, final, wait in script:
        words = [RecognisedWord(piece, start, start, 0.5) for piece in text[::2]]
        studio.say(text, start, None if start is None else start + wait, speaker=speaker, final=final, words=words)
        studio.wait(wait)
    studio.wait(100)

    def letters(texts):
        return sorted(c for c in "".join(texts) if c.isalnum() and c != "x")

    assert letters(studio.texts("verbatim")) == letters(
        text for text, _, _, final, _ in script if final
    ) or studio.dropped("loop")
    assert [event.seq for event in studio.sent] == list(range(1, len(studio.sent) + 1))
    times = [caption.now for caption in studio.captions()]
    assert times == sorted(times)
    assert all(caption.start <= caption.end <= caption.now for caption in studio.captions())
    for level in studio.channel.state().levels:
        edges = [edge for cue in studio.cues(level) for edge in (cue.start, cue.end)]
        assert edges == sorted(edges)
    assert (studio.channel.deadline, studio.channel.draft.text) == (None, "")
