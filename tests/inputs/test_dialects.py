"""Each recogniser's messages, as frames and as saved files."""

import json
from math import exp

import pytest

from tsuzume.decoding import DecodeError, Decoder
from tsuzume.messages import Flush
from tsuzume.reading import read_transcript


def frames(name, *messages):
    decoder = Decoder(name)
    return [event for m in messages for event in decoder.decode(m if isinstance(m, str) else json.dumps(m))]


def said(events):
    """Finals as text, partials with a tilde, and flushes as a bar."""
    return ["|" if isinstance(e, Flush) else e.text if e.final else f"~{e.text}" for e in events]


# "No." from one speaker, then "Go on." from another.
WORDS = [("No.", 1.0, 1.5, 1), ("Go", 2.0, 2.25, 2), ("on.", 2.25, 3.0, 2)]
TEXT = "No. Go on."
TURNS = [("No.", WORDS[:1]), ("Go on.", WORDS[1:])]
DEEPGRAM = {
    "transcript": TEXT,
    "words": [
        {"word": w.lower().strip("."), "punctuated_word": w, "start": s, "end": e, "confidence": 0.5, "speaker": p}
        for w, s, e, p in WORDS
    ],
}
SPEECHMATICS = [
    {
        "type": "word",
        "start_time": s,
        "end_time": e,
        "alternatives": [{"content": w, "confidence": 0.5, "speaker": f"S{p}"}],
    }
    for w, s, e, p in WORDS
]
ASSEMBLY = [{"text": w, "start": s * 1000, "end": e * 1000, "confidence": 0.5, "speaker": p} for w, s, e, p in WORDS]
AMIVOICE = [
    {"written": w, "starttime": s * 1000, "endtime": e * 1000, "confidence": 0.5, "label": f"speaker{p}"}
    for w, s, e, p in WORDS
]
AWS_LIVE = [{"Content": w, "StartTime": s, "EndTime": e, "Confidence": 0.5, "Speaker": p} for w, s, e, p in WORDS]
AWS_BATCH = [
    {
        "start_time": str(s),
        "end_time": str(e),
        "speaker_label": f"spk_{p}",
        "alternatives": [{"content": w, "confidence": "0.5"}],
    }
    for w, s, e, p in WORDS
]
GOOGLE = [
    {"word": w, "startTime": f"{s}s", "endTime": f"{e}s", "confidence": 0.5, "speakerTag": p} for w, s, e, p in WORDS
]
GOOGLE_V2 = [
    {"word": w, "start_offset": f"{s}s", "end_offset": f"{e}s", "confidence": 0.5, "speaker_label": str(p)}
    for w, s, e, p in WORDS
]
WHISPERX = [{"word": w, "start": s, "end": e, "score": 0.5, "speaker": f"SPEAKER_{p}"} for w, s, e, p in WORDS]
AZURE = [
    {
        "speaker": words[0][3],
        "nBest": [
            {
                "display": text,
                "words": [
                    {"word": w, "offsetInTicks": s * 1e7, "durationInTicks": (e - s) * 1e7, "confidence": 0.5}
                    for w, s, e, _ in words
                ],
            }
        ],
    }
    for text, words in TURNS
]
CONVERSATIONS = [
    ("deepgram", {"type": "Results", "is_final": True, "channel": {"alternatives": [DEEPGRAM]}}),
    ("deepgram", {"results": {"channels": [{"alternatives": [DEEPGRAM]}]}}),
    ("speechmatics", {"message": "AddTranscript", "results": SPEECHMATICS}),
    ("speechmatics", {"format": "2.9", "results": SPEECHMATICS}),
    ("assemblyai", {"audio_duration": 3, "text": TEXT, "words": ASSEMBLY}),
    ("amivoice", {"segments": [{"results": [{"text": TEXT, "tokens": AMIVOICE}]}], "text": TEXT, "code": ""}),
    (
        "aws",
        {"Transcript": {"Results": [{"ResultId": "r", "Alternatives": [{"Transcript": TEXT, "Items": AWS_LIVE}]}]}},
    ),
    ("aws", {"results": {"transcripts": [{"transcript": TEXT}], "items": AWS_BATCH}}),
    (
        "google",
        {
            "response": {
                "results": [
                    {"alternatives": [{"transcript": TEXT, "words": GOOGLE}]},
                    {"alternatives": [{"words": GOOGLE}]},
                ]
            }
        },
    ),
    ("google", {"results": [{"is_final": True, "alternatives": [{"transcript": TEXT, "words": GOOGLE_V2}]}]}),
    ("whisper", {"segments": [{"text": f" {TEXT}", "words": WHISPERX}]}),
    ("azure", {"recognizedPhrases": AZURE}),
]


@pytest.mark.parametrize(("name", "message"), CONVERSATIONS)
@pytest.mark.parametrize("indent", [None, 2])
def test_times_confidences_and_speakers_survive_as_frame_and_as_file(name, message, indent, tmp_path):
    first, second = live = frames(name, message)
    assert [(u.text, u.start, u.end) for u in live] == [("No.", 1, 1.5), ("Go on.", 2, 3)]
    assert (first.speaker[-1], second.speaker[-1]) == ("1", "2")
    assert [(w.word, w.start, w.end, w.confidence) for u in live for w in u.words] == [(*w[:3], 0.5) for w in WORDS]
    path = tmp_path / "unnamed"
    path.write_text(json.dumps(message, indent=indent))
    transcript = read_transcript(path)
    assert (transcript.format, transcript.lang, list(transcript.utterances())) == (name, "en", live)


def test_openai_words_are_shared_among_the_segments():
    segments = [{"text": text, "start": w[0][1], "end": w[-1][2], "avg_logprob": -0.5} for text, w in TURNS]
    heard = frames(
        "whisper", {"segments": segments, "words": [{"word": w, "start": s, "end": e} for w, s, e, _ in WORDS]}
    )
    assert [(len(u.words), u.confidence) for u in heard] == [(1, exp(-0.5)), (2, exp(-0.5))]


def test_whisperx_words_that_were_not_aligned_keep_their_text():
    nan = float("nan")
    (heard,) = frames(
        "whisper",
        {"text": "In 2020", "words": [{"word": "In"}, {"word": "2020", "start": nan, "end": nan, "score": nan}]},
    )
    assert [(w.word, w.start, w.confidence) for w in heard.words] == [("In", None, None), ("2020", None, None)]


def window(*texts, open_last=False):
    segments = [{"start": f"{n}.000", "end": f"{n + 1}.000", "text": t, "completed": True} for n, t in enumerate(texts)]
    segments[-1]["completed"] = not open_last
    return {"uid": "u", "segments": segments}


def test_whisperlive_windows_say_each_segment_once_even_with_the_same_text(tmp_path):
    updates = [
        {"uid": "u", "message": "SERVER_READY"},
        window("はい"),
        window("はい", "はい"),
        window("はい", "はい", "です", open_last=True),
    ]
    assert said(frames("whisperlive", *updates)) == ["はい", "はい", "~です"]
    (tmp_path / "log").write_text("\n".join(map(json.dumps, updates)))
    assert said(read_transcript(tmp_path / "log").events) == ["はい", "はい", "です"]


def kit(*lines, draft=""):
    rows = [{"speaker": 1, "text": text, "start": f"0:00:{s:02}", "end": f"0:00:{s + 2:02}.50"} for s, text in lines]
    return {"lines": rows, "buffer_transcription": draft}


@pytest.mark.parametrize(
    ("updates", "expected"),
    [
        ([kit((0, "We will"), draft="not"), kit((0, "We will not go"))], ["We will", "~not", "not go", "~"]),
        ([kit((0, "We go")), kit((0, "We go."))], ["We go", "|"]),
        ([kit((0, "Yes.")), kit((0, "Yes."), (3, None), (5, "Yes."))], ["Yes.", "Yes."]),
        ([kit((0, "One two"), (3, "three")), kit((0, "One two three, four"))], ["One two", "three", "four"]),
        ([kit((0, "One two three")), kit((0, "One"), (1, "two three four"))], ["One two three", "four"]),
        ([kit((0, "I red the book")), kit((0, "I read the book today"))], ["I red the book", "today"]),
        ([kit((0, "We can")), kit((0, "We can't go"))], ["We can", "can't go"]),
        ([kit((0, "今日は")), kit((0, "今日は雨です"))], ["今日は", "雨です"]),
        ([kit((0, "Old")), kit((9, "Old"))], ["Old", "Old"]),
        ([kit((0, "a b")), {"type": "diff", "n_lines": 1, "new_lines": kit((0, "a b c"))["lines"]}], ["a b", "c"]),
        ([kit(draft="last words"), {"type": "ready_to_stop"}], ["~last words", "last words", "|"]),
    ],
)
def test_whisperlivekit_passes_on_only_new_words(updates, expected):
    assert said(frames("whisperlivekit", *updates)) == expected


def turn(order, text, end=True, formatted=False):
    return {"type": "Turn", "turn_order": order, "transcript": text, "end_of_turn": end, "turn_is_formatted": formatted}


def google(text, **result):
    return {"alternatives": [{"transcript": text}], **result}


STOP = {"type": "punctuation", "attaches_to": "previous", "is_eos": True, "alternatives": [{"content": "."}]}


@pytest.mark.parametrize(
    ("name", "messages", "expected"),
    [
        (
            "vosk",
            [{"partial": "今日 は"}, {"text": "今日 は New York の 話 です"}],
            ["~今日は", "今日はNew Yorkの話です"],
        ),
        ("vosk", [{"alternatives": [{"text": " a [unk] b", "confidence": 265.5}]}], ["a b"]),
        (
            "deepgram",
            [
                {"type": "SpeechStarted", "channel": [0, 1]},
                {"is_final": False, "channel": {"alternatives": [{"transcript": "we"}]}},
                {"is_final": True, "speech_final": True, "channel": {"alternatives": [{"transcript": "we go"}]}},
                {"type": "UtteranceEnd", "channel": [0, 1]},
            ],
            ["~we", "we go", "|", "|"],
        ),
        (
            "deepgram",
            [{"type": "TurnInfo", "event": e, "transcript": "hi"} for e in ("Update", "EndOfTurn")],
            ["~hi", "hi", "|"],
        ),
        (
            "aws",
            [
                {"Transcript": {"Results": r}}
                for r in ([], [{"IsPartial": True, "Alternatives": [{"Transcript": "a"}]}])
            ],
            ["~a"],
        ),
        (
            "google",
            [{"results": [google("a", isFinal=True), google(" b", stability=0.9), google(" c")]}],
            ["a", "~b c"],
        ),
        (
            "azure",
            [
                {"Text": "a", "Offset": 0},
                {"RecognitionStatus": 0, "DisplayText": "A."},
                {"RecognitionStatus": "NoMatch"},
            ],
            ["~a", "A.", "~", "|"],
        ),
        (
            "speechmatics",
            [
                {"message": "AddPartialTranscript", "results": SPEECHMATICS[1:2]},
                {"message": "AddTranscript", "results": [STOP, SPEECHMATICS[1], STOP]},
            ],
            ["~Go", "|", "Go.", "|"],
        ),
        (
            "assemblyai",
            [
                turn(0, "a", end=False),
                turn(0, "a"),
                turn(0, "A.", formatted=True),
                turn(1, "b"),
                turn(1, "B.", formatted=True),
            ],
            ["~a", "a", "|", "~b", "B.", "|"],
        ),
        (
            "assemblyai",
            [{"message_type": f"{kind}Transcript", "text": "a"} for kind in ("Partial", "Final")],
            ["~a", "a"],
        ),
        (
            "amivoice",
            ["s", "S 200", "C", 'U {"text":"金利は..."}', 'A {"text":"%えー%金利は3%から5%です","code":""}', "E 900"],
            ["~金利は", "えー金利は3%から5%です"],
        ),
        ("text", ["one\r\n\ntwo", '{"text": "three"}'], ["one", "two", '{"text": "three"}']),
        ("srt", ["1\n00:00:01,000 --> 00:00:02,000\nHello\n"], ["Hello"]),
        ("ctm", ["r 1 0.5 0.2 good 0.9\nr 1 0.7 0.2 <eps>\nr 1 0.9 0.2 day"], ["good day"]),
    ],
)
def test_partials_finals_and_pauses(name, messages, expected):
    assert said(frames(name, *messages)) == expected


def test_google_does_not_repeat_the_words_of_earlier_finals():
    responses = [
        {"results": [{"isFinal": True, "alternatives": [{"transcript": t, "words": w}]}]}
        for t, w in (("No.", GOOGLE[:1]), ("Go on.", GOOGLE))
    ]
    assert [(u.text, u.start, len(u.words)) for u in frames("google", *responses)] == [("No.", 1, 1), ("Go on.", 2, 2)]


def test_audio_channels_are_put_in_order_and_a_doubled_one_is_said_once():
    def channel(*words):
        return {
            "alternatives": [
                {
                    "transcript": " ".join(w for w, _ in words),
                    "words": [{"word": w, "start": s, "end": s + 1} for w, s in words],
                }
            ]
        }

    heard = frames(
        "deepgram", {"results": {"channels": [channel(("fine", 5)), channel(("how", 1)), channel(("how", 1))]}}
    )
    assert [(u.text, u.speaker) for u in heard] == [("how", "channel 1"), ("fine", "channel 0")]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("speechmatics", {"message": "Error", "reason": "no credit"}),
        ("assemblyai", {"status": "error", "error": "no credit"}),
        ("deepgram", {"err_msg": "no credit"}),
        ("google", {"error": {"message": "no credit"}}),
        ("amivoice", "s no credit"),
        ("whisperlive", {"status": "ERROR", "message": "no credit"}),
    ],
)
def test_a_recognisers_own_error_is_passed_on(name, message):
    with pytest.raises(DecodeError, match="no credit") as refusal:
        frames(name, message)
    assert refusal.value.code == "recogniser_error"


@pytest.mark.parametrize(
    "name", sorted({name for name, _ in CONVERSATIONS} | {"vosk", "whisperlive", "whisperlivekit"})
)
def test_another_recognisers_message_is_refused_rather_than_dropped(name):
    with pytest.raises(DecodeError, match="not a message from"):
        frames(name, {"utterance": "hello"})
