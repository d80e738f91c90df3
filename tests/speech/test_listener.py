import re
from unittest.mock import Mock

import pytest

from tests.speech.sounds import TINY, bulletin, music, room_noise, silence, speech, write_wave
from tsuzume.errors import InputError
from tsuzume.speech.files import transcribe
from tsuzume.speech.listener import Listener
from tsuzume.speech.settings import BYTES_PER_SECOND
from tsuzume.speech.whisper import Guess
from tsuzume.speech.words import Word

pytestmark = pytest.mark.system


def listen(whisper, pcm, lang="en", seconds=0.5, terms=()):
    """Each utterance, after the time at which it was given."""
    listener, size = Listener(whisper, lang), int(seconds * BYTES_PER_SECOND)
    listener.bias(terms)
    return [
        ((start + size) / BYTES_PER_SECOND, utterance)
        for start in range(0, len(pcm), size)
        for utterance in listener.hear(pcm[start : start + size], flush=start + size >= len(pcm))
    ]


def letters(utterances):
    return re.sub(r"\W", "", "".join(each.text for each in utterances if each.final)).lower()


def heard(*arguments, **options):
    return letters(utterance for _, utterance in listen(*arguments, **options))


def test_words_are_drafted_and_settled_while_the_speaker_goes_on(whisper):
    events = listen(whisper, silence(2) + bulletin() + silence(2))
    ends = 2 + len(bulletin()) / BYTES_PER_SECOND
    assert letters(utterance for _, utterance in events).endswith("inthenorthofthecountrytomorrow")
    assert min(time for time, utterance in events if not utterance.final) <= 3
    assert min(time for time, utterance in events if utterance.final) < ends - 1
    words = [word for _, utterance in events if utterance.final for word in utterance.words]
    times = [time for word in words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert times[0] == pytest.approx(2, abs=0.3)
    assert times[-1] == pytest.approx(ends, abs=0.6)
    assert 0 < min(word.confidence for word in words) < max(word.confidence for word in words) <= 1


def test_silence_noise_and_music_give_nothing_but_spoken_thanks_appear(whisper):
    events = listen(whisper, silence(60) + room_noise(60) + music(60) + speech("ありがとうございました。", "ja"), "ja")
    assert min(time for time, _ in events) > 180
    assert letters(utterance for _, utterance in events) == "ありがとうございました"


def test_speech_after_three_minutes_of_music_is_heard_once(whisper):
    first, second = speech("次のニュースです。", "ja"), speech("明日の天気は晴れです。", "ja")
    assert heard(whisper, first + music(180) + second, "ja") == "次のニュースです明日の天気は晴れです"


@pytest.mark.parametrize("seconds", [1.5, 12])
def test_speech_with_no_pause_outlasts_the_window_and_nothing_is_lost_or_doubled(whisper, seconds):
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    pcm = speech(" and ".join(f"we will speak to the people on {day}" for day in days))
    assert len(pcm) > 14 * BYTES_PER_SECOND
    text = heard(whisper, pcm, seconds=seconds)
    assert text.count("people") == len(days)


@pytest.mark.parametrize(("pause", "remembered"), [(2, True), (11, False)])
def test_a_sentence_guides_the_next_unless_the_pause_is_long(whisper, monkeypatch, pause, remembered):
    prompts, guess = [], whisper.guess

    def noting(*arguments, prompt, **options):
        prompts.append(whisper.tokenizer("en").decode(prompt))
        return guess(*arguments, prompt=prompt, **options)

    monkeypatch.setattr(whisper, "guess", noting)
    assert heard(whisper, bulletin() + silence(pause) + bulletin(), seconds=12).count("country") == 2
    assert ("tomorrow" in prompts[-1]) == remembered


def test_a_recited_prompt_is_not_captioned_and_the_speech_is_heard_without_it(whisper, monkeypatch):
    guess = whisper.guess

    def reciting(audio, start, tokenizer, prompt, **options):
        if not prompt:
            return guess(audio, start, tokenizer, prompt=prompt, **options)
        words = [Word(tokenizer.decode([token]), (token,), start, start, 0.9) for token in prompt]
        return Guess(words, no_speech=0, overran=False)

    monkeypatch.setattr(whisper, "guess", reciting)
    text = heard(whisper, bulletin() + silence(2) + speech("We will speak to the people."), seconds=12)
    assert (text.count("country"), text.count("people")) == (1, 1)


def test_slow_passes_are_spaced_out_but_only_so_far(whisper, monkeypatch):
    def passes(cost):
        listener, pcm, size = Listener(whisper, "en"), bulletin(), BYTES_PER_SECOND // 10
        monkeypatch.setattr(whisper, "guess", guess := Mock(return_value=Guess([], no_speech=0, overran=False)))
        for start in range(0, len(pcm), size):
            before = guess.call_count
            listener.hear(pcm[start : start + size])
            listener.charge(cost * (guess.call_count - before))
        return guess.call_count

    assert passes(0) == passes(0.1) > passes(0.6) == passes(60) >= 3


def test_the_glossary_biases_the_spelling(whisper):
    pcm = speech("We will speak to Kathryn Smyth on Monday morning.")
    assert "kathrynsmyth" not in heard(whisper, pcm, seconds=10)
    assert "kathrynsmyth" in heard(whisper, pcm, seconds=10, terms=["Kathryn Smyth"])


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("明日の天気は晴れです。", "ja", "天気は晴れ"),
        ("We will speak to the people on Monday morning.", "en", "people"),
    ],
)
def test_a_file_is_transcribed_in_the_language_it_is_in(tmp_path, text, lang, expected):
    transcription = transcribe(write_wave(tmp_path / "talk.wav", music(13) + speech(text, lang)), settings=TINY)
    utterances = list(transcription.utterances)
    assert transcription.lang == lang
    assert expected in letters(utterances)
    assert all(utterance.final for utterance in utterances)
    assert utterances[0].start == pytest.approx(13, abs=0.5)


def test_a_file_in_another_language_is_refused_rather_than_mistranslated(tmp_path):
    path = write_wave(tmp_path / "talk.wav", speech("明日の天気は晴れです。午後から雨が降るでしょう。", "ja"))
    with pytest.raises(InputError, match="sounds like 'ja'"):
        transcribe(path, settings=TINY, languages=["en"])
