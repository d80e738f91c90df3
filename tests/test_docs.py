"""The README and the manual: their examples run, their commands exist, and their links lead somewhere."""

import re
import shlex
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import typer
from markdown_it import MarkdownIt

from tsuzume.cli.app import build

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
# Their examples are plugins, which tests/inputs and tests/outputs install and run.
TESTED_ELSEWHERE = ("inputs.md", "plugins.md")
INVOCATION = re.compile(r"(?:^|[|;&]|bin/)\s*(?:[A-Z_]+=\S+ )*tsuzume +(.+)", re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


@cache
def program():
    return typer.main.get_command(build())


def command_lines(page):
    for token in tokens(page):
        if token.type == "code_inline" or (token.type == "fence" and token.info in ("sh", "console")):
            for line in INVOCATION.findall(token.content.replace("\\\n", " ")):
                words = shlex.split(line, comments=True)
                ends = [k for k, word in enumerate(words) if word in ("|", "&&", "&", ";", ">")]
                yield words[: min(ends, default=None)]
                if ends:
                    yield from map(shlex.split, INVOCATION.findall(shlex.join(words[ends[0] + 1 :])))


def mistakes(words):
    command = program()
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        name, *words = words
        if name not in command.commands:
            return [name]
        command = command.commands[name]
    options = {name: option for option in command.params for name in (*option.opts, *option.secondary_opts)}
    wrong = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if re.match(r"--?[a-z]", word) and word != "--help":
            name, _, value = word.partition("=")
            if name not in options or not allowed(value or following, options[name], command):
                wrong.append(word)
    return wrong


def allowed(value, option, command):
    """Whether the value is one of the choices that --help lists, if it lists any. Capitals are a placeholder."""
    usage, _ = option.get_help_record(typer.Context(command))
    return "|" not in usage or not value.islower() or set(value.split("|")) <= set(re.split(r"[<\[|\]>]", usage))


def anchors(page):
    """As GitHub makes them from headings."""
    titles = (
        title.content for tag, title in zip(tokens(page), tokens(page)[1:], strict=False) if tag.type == "heading_open"
    )
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    for token in tokens(page):
        yield from (token.attrs[name] for name in ("href", "src") if name in token.attrs)
        if token.type.startswith("html_"):
            yield from re.findall(r'(?:href|src)="([^"]+)"', token.content)


def leads_somewhere(page, link):
    address = urlsplit(link)
    if address.scheme:
        return True
    target = page.parent / unquote(address.path) if address.path else page
    return target.exists() and (not address.fragment or unquote(address.fragment) in anchors(target))


def examples():
    for page in PAGES:
        blocks = [token for token in tokens(page) if token.type == "fence" and token.info == "python"]
        if blocks and page.name not in TESTED_ELSEWHERE:
            yield pytest.param([block.content for block in blocks], id=str(page.relative_to(ROOT)))


@pytest.mark.parametrize("blocks", list(examples()))
def test_python_examples_run_and_print_what_they_say(blocks, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks:
        exec(block, names)
        printed = capsys.readouterr().out.splitlines()
        assert set(re.findall(r"print\(.*\) +# (.+)", block)) <= set(printed)


@each_page
def test_command_lines_name_real_commands_and_options(page):
    assert {shlex.join(words): wrong for words in command_lines(page) if (wrong := mistakes(words))} == {}


@each_page
def test_relative_links_resolve(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


def test_the_checks_notice_a_faulty_page(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `top`\n\n[a](#the-top) [b](#bottom) ![c](gone.png) `tsuzume train nothing`\n\n"
        "```sh\ncat x | tsuzume condense - --format pdf --ratio 0.5 && tsuzume serve --prot 1  # --why\n```\n"
    )
    assert [link for link in links(page) if not leads_somewhere(page, link)] == ["#bottom", "gone.png"]
    assert [mistakes(words) for words in command_lines(page)] == [["nothing"], ["--format"], ["--prot"]]
