"""Validation of messages from outside."""

import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.inputs.test_dialects import CONVERSATIONS, kit, window
from tsuzume.decoding import DecodeError, Decoder, dialect_names
from tsuzume.messages import Flush, Utterance


@pytest.mark.parametrize(
    ("frame", "code", "named"),
    [
        ('{"text": "a", "start": NaN}', "invalid_message", "`start`"),
        ('{"text": "a", "end": 1e999}', "invalid_message", "`end`"),
        ('{"text": "a", "start": 5, "end": 2}', "invalid_message", "`end`"),
        ('{"text": "a", "start": -3}', "invalid_message", "`start`"),
        ('{"text": "a", "words": [{"word": "a", "start": 5, "end": 2}]}', "invalid_message", "`words[0].end`"),
        ('{"text": "a", "words": [{"word": 1}]}', "invalid_message", "`words[0].word`"),
        ('{"text": "a\\ud83d"}', "invalid_message", "`text`"),
        ('{"text": "a", "id": "\\udc00"}', "invalid_message", "`id`"),
        ('{"text": "a", "id": 99999999999999999999}', "invalid_message", "`id`"),
        ('{"text": "a", "confidence": 90}', "invalid_message", "`confidence`"),
        ('{"text": "a", "ratio": 0}', "invalid_message", "`ratio`"),
        ('{"text": "a", "final": "no"}', "invalid_message", "`final`"),
        ('{"text": 7}', "invalid_message", "`text`"),
        ("{}", "invalid_message", "`text`"),
        ("[]", "invalid_message", "object"),
        (b"\xff", "invalid_message", "UTF-8"),
        ("hello", "invalid_json", "JSON"),
        ('{"text": "a"', "invalid_json", "cut short"),
        ('{"type": "shout", "text": "a"}', "unknown_type", "`type`"),
        ('{"text": "a", "x": ' + "[" * 40 + "]" * 40 + "}", "too_deep", "32"),
        ('{"x": "' + "]," * 9000 + '", "y": ' + "[" * 9000, "too_deep", "nested"),
        (json.dumps({"text": "a" * 10_001}), "too_large", "`text`"),
        (json.dumps({"text": "a", "words": [{"word": "a"}] * 5001}), "too_large", "`words`"),
        (" " * (1 << 21), "too_large", "bytes"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_message_is_refused_by_name_and_the_stream_goes_on(frame, code, named):
    decoder = Decoder()
    with pytest.raises(DecodeError) as refusal:
        decoder.decode(frame)
    assert (refusal.value.code, named in str(refusal.value)) == (code, True), refusal.value
    assert decoder.decode('{"type": "flush"}') == [Flush()]


def test_null_is_absent_and_unknown_fields_are_ignored():
    nulls = dict.fromkeys(("type", *Utterance.__struct_fields__))
    frame = json.dumps({**nulls, "text": "[" * 50, "loudness": float("-inf")})
    assert Decoder().decode(frame) == [Utterance("[" * 50)]


def test_a_recognisers_rounding_is_forgiven():
    words = [{"word": "a", "start": -0.001, "end": 1, "confidence": 1.0000001}, {"word": "b", "start": 0.5, "end": 0.5}]
    (heard,) = Decoder().decode(json.dumps({"text": "\x1b[32ma\xa0b\x1b[0m\0", "speaker": 0, "words": words}))
    assert (heard.text, heard.speaker, heard.start, heard.end, heard.words[0].confidence) == ("a b", "0", 0, 0.5, 1)


def test_accents_and_voicing_marks_are_composed_as_masks_and_dictionaries_spell_them():
    text = "ハ\u3099カ cafe\u0301 \ufa19"
    (heard,) = Decoder().decode(json.dumps({"text": text, "id": text, "words": [{"word": text, "start": 0, "end": 1}]}))
    assert (heard.text, heard.words[0].word, heard.id) == ("バカ café \ufa19", heard.text, text)


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(DecodeError, match=r"deepgram.*vosk") as refusal:
        Decoder("nope")
    assert refusal.value.code == "unknown_format"


def assert_sound(name, frame):
    try:
        events = Decoder(name).decode(frame)
    except DecodeError as error:
        assert error.code != "plugin_error", error
        assert str(error).encode()
        return
    for event in events:
        if isinstance(event, Utterance):
            assert msgspec.json.decode(msgspec.json.encode(event), type=Utterance) == event
            assert all(t.start <= t.end for t in (event, *event.words) if None not in (t.start, t.end))


texts = st.text(st.characters() | st.sampled_from("\ud800\0。. "), max_size=6)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
NATIVE = {"text": "a", "id": 1, "start": 1, "end": 2, "speaker": "A", "ratio": 1, "words": [{"word": "a", "end": 2}]}
SEEDS = [*CONVERSATIONS, *[("tsuzume", NATIVE)] * 4, ("whisperlive", window("a")), ("whisperlivekit", kit((0, "a")))]


def damage(value, data):
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    if not keys:
        return data.draw(values)
    key, copy = data.draw(st.sampled_from(keys)), value.copy()
    copy[key] = damage(value[key], data) if data.draw(st.integers(0, 9)) < 9 else data.draw(values)
    return copy


@settings(max_examples=600)
@given(st.sampled_from(SEEDS), st.data())
def test_a_damaged_message_is_refused_or_sound(seed, data):
    assert_sound(seed[0], json.dumps(damage(seed[1], data)))


@settings(max_examples=300)
@given(st.sampled_from(dialect_names()), st.binary(max_size=20) | texts | st.text('{}[]":,0.-> \nA', max_size=30))
def test_any_frame_is_refused_or_sound(name, frame):
    assert_sound(name, frame)


@pytest.mark.parametrize("dialect", dialect_names())
def test_flush_is_understood_in_every_dialect(dialect):
    assert Decoder(dialect).decode('{"type": "flush"}\n') == [Flush()]
