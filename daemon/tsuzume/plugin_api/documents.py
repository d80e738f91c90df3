"""Cuts a file into its JSON documents, however they are laid out, without parsing them."""

import re
from collections.abc import Iterator
from itertools import islice

# Strings hold no line ends and siblings need commas, so neither of these can occur inside a document.
_BOUNDARY = re.compile(r"\}(?:(?<=\n\})|[ \t]*\n\s*)(?=\{)")
_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')
_LONGEST_MESSAGE_LINES = 2000


def json_documents(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Each document with the number of its first line. A message is yielded as soon as its last line is read."""
    pending: list[str] = []
    first = depth = counted = 0
    for number, line in enumerate(lines, 1):
        if not pending:
            if line.isspace():
                continue
            first, depth, counted, line = number, 0, 0, line.lstrip()
        pending.append(line)
        if line[0] in "{}" and pending[0][0] == "{" and line.rstrip().endswith("}"):
            text = "".join(pending[counted:])
            # A message on one line, or an indented one, is settled without the cost of looking past its strings.
            tidy = not counted and (len(pending) == 1 or pending[1][0] == " ")
            bare = "" if tidy and text.count("{") == text.count("}") else _STRING.sub("", text)
            depth, counted = depth + bare.count("{") - bare.count("}"), len(pending)
            if depth == 0:
                yield from _cut("".join(pending), first) if len(pending) > 1 else [(first, line)]
                pending.clear()
        if len(pending) > _LONGEST_MESSAGE_LINES:
            # A saved result: take the rest in blocks, which cost far less time and memory than lines.
            pending.extend(iter(lambda: "".join(islice(lines, 10_000)), ""))
    text = "".join(pending)
    pending.clear()
    if text:
        yield from _cut(text, first)


def _cut(text: str, line: int) -> Iterator[tuple[int, str]]:
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        document = text[start : boundary.end()]
        yield line, document
        line += document.count("\n")
        start = boundary.end()
    yield line, text[start:]
