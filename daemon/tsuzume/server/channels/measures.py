"""The metrics of the text pipeline."""

from functools import cache

from prometheus_client import Counter, Histogram

from tsuzume.live.events import Step
from tsuzume.server.hosting.metrics import QUICK, Metrics

_TENTHS = [tenth / 10 for tenth in range(3, 11)]


class Measures:
    def __init__(self, metrics: Metrics) -> None:
        self._drops = metrics.drops
        for reason in ("paused", "loop", "skipped", "no_words", "operator", "duplicate", "partial", "stale_draft"):
            metrics.drops.labels(reason)
        self.stage = cache(metrics.stages.labels)
        self.utterances = metrics.counter("utterances_total", "Final utterances heard.")
        self.pushbacks = metrics.counter("pushbacks_total", "Times that a producer had to wait for a full queue.")
        self.delivery = metrics.histogram("delivery_seconds", "From an utterance to its caption's sending.", QUICK)
        self.last_input = metrics.gauge("last_input_timestamp_seconds", "When a final was last heard.")
        self.last_caption = metrics.gauge("last_caption_timestamp_seconds", "When a caption was last made.")
        lags = (0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 30)
        self._lag = metrics.histogram("caption_lag_seconds", "From a caption's last word to its cue.", lags, "level")
        self._ratio = metrics.histogram("caption_ratio", "A caption's length over the speech's.", _TENTHS, "level")
        self._confidence = metrics.histogram("caption_confidence", "Captions' own confidence.", _TENTHS, "level")
        self._captions = metrics.counter("captions_total", "Captions made.", level=["standard"])
        self._gave_way = metrics.counter(
            "captions_too_fast_total", "Captions shown faster than the level's rate.", level=["standard"]
        )
        self._series = cache(self._series_of)

    def record(self, step: Step) -> None:
        for stage, seconds in step.stages.items():
            self.stage(stage).observe(seconds)
        for reason, count in step.drops.items():
            self._drops.labels(reason).inc(count)
        for measure in step.measures:
            lag, ratio, confidence, captions, gave_way = self._series(measure.level)
            lag.observe(measure.lag)
            ratio.observe(measure.ratio)
            confidence.observe(measure.confidence)
            captions.inc()
            if measure.gave_way:
                gave_way.inc()
        if step.events:
            self.last_caption.set_to_current_time()

    def _series_of(self, level: str) -> tuple[Histogram, Histogram, Histogram, Counter, Counter]:
        histograms = self._lag.labels(level), self._ratio.labels(level), self._confidence.labels(level)
        return *histograms, self._captions.labels(level), self._gave_way.labels(level)
