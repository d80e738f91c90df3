"""What every server measures. The daemon adds the pipeline's metrics to the same registry."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

PREFIX = "tsuzume_"
QUICK = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

Reading = Callable[[], float | Mapping[str, float]]


class Metrics:
    """Names are given without the prefix. Labels take a few fixed values, never a channel's name or a user's text."""

    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        # Series that name channels, which only a monitor or an operator may see.
        self.private_registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.drops = self.counter("drops_total", "Things thrown away or cut off.", reason=["slow_reader"])
        codes = ["unauthorized", "too_many_connections", "too_many_channels", "internal_error"]
        self.refusals = self.counter("refusals_total", "Requests and messages refused.", code=codes)
        self.deliveries = self.counter("deliveries_total", "Stored events sent live to viewers.")
        self.resumptions = self.counter("resumptions_total", "Returning viewers.", recovered=["true", "false"])
        self.stages = self.histogram("stage_seconds", "Time spent in each stage of the pipeline.", QUICK, "stage")

    def counter(self, name: str, about: str, **label: Iterable[str]) -> Counter:
        """At most one label, with the values that start at 0."""
        counter = Counter(PREFIX + name, about, list(label), registry=self.registry)
        for values in label.values():
            for value in values:
                counter.labels(value)
        return counter

    def gauge(self, name: str, about: str, *labels: str) -> Gauge:
        return Gauge(PREFIX + name, about, labels, registry=self.registry)

    def histogram(self, name: str, about: str, buckets: Iterable[float], *labels: str) -> Histogram:
        return Histogram(PREFIX + name, about, labels, buckets=list(buckets), registry=self.registry)

    def reading(self, name: str, about: str, read: Reading, label: str | None = None) -> None:
        """A value read at each scrape; with a label, `read` gives one for each. A name in `_total` is a counter."""
        registry = self.private_registry if label == "channel" else self.registry
        registry.register(_Reading(PREFIX + name, about, read, label))


class _Reading(Collector):
    def __init__(self, name: str, about: str, read: Reading, label: str | None) -> None:
        self._name, self._about, self._read, self._labels = name, about, read, [label] if label else []

    def collect(self) -> Iterator[Metric]:
        kind = CounterMetricFamily if self._name.endswith("_total") else GaugeMetricFamily
        family = kind(self._name, self._about, labels=self._labels)
        reading = self._read()
        if isinstance(reading, Mapping):
            for value, number in reading.items():
                family.add_metric([value], number)
        else:
            family.add_metric([], reading)
        yield family
