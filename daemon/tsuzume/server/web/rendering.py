"""Fills in a page's template, in the reader's language, and holds the files that it refers to."""

import hashlib
import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from tsuzume.server.hosting.site import Call

FOLDER = Path(__file__).parent
CONTENT_TYPES = {".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}


class Web:
    """Everything is read at the start, so that a running daemon's pages still agree with it after an upgrade."""

    def __init__(self) -> None:
        paths = sorted(path for path in (FOLDER / "static").iterdir() if path.suffix in CONTENT_TYPES)
        self.files = {path.name: (path.read_bytes(), CONTENT_TYPES[path.suffix]) for path in paths}
        # The address changes with the contents, so a browser can keep the files for good.
        self.static = "/static/" + hashlib.sha256(b"".join(body for body, _ in self.files.values())).hexdigest()[:12]
        self._words = tomllib.loads((FOLDER / "words.toml").read_text("utf-8"))
        environment = Environment(
            loader=FileSystemLoader(FOLDER / "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
        self._templates = {name: environment.get_template(name) for name in environment.list_templates(["html"])}

    def render(self, page: str, call: Call, usual_lang: str, **values: Any) -> str:
        lang = self._language(call, usual_lang)
        words = self._words[lang]
        translation = "?" + urlencode({**call.query, "lang": words["other_lang"]})
        return self._templates[f"{page}.html"].render(
            values, page=page, channel=call.channel, lang=lang, words=words, translation=translation, static=self.static
        )

    def _language(self, call: Call, usual: str) -> str:
        accepted = parse_accept_header(call.headers.get("accept-language"), LanguageAccept)
        wishes = call.query.get("lang", "").lower(), accepted.best_match(self._words), usual
        return next((lang for lang in wishes if lang and lang in self._words), "en")
