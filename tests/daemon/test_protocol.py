"""The protocol's page and schema say what the daemon does."""

import json
import re

from jsonschema import Draft202012Validator

from tests.daemon.schema import DIRECTIONS, PATH, schema
from tsuzume import commands, messages

KINDS = {
    kind
    for module in (messages, commands)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and issubclass(kind, messages.Message) and name not in ("Message", "_Command")
}


def validator(direction):
    return Draft202012Validator(json.loads(PATH.read_text("utf-8")) | {"anyOf": [{"$ref": f"#/$defs/{direction}"}]})


def test_the_schema_is_current_and_has_every_message():
    assert json.loads(PATH.read_text("utf-8")) == schema(), "run python -m tests.daemon.schema"
    assert {kind for direction in DIRECTIONS.values() for kind in direction} == KINDS | {messages.Utterance}


def test_every_message_has_a_valid_example():
    blocks = re.findall(r"```json\n(.*?)```", PATH.with_name("protocol.md").read_text("utf-8"), re.S)
    examples = [json.loads(example) for block in blocks for example in re.split(r"\n(?={)", block)]
    whole = Draft202012Validator(schema())
    for example in examples:
        whole.validate(example)
    assert {example.get("type") for example in examples} == {kind.__name__.lower() for kind in KINDS} | {None}


def test_what_the_daemon_sends_fits_the_schema(daemon, channel):
    viewer, console = daemon.connect(f"/captions/{channel}"), daemon.connect(f"/control/{channel}")
    viewer.receive(), console.receive()
    producer = daemon.connect(f"/ingest/{channel}")
    producer.send(text="えー、今日の", final=False)
    validator("ToProducer").validate(producer.ask(text="えー、今日の天気です。", id=1, speaker="A"))
    console.send(type="correct", target=1, text="明日の天気です。")
    console.send(type="retract", target=1)
    for client, direction in ((viewer, "ToViewer"), (console, "ToConsole")):
        seen = []
        while "retraction" not in seen:
            validator(direction).validate(message := client.receive())
            seen.append(message["type"])
        assert len(seen) >= 3
