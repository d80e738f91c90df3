from hypothesis import given
from hypothesis import strategies as st

from tsuzume.speech.words import Word, count_settled, loop_start, unsaid_start, utterance


def spoken(*texts, seconds=0.3, probability=0.99, start=0.0):
    words = []
    for text in texts:
        end = start + seconds * any(map(str.isalnum, text))
        words.append(Word(text, (0,), start, end, probability))
        start = end
    return words


def test_a_doubtful_word_waits_longer_and_holds_back_those_after_it():
    words = [*spoken(" in"), *spoken(" Holborn", probability=0.2, start=0.3), *spoken(" today", start=0.6)]
    assert count_settled(words, now=1.3, paused=False) == 1
    assert count_settled(words, now=2.5, paused=False) == 3
    assert count_settled(words, now=1.3, paused=True) == 3


def test_a_sure_word_waits_while_what_follows_may_be_the_rest_of_it():
    half = spoken(" galvan")
    assert count_settled([*half, *spoken(" almond", probability=0.1, start=0.3)], now=0.6, paused=False) == 0
    assert count_settled([*half, *spoken(" almond", probability=0.8, start=0.3)], now=0.6, paused=False) == 1


def test_a_full_stop_at_the_edge_of_the_sound_is_not_believed():
    assert count_settled(spoken(" I", " can", "."), now=9, paused=True) == 2
    assert count_settled(spoken(" I", " can", ".", " Then"), now=9, paused=False) == 4


@given(st.lists(st.floats(0, 1), max_size=12), st.floats(0, 6), st.floats(0, 3))
def test_more_sound_never_unsettles_a_word_and_none_waits_for_ever(probabilities, now, more):
    words = [Word("あ", (0,), i * 0.2, (i + 1) * 0.2, p) for i, p in enumerate(probabilities)]
    assert count_settled(words, now, False) <= count_settled(words, now + more, False)
    assert count_settled(words, len(words) * 0.2 + 2, False) == len(words)


def test_a_repetition_that_never_ends_is_cut_after_its_first_copy():
    words = spoken(" so", *[" thank", " you"] * 5, " thank")
    assert loop_start(words, overran=True) == 3


def test_a_repetition_too_fast_to_say_is_cut_however_it_is_tokenised():
    words = [
        *spoken("ありがとうございました", "。", seconds=1.2),
        *spoken("あり", "がとう", "ございました", seconds=0.02),
    ]
    assert loop_start(words, overran=False) == 1


def test_a_phrase_that_takes_no_time_was_not_said_even_among_words_that_were():
    phrase = (" we", " will", " speak", ",", " to", " the", " people")
    assert unsaid_start([*spoken(" and"), *spoken(*phrase, seconds=0.02), *spoken(*phrase)]) == 1
    assert unsaid_start(spoken("明日", "の", "天気", "は", "晴れ", seconds=0.02)) == 0
    assert unsaid_start(spoken(*phrase, seconds=0.12)) is None


def test_a_few_squeezed_words_are_kept():
    assert unsaid_start([*spoken(" we", " will", " go", seconds=0), *spoken(" to", " the", " people", " now")]) is None
    assert unsaid_start(spoken("ありがとうございました", seconds=0.02)) is None


def test_people_may_repeat_themselves():
    assert loop_start(spoken(*[" never", ","] * 4, " again"), overran=False) is None
    assert loop_start(spoken(" 1,000,000,000,000", seconds=0.6), overran=False) is None


def test_a_settled_repetition_does_not_block_later_words():
    words = spoken(*[" never"] * 3, seconds=0.05) + spoken(" again", start=1)
    assert loop_start(words, overran=False, new=3) is None


def test_an_utterance_has_a_time_and_a_confidence_for_each_word():
    made = utterance(spoken(",", " four", " men", ".", probability=0.5), final=True)
    assert (made.text, made.start, made.end) == (", four men.", 0, 0.6)
    assert [(word.word, word.confidence) for word in made.words] == [("four", 0.5), ("men.", 0.5)]
