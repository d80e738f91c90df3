"""One pass of Whisper over a short window: the words that follow those already settled."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from tsuzume.errors import InputError
from tsuzume.speech import models
from tsuzume.speech.settings import SAMPLE_RATE, SpeechSettings
from tsuzume.speech.voice import Samples
from tsuzume.speech.words import Word

log = logging.getLogger(__name__)

# Whisper is trained on 30 s. A 10 s window costs a fifth as much; a shorter one, or one with no padding, hears worse.
SHORTEST_WINDOW = 10
PADDING = 2
# A decoding step is bound by reading the weights, so a beam costs only a quarter more than a greedy search.
BEAM = 5
_MEL_RATE = 100
_ALIGNMENT_RATE = 50
_LONGEST_TEXT = 448
_UNSPACED = frozenset({"ja", "zh", "th", "lo", "my", "yue"})


@dataclass(frozen=True)
class Guess:
    words: list[Word]
    no_speech: float
    # The decoder was stopped at its token limit, and had not ended by itself.
    overran: bool


class Whisper:
    def __init__(self, settings: SpeechSettings) -> None:
        try:
            folder = models.locate(settings.model)
            try:
                self._load(folder, settings.device, settings.threads)
            except RuntimeError as error:
                if settings.device != "auto" or not ctranslate2.get_cuda_device_count():
                    raise
                log.warning("the GPU cannot be used (%s); recognising on the CPU", error)
                self._load(folder, "cpu", settings.threads)
        # The hub, the tokenizer and CTranslate2 share no narrower base class.
        except Exception as error:
            raise InputError(f"cannot use the speech model '{settings.model}': {error}") from error

    def _load(self, folder: Path, device: str, threads: int) -> None:
        loaded = WhisperModel(str(folder), device, compute_type="auto", cpu_threads=threads)
        self._model, self._vocabulary = loaded.model, loaded.hf_tokenizer
        self._mel = FeatureExtractor(self._model.n_mels)
        # Missing CUDA libraries show only on first use.
        self._encode(np.zeros(SAMPLE_RATE, np.float32))

    def tokenizer(self, lang: str) -> Tokenizer:
        if lang != "en" and not self._model.is_multilingual:
            raise InputError(f"this speech model knows only English, not '{lang}'")
        try:
            return Tokenizer(self._vocabulary, self._model.is_multilingual, "transcribe", lang)
        except ValueError:
            raise InputError(f"Whisper does not know the language '{lang}'") from None

    def languages(self, audio: Samples) -> dict[str, float]:
        """Return how likely it is that `audio` is in each language."""
        if not self._model.is_multilingual:
            return {"en": 1.0}
        return {token.strip("<|>"): p for token, p in self._model.detect_language(self._encode(audio))[0]}

    def guess(
        self, audio: Samples, start: float, tokenizer: Tokenizer, prompt: list[int], settled: list[int], limit: int
    ) -> Guess:
        """Decode at most `limit` tokens after `settled`, which are the first words of `audio`.

        `prompt` biases the choice of words but not their confidence, which rests on the sound alone.
        """
        encoded = self._encode(audio)
        opening = [*([tokenizer.sot_prev, *prompt] if prompt else []), *tokenizer.sot_sequence, tokenizer.no_timestamps]
        most = min(len(settled) + limit, _LONGEST_TEXT // 2)
        (result,) = self._model.generate(
            encoded,
            [opening + settled],
            beam_size=BEAM,
            # CTranslate2 decodes half of this, or what the opening leaves of it.
            max_length=most + max(most, len(opening)),
            suppress_blank=not settled,
            return_no_speech_prob=True,
        )
        decoded = result.sequences_ids[0]
        tokens = [token for token in decoded[len(settled) :] if token < tokenizer.eot]
        if not tokens:
            return Guess([], result.no_speech_prob, overran=False)
        frames = len(audio) * _MEL_RATE // SAMPLE_RATE
        (aligned,) = self._model.align(encoded, tokenizer.sot_sequence, [settled + tokens], frames)
        path = np.array(aligned.alignments)
        entered = np.searchsorted(path[:, 0], range(len(settled), len(settled) + len(tokens) + 1))
        times = (start + path[entered, 1] / _ALIGNMENT_RATE).tolist()
        pieces = _pieces(tokenizer, tokens, times, aligned.text_token_probs[len(settled) :])
        words = list(pieces) if tokenizer.language_code in _UNSPACED else _whole_words(pieces)
        return Guess(words, result.no_speech_prob, overran=len(decoded) >= most)

    def _encode(self, audio: Samples) -> Any:
        mel = self._mel(audio, padding=0)
        window = max(SHORTEST_WINDOW, math.ceil(len(audio) / SAMPLE_RATE) + PADDING) * _MEL_RATE
        padded = np.zeros((1, len(mel), window), np.float32)
        padded[0, :, : mel.shape[1]] = mel
        return self._model.encode(ctranslate2.StorageView.from_array(padded))


def _pieces(
    tokenizer: Tokenizer, tokens: list[int], times: Sequence[float], probabilities: Sequence[float]
) -> Iterator[Word]:
    """Group tokens, which may be parts of a character, into whole characters."""
    first = 0
    for text, group in zip(*tokenizer.split_tokens_on_unicode(tokens), strict=True):
        last = first + len(group)
        yield Word(text.replace("\ufffd", ""), tuple(group), times[first], times[last], min(probabilities[first:last]))
        first = last


def _whole_words(pieces: Iterator[Word]) -> list[Word]:
    """Join pieces up to each space. Punctuation that ends a word stays apart, to be settled on its own."""
    words: list[Word] = []
    for piece in pieces:
        words.append(piece)
        while piece.spoken and len(words) > 1 and not words[-1].text.startswith(" "):
            words[-2:] = [words[-2].joined(words[-1])]
    return words
