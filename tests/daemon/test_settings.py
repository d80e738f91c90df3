import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tsuzume.cli.app import build
from tsuzume.errors import InputError
from tsuzume.live.settings import Term
from tsuzume.server import links
from tsuzume.settings import Config, load_config, stray_variables

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "config/tsuzume.toml"


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", **flags):
        (tmp_path / "tsuzume.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "tsuzume.toml", **flags)

    return load


def check_config(path):
    return CliRunner().invoke(build(("check-config",)), ["check-config", str(path)], catch_exceptions=False).stdout


def test_relative_paths_start_from_the_files_folder_for_outputs_brokers_and_speech_too(load, tmp_path):
    (tmp_path / "tuned").mkdir()
    config = load('lang = "EN"\nspeech.model = "./tuned"\nmqtt.ca = "ca.pem"')
    assert (config.lang, config.speech.model, config.mqtt) == ("en", f"{tmp_path}/tuned", {"ca": f"{tmp_path}/ca.pem"})
    assert load('speech.model = "openai/whisper-base"').speech.model == "openai/whisper-base"
    with pytest.raises(InputError, match="`path` is a folder"):
        links.check(load('outputs = [{type = "srt", channel = "news", path = "tuned"}]'))


def test_flags_override_the_environment_which_overrides_the_file(load, monkeypatch):
    monkeypatch.setenv("TSUZUME_PORT", "2")
    monkeypatch.setenv("TSUZUME_LANG", "ja")
    monkeypatch.setenv("TSUZUME_SPEECH__THREADS", "3")
    monkeypatch.setenv("TSUZUME_PROT", "4")
    text = 'host = "::1"\nport = 1\nlang = "fr"\nspeech = {device = "cpu", threads = 9, model = "a"}'
    config = load(text, lang="en", port=None, speech={"model": "b"})
    assert (config.host, config.port, config.lang) == ("::1", 2, "en")
    assert (config.speech.device, config.speech.threads, config.speech.model) == ("cpu", 3, "b")
    assert "TSUZUME_PROT" in stray_variables()
    assert "TSUZUME_SPEECH__THREADS" not in stray_variables()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("prot = 1", "unknown key `prot`"),
        ("channels.news.pubilc = true", "unknown key `channels.news.pubilc`"),
        ("levels.easy.width = 3", "unknown key `levels.easy.width`"),
        ("speech.modle = 'a'", "unknown key `speech.modle`"),
        ("glossary = [{term = 'a', herd = ['b']}]", "herd"),
        ("port = 'high'", "`port`"),
        ("ratio = 2", "ratio must be"),
        ("retention_days = nan", "`retention_days`"),
        ("levels.easy.lines = 9", "`levels.easy`: lines must be"),
        ("channels.'a/b'.lang = 'en'", "a channel's name"),
        ("public_url = 'example.org/captions'", "`public_url`"),
        ("tokens.viewer = 'hunter2'", "`tokens.viewer`"),
        ("\nport = ?", "line 2"),
    ],
)
def test_a_mistake_is_named_and_its_value_is_not(load, text, named):
    with pytest.raises(InputError, match=re.escape(named)) as error:
        load(text)
    assert "hunter2" not in str(error.value)


def test_a_file_as_windows_saves_it(load):
    assert load('masks = ["秘密"]\r\nport = 1\r\n', "utf-8-sig").masks == ("秘密",)
    with pytest.raises(InputError, match="UTF-8"):
        load('masks = ["秘密"]', "cp932")


def test_a_channel_inherits_and_adds(load):
    config = load('hold = 2\narchive = false\nglossary = ["甲"]\n[channels.News]\nlang = "en"\nglossary = ["乙"]')
    news = config.channel("News")
    assert (news.lang, news.hold, news.archive, news.glossary) == ("en", 2, False, (Term("甲"), Term("乙")))
    assert config.channel("other").lang == "ja"


def test_one_key_of_a_built_in_level_leaves_the_others(load):
    level = load("levels.verbatim.lines = 1").live().all_levels["verbatim"]
    assert (level.kind, level.lines) == ("verbatim", 1)


def test_paths_start_from_the_files_folder(load, tmp_path):
    config = load('state_dir = "state"\nmodels.language_model = "~/news.arpa"')
    assert (config.state_dir, config.models.language_model) == (tmp_path / "state", Path.home() / "news.arpa")


def test_the_example_holds_the_defaults_and_its_comments_are_valid(load):
    assert dict(load_config(EXAMPLE)) == dict(load_config())
    assert load(re.sub(r"^#(?=[a-z\[])", "", EXAMPLE.read_text("utf-8"), flags=re.M)).channel("world-news").public
    assert "valid" in check_config(EXAMPLE)


def test_every_key_is_documented():
    page = (ROOT / "docs/configuration.md").read_text("utf-8")
    schema = Config.model_json_schema()
    keys = {key for model in (schema, *schema["$defs"].values()) for key in model["properties"]}
    assert {key for key in keys if not re.search(rf"[`.\[]{key}[`.\]]", page)} == set()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('channels.news.lang = "xx"', "unknown language"),
        ('tls.certificate = "missing.pem"', "missing.pem"),
        ('models.language_model = "missing.arpa"', "missing.arpa"),
    ],
)
def test_check_config_tries_what_the_file_names(tmp_path, text, named):
    (tmp_path / "tsuzume.toml").write_text(text)
    with pytest.raises(InputError, match=named):
        check_config(tmp_path / "tsuzume.toml")
