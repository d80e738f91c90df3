"""All that a plugin needs of tsuzume. The bundled plugins import nothing else."""

from tsuzume.messages import Flush, RecognisedWord, Utterance
from tsuzume.plugin_api.inputs import DecodeError, Dialect, Event, JsonDialect, Sample

__all__ = ["DecodeError", "Dialect", "Event", "Flush", "JsonDialect", "RecognisedWord", "Sample", "Utterance"]
