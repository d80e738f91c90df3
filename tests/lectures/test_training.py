import random

import numpy as np

from tests.lectures.talks import sentences
from tsuzume.evaluation.key_sentences import system_agreement
from tsuzume.evaluation.labelled_talks import LabelledTalk
from tsuzume.languages.pack import load_language
from tsuzume.lectures.indexer import KEY_SENTENCES, Indexer
from tsuzume.lectures.talks import Spoken, Talk
from tsuzume.lectures.terms import Vocabulary
from tsuzume.training.lectures import TARGETS, count_vocabulary, examples
from tsuzume.training.sentence_scorer import train_scorer


def talk_whose_decisions_are_key(number):
    choose = random.Random(number)
    keys = [choose.random() < 0.25 for _ in range(60)]
    spoken = [Spoken(("We decided: " if key else "We chatted: ") + choose.choice(sentences("en"))) for key in keys]
    return LabelledTalk(str(number), None, Talk(spoken), np.array([keys]), None)


def test_a_saved_scorer_has_learned_what_marks_a_key_sentence(tmp_path):
    unseen, *talks = map(talk_whose_decisions_are_key, range(41))
    train_scorer(examples(Indexer(load_language("en")), talks, TARGETS[KEY_SENTENCES])).save(
        tmp_path / "en", KEY_SENTENCES
    )
    trained = Indexer(load_language("en", tmp_path))
    reading = trained.read(unseen.talk)
    assert system_agreement([(unseen.keys, trained.key_scorer(reading.features, reading.wording))]).kappa > 0.8


def test_the_vocabulary_knows_nouns_lemmas_and_compounds(tmp_path):
    count_vocabulary(load_language("en"), sentences("en") * 25).save(tmp_path / "words.npz")
    vocabulary = Vocabulary.load(tmp_path / "words.npz")
    assert vocabulary.frequencies["magma chamber"] == vocabulary.documents == 3
    assert vocabulary.lemmas["flowers"] == "flower"
    assert {"the", "volcano"} & vocabulary.not_nouns == {"the"}
