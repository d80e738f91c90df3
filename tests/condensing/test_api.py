import json
import math
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsuzume
from tsuzume.condensing.condenser import Models, load_condenser
from tsuzume.condensing.explain import explain
from tsuzume.evaluation.references import align, units

NEWS = "えー、気象庁によりますと、あす東京でとても強い雨が降るおそれがあります。"
ARTICLE = [
    "市はきのう、駅前に新しい図書館を建設すると発表しました。",
    "図書館は地上五階建てで、およそ三十万冊の本を収める予定です。",
    "ところで、きょうは朝からとてもよい天気でした。",
    "市は来年の春に図書館の建設を始めたいとしています。",
    "近くの商店街からは、にぎわいが戻るのではないかと期待する声も出ています。",
]
PROBES = [
    json.loads(line) for line in (Path(__file__).parents[1] / "data/probes.jsonl").read_text("utf-8").splitlines()
]
PIECES = [
    *'、。「」（）ではがをの雨3.5%-円𠮷☕" \n\x00\ud800',
    *("えー", "あの", "東京", "降る", "ない", "ません", "いや", "失礼しました", "ですが", "ｶﾌｪ", "New", "not", "um"),
]


def test_a_caption_fits_its_ratio_and_reports_its_words():
    result = tsuzume.condense(NEWS, lang="ja", ratio=0.6)
    assert result.text == "あす東京で強い雨が降るおそれがあります。"
    assert (result.verbatim, result.confidence, result.over_budget) == (NEWS, 1.0, False)
    assert "".join(word.text for word in result.words if word.kept) == result.text.rstrip("。")
    assert all(NEWS[word.start : word.end] == word.text for word in result.words)


def test_while_speech_fits_only_hesitations_go():
    assert tsuzume.condense(NEWS, ratio=1).text == NEWS.removeprefix("えー、")


def test_where_nothing_faithful_fits_it_runs_over_and_says_so():
    result = tsuzume.condense("津波の心配はありません。", ratio=0.1)
    assert (result.text, result.over_budget) == ("津波の心配はありません。", True)


@pytest.mark.parametrize("lang", ["ja", "en"])
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=25), ratio=st.floats(0.05, 1))
def test_any_text_is_only_deleted_from(lang, pieces, ratio):
    text = ("" if lang == "ja" else " ").join(pieces)
    result = tsuzume.condense(text, lang, ratio)
    align(units(text, "ja"), units(result.text, "ja"))
    assert result.over_budget or result.length <= ratio * load_condenser(lang).language.length(text) + 1e-6


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_meaning_survives_on_unseen_probes(lang):
    def has(caption, part):
        return (
            part in caption
            if lang == "ja"
            else f" {' '.join(units(part, lang))} " in f" {' '.join(units(caption, lang))} "
        )

    def broken(probe, caption):
        lost = any(has(caption, rule["if"]) and not has(caption, rule["then"]) for rule in probe["rules"])
        return lost or any(has(caption, filler) for filler in probe["drop"])

    captions = [(p, tsuzume.condense(p["text"], lang, r).text) for p in PROBES if p["lang"] == lang for r in (0.5, 0.7)]
    faults = [caption for probe, caption in captions if broken(probe, caption)]
    assert len(faults) <= 0.02 * len(captions), faults


def confident_except(text, doubtful, ratio):
    condenser = load_condenser("ja")
    words = condenser.language.words(text)
    return condenser.prepare(text, words, [0.1 if word.text == doubtful else 0.9 for word in words]).at_ratio(ratio)


def test_a_doubtful_word_goes_with_its_phrase():
    text = "市長は午後に体育館で住民に説明しました。"
    for doubtful, other in (("午後", "体育館で"), ("体育館", "午後に")):
        caption = confident_except(text, doubtful, 0.85)
        assert doubtful not in caption.text and other in caption.text
        assert caption.confidence == pytest.approx(0.9)


def test_doubt_never_removes_a_negation_but_lowers_the_captions_confidence():
    caption = confident_except("電車はきょうは動きません。", "ん", 0.5)
    assert caption.text.endswith("動きません。")
    assert 0.1 < caption.confidence < 0.8


def test_a_protected_term_stays():
    start = NEWS.index("気象庁")
    assert "気象庁" in load_condenser("ja").prepare(NEWS, protected=[(start, start + 3)]).at_ratio(0.5).text


def test_the_papers_formula_is_selectable():
    assert load_condenser("ja", Models("paper")).scorer.keep is None
    assert tsuzume.condense(NEWS, ratio=0.6, models=Models("paper")).text.endswith("おそれがあります。")


def test_any_arpa_file_can_be_the_language_model(tmp_path):
    path = tmp_path / "own.arpa"
    grams = "\\1-grams:\n-1\t<unk>\n-9\t<s>\t-1\n-1\t</s>\n-2\t雨\t-1\n\n\\2-grams:\n-0.5\t<s> 雨\n"
    path.write_text(f"\\data\\\nngram 1=4\nngram 2=1\n\n{grams}\n\\end\\\n", "utf-8")
    [sentence] = load_condenser("ja", Models(language_model=path)).prepare("雨").sentences
    assert sentence.terms.lattice.likelihood[0] == pytest.approx(-0.5 * math.log(10))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"ratio": 0}, "ratio"),
        ({"ratio": math.nan}, "ratio"),
        ({"lang": "xx"}, "unknown language 'xx'"),
        ({"models": Models(language_model=Path("missing.arpa"))}, "missing.arpa"),
        ({"models": Models(folder=Path("missing"))}, "does not exist"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(tsuzume.InputError, match=cause):
        tsuzume.condense(NEWS, **arguments)


def test_a_text_beyond_the_tokenisers_limit_is_condensed():
    text = "".join(f"第{number}地区では大きな被害はありませんでしたが" for number in range(1200))
    result = tsuzume.condense(text, ratio=0.9)
    assert len(text.encode()) > 49_149
    assert result.text.count("被害") == result.text.count("ありません") > 900


def test_decomposed_text_is_condensed_as_composed_text_is():
    assert tsuzume.condense(normalize("NFD", NEWS)) == tsuzume.condense(NEWS)


def test_an_abstract_shortens_some_sentences_and_drops_what_is_off_its_topic():
    summary = tsuzume.summarize(ARTICLE, ratio=0.4)
    assert summary.length <= 0.4 * len("".join(ARTICLE)) and not summary.over_budget
    assert "図書館を建設" in summary.sentences[0].text
    assert any(0 < len(own.text) < len(own.verbatim) for own in summary.sentences)
    assert summary.sentences[2].text == ""
    assert summary.text == "".join(sentence.text for sentence in summary.sentences)


def test_an_abstract_is_never_empty_unless_the_article_is():
    assert tsuzume.summarize(ARTICLE[:1], ratio=0.05).over_budget
    assert tsuzume.summarize([]).text == tsuzume.summarize(["", "。"]).text == ""


def test_keywords_are_whole_compounds_and_favour_what_recurs():
    assert tsuzume.keywords(ARTICLE, count=1) == ["図書館"]
    assert "Northern Ireland" in tsuzume.keywords("Airports in Northern Ireland are closed.", "en")


def test_the_explanation_gives_scores_and_reasons():
    candidates = load_condenser("ja").prepare(NEWS)
    header, *lines = explain(candidates, candidates.at_ratio(0.6)).splitlines()
    rows = {line.split()[0]: line for line in lines}
    assert header.split() == ["word", "L", "I", "C", "Tr", "keep", "join", "why"]
    assert "dropped" in rows["えー"] and "hesitation" in rows["えー"]
    assert "kept" in rows["おそれ"] and "needs it" in rows["おそれ"]
    assert float(rows["東京"].split()[2]) < 0 < float(rows["東京"].split()[3])
