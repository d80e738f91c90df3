import pytest

from tsuzume.errors import InputError
from tsuzume.languages.en.lexicon import Lexicon
from tsuzume.languages.en.pack import English
from tsuzume.languages.en.syntax import RELATIONS
from tsuzume.languages.en.tagging import TAGS
from tsuzume.training.en.lexicon import write_lexicon
from tsuzume.training.en.trainer import TRAINER
from tsuzume.training.en.treebank import read_treebank

CONTRACTED = """\
# text = Ann's dog doesn't bark.
1-2 Ann's _ _ _ _ _ _ _ _
1 Ann Ann PROPN NNP _ 3 nmod:poss _ _
2 's 's PART POS _ 1 case _ _
3 dog dog NOUN NN _ 6 nsubj _ _
4-5 doesn't _ _ _ _ _ _ _ _
4 does do AUX VBZ _ 6 aux _ _
5 n't not PART RB _ 6 advmod _ _
6 bark bark VERB VB _ 0 root _ SpaceAfter=No
7 . . PUNCT . _ 6 punct _ _
"""


def treebank(folder, text):
    path = folder / "own.conllu"
    path.write_text(text.replace(" ", "\t"))
    return path


def test_tokens_are_regrouped_into_words(tmp_path):
    (parsed,) = read_treebank(treebank(tmp_path, CONTRACTED))
    assert parsed.text == "Ann's dog doesn't bark."
    assert [TAGS[tag][1] for tag in parsed.tags] == ["NNP+POS", "NN", "VBZ", "VB"]
    assert parsed.heads == [1, 3, 3, 4]
    assert [RELATIONS[relation] for relation in parsed.relations] == ["nmod:poss", "nsubj", "aux", "root"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 dog\n", "line 1: expected ten"),
        ("1 dog dog NOUN NN _ 4 root _ _\n", "outside"),
        ("\n", "no parsed sentence"),
    ],
)
def test_a_faulty_treebank_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        TRAINER.train_syntax([treebank(tmp_path, text)], tmp_path)


def test_a_small_treebank_trains_a_parser(tmp_path):
    sentences = [
        f"1 The the DET _ _ 2 det _ _\n2 {subject} _ NOUN _ _ 3 nsubj _ _\n3 {verb} _ VERB _ _ 0 root _ _\n"
        f"4 {thing} _ NOUN _ _ 3 obj _ _\n"
        for subject in ("dog", "cat", "farmer", "nurse")
        for verb in ("likes", "sells", "finds")
        for thing in ("bread", "water", "milk")
    ]
    TRAINER.train_syntax([treebank(tmp_path, "\n".join(sentences))], tmp_path)
    own = English(tmp_path)
    assert own.model("grammar.npz").is_relative_to(tmp_path)
    tree = own.parse(own.words("The teacher buys rice"))
    assert tree.heads == [1, 2, 4, 2]
    assert tree.relations[:4] == ["det", "nsubj", "root", "obj"]


def test_the_lexicon_learns_terms_names_and_habits_from_text(tmp_path):
    filler = [" ".join(f"w{chr(97 + n % 26)}{chr(97 + (n * k) % 23)}" for k in range(9)) for n in range(40)] * 12
    sentences = ["A sea lion can rely on fish.", "We met the Bank of Atlantis staff."] * 4
    write_lexicon([(sentence, False) for sentence in filler + sentences], [], tmp_path / "lexicon.npz")
    lexicon = Lexicon(tmp_path / "lexicon.npz")
    assert lexicon.paired("sea", "lion")
    assert not lexicon.paired("lion", "sea")
    assert lexicon.linked("bank", "of", "atlantis")
    assert lexicon.habits("rely").preposition == "on"
    assert lexicon.habits("fish").closes > lexicon.habits("rely").closes
