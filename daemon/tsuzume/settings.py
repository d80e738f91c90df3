"""The daemon's configuration: one TOML file, overridden by `TSUZUME_*` variables, overridden by flags."""

import os
import re
import tomllib
import unicodedata
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from tsuzume.errors import InputError
from tsuzume.live.settings import LEVELS, Level, Settings, Term, Waits
from tsuzume.messages import DEFAULT_PORT
from tsuzume.plugin_api.outputs import anchored_paths
from tsuzume.speech.settings import SpeechSettings

CREDENTIAL = "secrets.toml"
_PATH_KEYS = {
    "": ("state_dir",),
    "tls": ("certificate", "key"),
    "models": ("folder", "language_model"),
    "mqtt": ("ca", "certificate", "key"),
}


def channel_name(name: str) -> str:
    """The name in its one spelling. It is safe in a path, an MQTT topic and a metric's label."""
    name = unicodedata.normalize("NFC", name)
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise InputError("a channel's name is 1 to 64 letters, digits, _, - and ., and cannot begin with - or .")
    return name


def _origin(address: str) -> str:
    if not re.fullmatch(r"https?://[\w.\[\]:-]+/?", address, re.ASCII):
        raise InputError("expected a scheme and host with no path, such as https://captions.example.org")
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", address.lower().rstrip("/"))


def _token(secret: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]{8,512}", secret.get_secret_value()):
        raise InputError("a token is 8 to 512 ASCII characters with no spaces")
    return secret


ChannelName = Annotated[str, AfterValidator(channel_name)]
Origin = Annotated[str, AfterValidator(_origin)]
Token = Annotated[SecretStr, AfterValidator(_token)]
Location = Annotated[Path, AfterValidator(Path.expanduser)]
Count = Annotated[int, Field(ge=1)]
GlossaryEntry = Annotated[Term, BeforeValidator(lambda entry: {"term": entry} if isinstance(entry, str) else entry)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Tokens(Section):
    producer: Token | None = None
    operator: Token | None = None
    viewer: Token | None = None  # sees every channel, and each channel's link is derived from it
    monitor: Token | None = None  # adds the series that name channels to /metrics


class Tls(Section):
    certificate: Location
    key: Location | None = None  # when it is not in the certificate's file


class Limits(Section):
    channels: Count = 1000
    viewers: Count = 20_000
    producers: Count = 2000  # consoles count too
    unread_bytes: Annotated[int, Field(ge=1 << 16)] = 1 << 20
    partials_per_second: Count = 200
    commands_per_second: Count = 50


class ModelChoice(Section):
    """The fields of the condenser's `Models`, which cannot be imported without loading Numba."""

    formula: Literal["learned", "paper"] = "learned"
    folder: Location | None = None
    language_model: Location | None = None


class ChannelConfig(Section):
    """Keys that stand at the top level for every channel, or under `[channels.NAME]` for one."""

    lang: Annotated[str, AfterValidator(str.lower)] = "ja"
    ratio: float | None = None
    hold: float = 0.0
    waits: Waits = Waits()
    levels: dict[str, Level] = {}
    glossary: tuple[GlossaryEntry, ...] = ()
    masks: tuple[str, ...] = ()
    public: bool = False
    archive: bool = True
    retention_days: Annotated[float, Field(gt=0)] | None = None

    @field_validator("levels", mode="before")
    @classmethod
    def _from_built_in(cls, levels: Any) -> Any:
        """Changing one key of a built-in level leaves the others: `verbatim` on one line still deletes nothing."""
        if not isinstance(levels, dict):
            return levels
        return {
            name: asdict(LEVELS[name]) | keys if name in LEVELS and isinstance(keys, dict) else keys
            for name, keys in levels.items()
        }

    @model_validator(mode="after")
    def _usable(self) -> "ChannelConfig":
        self.live()
        return self

    def live(self, lang: str | None = None) -> Settings:
        return Settings(lang or self.lang, self.levels, self.ratio, self.hold, self.waits, self.glossary, self.masks)


class Config(ChannelConfig, BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TSUZUME_", env_nested_delimiter="__", env_ignore_empty=True)

    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = DEFAULT_PORT
    state_dir: Location = Field(default_factory=lambda: platformdirs.user_state_path("tsuzume"))
    public_url: Origin | None = None
    allowed_hosts: tuple[str, ...] = ()
    allowed_origins: tuple[Origin, ...] = ()
    tls: Tls | None = None
    tokens: Tokens = Tokens()
    limits: Limits = Limits()
    models: ModelChoice = ModelChoice()
    speech: SpeechSettings = SpeechSettings()
    channels: dict[ChannelName, ChannelConfig] = {}
    # Their keys depend on the plugin, so the outputs check them.
    outputs: tuple[dict[str, Any], ...] = ()
    mqtt: dict[str, Any] | None = None

    @property
    def folder(self) -> Path:
        """Where relative paths start."""
        return Path.cwd()

    @property
    def languages(self) -> set[str]:
        return {self.lang, *(self.channel(name).lang for name in self.channels)}

    def channel(self, name: str) -> ChannelConfig:
        """A channel's own keys over the top-level ones. Its levels, glossary and masks add to theirs."""
        own = self.channels.get(name)
        if own is None:
            return self
        inherited = {key: getattr(self, key) for key in ChannelConfig.model_fields.keys() - own.model_fields_set}
        added = {
            "levels": self.levels | own.levels,
            "glossary": self.glossary + own.glossary,
            "masks": self.masks + own.masks,
        }
        return own.model_copy(update=inherited | added)


def load_config(path: Path | None = None, **flags: Any) -> Config:
    """Flags that are None were not given. systemd's `secrets.toml` credential is read over the file."""
    files = [path] if path else []
    if (secrets := os.environ.get("CREDENTIALS_DIRECTORY")) and Path(secrets, CREDENTIAL).exists():
        files.insert(0, Path(secrets, CREDENTIAL))

    class Layered(Config):
        @property
        def folder(self) -> Path:
            return path.absolute().parent if path else Path.cwd()

        @classmethod
        def settings_customise_sources(
            cls,
            settings_cls: type[BaseSettings],
            init_settings: PydanticBaseSettingsSource,
            env_settings: PydanticBaseSettingsSource,
            dotenv_settings: PydanticBaseSettingsSource,
            file_secret_settings: PydanticBaseSettingsSource,
        ) -> tuple[PydanticBaseSettingsSource, ...]:
            return init_settings, env_settings, *(InitSettingsSource(cls, _anchored(file)) for file in files)

    try:
        return Layered(**{key: value for key, value in flags.items() if value is not None})
    except ValidationError as error:
        raise InputError(f"{path or 'configuration'}: {explain(error)}") from None
    except SettingsError as error:
        raise InputError(f"{error}: write a list or table in the environment as JSON") from None


def stray_variables() -> list[str]:
    """Those that look like settings and are not. Other programs set such names too, so they are no error."""
    known = {*Config.model_fields, "config", "token", "url"}
    names = (name for name in os.environ if name.startswith("TSUZUME_"))
    return [name for name in names if name.removeprefix("TSUZUME_").partition("__")[0].lower() not in known]


def _anchored(file: Path) -> dict[str, Any]:
    """A file's settings, with its relative paths starting from its own folder."""
    values, folder = read_toml(file), file.absolute().parent
    for section, keys in _PATH_KEYS.items():
        if isinstance(table := values.get(section) if section else values, dict):
            table |= anchored_paths(table, keys, folder)
    # A model is a name unless there is such a folder.
    if isinstance(speech := values.get("speech"), dict):
        speech |= {key: path for key, path in anchored_paths(speech, ["model"], folder).items() if Path(path).is_dir()}
    return values


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path}: save the file as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def explain(error: ValidationError) -> str:
    """Names each key at fault, but never its value, which may be a secret."""
    problems = []
    for problem in error.errors():
        key = ".".join(str(part) for part in problem["loc"] if part != "[key]")
        if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            problems.append(f"unknown key `{key}`")
        else:
            problems.append((f"`{key}`: " if key else "") + problem["msg"].removeprefix("Value error, "))
    return "; ".join(problems)
