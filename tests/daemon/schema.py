"""Writes docs/protocol.schema.json from the message types: `python -m tests.daemon.schema`."""

import json
from pathlib import Path
from typing import get_args

import msgspec

from tsuzume import commands, messages

PATH = Path(__file__).parents[2] / "docs/protocol.schema.json"
STORED = (messages.Caption, messages.Correction, messages.Retraction)
DIRECTIONS = {
    "FromProducer": (messages.Utterance, messages.Flush),
    "ToProducer": (messages.Ack, messages.Heard, messages.Error),
    "ToViewer": (messages.Hello, *STORED, messages.Draft, messages.Error),
    "FromConsole": get_args(commands.Command),
    "ToConsole": (
        *(commands.State, commands.Review, commands.Held, commands.Unheld, commands.Done),
        *(messages.Retraction, messages.Draft, messages.Error),
    ),
}


def schema():
    kinds = list(dict.fromkeys(kind for direction in DIRECTIONS.values() for kind in direction))
    references, definitions = msgspec.json.schema_components(kinds)
    for name, direction in DIRECTIONS.items():
        definitions[name] = {"anyOf": [references[kinds.index(kind)] for kind in direction]}
    # An utterance is the one message that needs no `type`.
    definitions["Utterance"]["properties"]["type"] = {"enum": ["utterance"]}
    document = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A message of tsuzume's websocket protocol",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in DIRECTIONS],
        "$defs": definitions,
    }
    # JSON Schema's patterns are JavaScript's, which anchor otherwise than Python's.
    return json.loads(json.dumps(document).replace(r"\\A", "^").replace(r"\\Z", "$"))


if __name__ == "__main__":
    PATH.write_text(json.dumps(schema(), indent=1, ensure_ascii=False) + "\n", "utf-8")
