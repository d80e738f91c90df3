"""All that a plugin needs of tsuzume. The bundled plugins import nothing else."""

from tsuzume.messages import Caption, Correction, Cue, Flush, RecognisedWord, Retraction, Utterance
from tsuzume.plugin_api.broker import Broker, BrokerError, address
from tsuzume.plugin_api.inputs import DecodeError, Dialect, Event, JsonDialect, Sample
from tsuzume.plugin_api.outputs import Context, Delivery, Output, OutputError, OutputSettings
from tsuzume.subtitles import VTT_HEADER, in_time_with_speech, srt_cue, vtt_cue

__all__ = [
    "VTT_HEADER",
    "Broker",
    "BrokerError",
    "Caption",
    "Context",
    "Correction",
    "Cue",
    "DecodeError",
    "Delivery",
    "Dialect",
    "Event",
    "Flush",
    "JsonDialect",
    "Output",
    "OutputError",
    "OutputSettings",
    "RecognisedWord",
    "Retraction",
    "Sample",
    "Utterance",
    "address",
    "in_time_with_speech",
    "srt_cue",
    "vtt_cue",
]
