"""The operator's standing orders: pause, hold, glossary and masks."""

from msgspec.structs import replace

from tsuzume.commands import CommandError, Glossary, Hold, Mask, Pause, Resume
from tsuzume.live.phrases import fold
from tsuzume.live.settings import Settings, Term
from tsuzume.live.snapshot import Orders

MAX_ENTRIES = 1000  # in each list, besides those configured


def obey(orders: Orders, command: Pause | Resume | Hold | Glossary | Mask, settings: Settings) -> Orders:
    match command:
        case Pause() | Resume():
            return replace(orders, paused=isinstance(command, Pause))
        case Hold():
            return replace(orders, hold=command.seconds)
        case Glossary():
            name = " ".join(command.term.split())
            same = [term for term in orders.glossary if fold(term.term) == fold(name)]
            _check(name, command.remove, bool(same), len(orders.glossary), [term.term for term in settings.glossary])
            heard = dict.fromkeys([*(form for term in same for form in term.heard), *command.heard])
            glossary = tuple(term for term in orders.glossary if term not in same)
            return replace(orders, glossary=glossary if command.remove else (*glossary, Term(name, tuple(heard)[-50:])))
        case Mask():
            name = " ".join(command.word.split())
            masks = tuple(word for word in orders.masks if fold(word) != fold(name))
            _check(name, command.remove, masks != orders.masks, len(orders.masks), list(settings.masks))
            return replace(orders, masks=masks if command.remove else (*masks, name))


def _check(name: str, remove: bool, listed: bool, entries: int, configured: list[str]) -> None:
    if remove and not listed:
        if fold(name) in map(fold, configured):
            raise CommandError("configured", "that entry comes from the configuration file: remove it there")
        raise CommandError("unknown_entry", "there is no such entry to remove")
    if not remove and not any(character.isalnum() for character in name):
        raise CommandError("invalid_command", "an entry needs at least one letter or digit")
    if not remove and not listed and entries >= MAX_ENTRIES:
        raise CommandError("too_many", f"the list is full at {MAX_ENTRIES} entries")
