"""The journal's tables. Every call blocks, and one connection serves one thread at a time."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

from tsuzume.errors import InputError
from tsuzume.journal.records import Entry, Rewrite, Saved, Stored, Summary, amended
from tsuzume.live.events import Event
from tsuzume.live.settings import DEFAULT_LEVEL
from tsuzume.messages import Caption

FILE_NAME = "journal.sqlite"
VERSION = 1
PAGE = 200  # events in one read, so that no reader keeps the log from being emptied
LAST = (1 << 63) - 1

# `secure_delete` zeroes what is deleted, but not the copies left behind when rows are moved between pages. Only a
# row's first 989 bytes ever move when pages hold 1,024, so `padding` keeps all words out of that part.
_PAGE_BYTES = 1024
_PADDING = "zeroblob(990)"
_ROWS_AT_ONCE = 40

_SCHEMA = f"""
BEGIN;
CREATE TABLE channels (
    name TEXT PRIMARY KEY, time REAL NOT NULL, seq INTEGER NOT NULL,
    waiting INTEGER NOT NULL, rewriting INTEGER NOT NULL, padding BLOB, snapshot BLOB NOT NULL
);
CREATE TABLE events (
    channel TEXT NOT NULL, seq INTEGER NOT NULL, target INTEGER, time REAL NOT NULL, padding BLOB, event BLOB NOT NULL,
    PRIMARY KEY (channel, seq)
);
CREATE INDEX amendments ON events (channel, target) WHERE target IS NOT NULL;
CREATE TABLE receipts (
    channel TEXT NOT NULL, key INTEGER NOT NULL, digest INTEGER NOT NULL, time REAL NOT NULL,
    PRIMARY KEY (channel, key)
) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""
_UPSERT_STATES = """
INSERT INTO channels VALUES {} ON CONFLICT (name) DO UPDATE SET time = excluded.time, seq = excluded.seq,
    waiting = excluded.waiting, rewriting = rewriting OR excluded.rewriting, snapshot = excluded.snapshot
"""
_WRITER_SETTINGS = f"""
PRAGMA page_size = {_PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 4000;
PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA busy_timeout = 20;
"""
Row = tuple[object, ...]
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Event).decode


class _Levels(msgspec.Struct):
    """An event of which only one level will be decoded."""

    messages: dict[str, msgspec.Raw]


_decode_levels = msgspec.msgpack.Decoder(_Levels).decode
_decode_caption = msgspec.msgpack.Decoder(Caption).decode


class Reader:
    """Reads a journal, whether or not a daemon is writing it."""

    _MODE = "ro"

    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / FILE_NAME
        address = f"{self.path.as_uri()}?mode={self._MODE}"
        self._db = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False, timeout=1)
        try:
            (self.version,) = self._db.execute("PRAGMA user_version").fetchone()
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.path} is damaged ({error}): restore it, or move it aside") from None
        if self.version > VERSION:
            raise InputError(f"{self.path} has format version {self.version}; this release reads {VERSION}")

    def close(self) -> None:
        self._db.close()

    def channels(self) -> list[Summary]:
        return [
            Summary(*row) for row in self._db.execute("SELECT name, seq, time FROM channels WHERE seq ORDER BY name")
        ]

    def unfinished(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT name FROM channels WHERE waiting OR rewriting")]

    def page(self, channel: str, since: int = 0, until: int = LAST, size: int = PAGE) -> list[Stored]:
        """The first few events after `since`, up to and including `until`."""
        query = "SELECT time, event FROM events WHERE channel = ? AND seq > ? AND seq <= ? ORDER BY seq LIMIT ?"
        rows = self._db.execute(query, (channel, since, until, size)).fetchall()
        return [Stored(time, _decode(event)) for time, event in rows]

    def captions(
        self, channel: str, level: str = DEFAULT_LEVEL, since: int = 0, until: int = LAST
    ) -> Iterator[tuple[float, Caption]]:
        """With their Unix times, as corrected and masked, and without those retracted."""
        query = (
            "SELECT seq, time, event FROM events WHERE channel = ? AND seq > ? AND seq <= ? AND target IS NULL "
            "ORDER BY seq LIMIT ?"
        )
        while rows := self._db.execute(query, (channel, since, until, PAGE)).fetchall():
            for _, time, event in rows:
                messages = _decode_levels(event).messages
                yield time, _decode_caption(messages.get(level) or messages[DEFAULT_LEVEL])
            since = rows[-1][0]

    def count(self, channel: str, since: int, until: int) -> int:
        query = "SELECT count(*) FROM events WHERE channel = ? AND seq > ? AND seq <= ?"
        return int(self._db.execute(query, (channel, since, until)).fetchone()[0])

    def receipt(self, channel: str, key: int) -> int | None:
        row = self._db.execute("SELECT digest FROM receipts WHERE channel = ? AND key = ?", (channel, key)).fetchone()
        return int(row[0]) if row else None

    def old_receipts(self, channel: str, before: float, first_key: int) -> list[int]:
        query = "SELECT key FROM receipts WHERE channel = ? AND key >= ? AND time < ? ORDER BY key LIMIT ?"
        return [key for (key,) in self._db.execute(query, (channel, first_key, before, PAGE))]

    def saved(self, channel: str, events: int, receipts: int) -> Saved | None:
        query = "SELECT time, seq, snapshot, rewriting FROM channels WHERE name = ?"
        if not (row := self._db.execute(query, (channel,)).fetchone()):
            return None
        time, seq, snapshot, rewriting = row
        recent = [stored.event for stored in self.page(channel, seq - events, size=events)]
        known = self._db.execute("SELECT key, digest FROM receipts WHERE channel = ? LIMIT ?", (channel, receipts))
        return Saved(time, snapshot, recent, dict(known), bool(rewriting))


class Writer(Reader):
    """The one connection that changes the journal."""

    _MODE = "rw"

    def __init__(self, folder: Path) -> None:
        # SQLite gives its log and shared memory the permissions of this file.
        (folder / FILE_NAME).touch(0o600)
        super().__init__(folder)
        self._db.executescript(_WRITER_SETTINGS)
        self.is_new = self.version == 0
        if self.is_new:
            self._db.executescript(_SCHEMA)

    def write(self, entries: Mapping[str, Entry]) -> None:
        states: list[Row] = []
        events: list[Row] = []
        receipts: list[Row] = []
        for channel, entry in entries.items():
            states.append((channel, entry.time, entry.seq, entry.waiting, bool(entry.rewrite), entry.snapshot))
            events += [(channel, event.seq, event.target, time, _encode(event)) for time, event in entry.events]
            receipts += [(channel, key, digest, entry.time) for key, digest in entry.receipts.items()]
        with self._transaction():
            self._insert(_UPSERT_STATES, f"(?, ?, ?, ?, ?, {_PADDING}, ?)", states)
            self._insert("REPLACE INTO events VALUES {}", f"(?, ?, ?, ?, {_PADDING}, ?)", events)
            self._insert("REPLACE INTO receipts VALUES {}", "(?, ?, ?, ?)", receipts)
            for channel, entry in entries.items():
                for _, event in entry.events:
                    if event.target is not None:
                        self._amend(channel, event)

    def rewrite(self, channel: str, rewrite: Rewrite, since: int) -> int | None:
        """Rewrite a few events after `since`. Returns the last one's `seq`, or None when there were no more."""
        page = self.page(channel, since, size=PAGE // 4)
        with self._transaction():
            for _, event in page:
                if (rewritten := rewrite(event)) is not event:
                    self._replace(channel, rewritten)
            if not page:
                self._db.execute("UPDATE channels SET rewriting = 0 WHERE name = ?", (channel,))
        return page[-1].event.seq if page else None

    def expire_events(self, channel: str, before: float) -> int:
        """Delete a few of the oldest events. Returns the last one's `seq`, or 0 when none is old enough."""
        oldest = "SELECT seq, time FROM events WHERE channel = ? ORDER BY seq LIMIT ?"
        query = f"SELECT coalesce(max(seq), 0) FROM ({oldest}) WHERE time < ?"
        (last,) = self._db.execute(query, (channel, PAGE, before)).fetchone()
        self._db.execute("DELETE FROM events WHERE channel = ? AND seq <= ?", (channel, last))
        return int(last)

    def forget_receipts(self, channel: str, keys: list[int]) -> None:
        self._db.execute(
            f"DELETE FROM receipts WHERE channel = ? AND key IN ({','.join('?' * len(keys))})", (channel, *keys)
        )

    def empty_log(self) -> bool:
        """The write-ahead log holds old copies of pages. False when a reader was in the way."""
        return not self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def _insert(self, statement: str, values: str, rows: list[Row]) -> None:
        """Many rows to a statement: after each one, this thread has to queue for the interpreter again."""
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE]
            self._db.execute(statement.format(",".join([values] * len(some))), [cell for row in some for cell in row])

    def _amend(self, channel: str, change: Event) -> None:
        query = (
            "SELECT event FROM events WHERE channel = ?1 AND seq = ?2 "
            "UNION ALL SELECT event FROM events WHERE channel = ?1 AND target = ?2"
        )
        for (event,) in self._db.execute(query, (channel, change.target)).fetchall():
            self._replace(channel, amended(_decode(event), change))

    def _replace(self, channel: str, event: Event) -> None:
        row = (event.target, _encode(event), channel, event.seq)
        self._db.execute("UPDATE events SET target = ?, event = ? WHERE channel = ? AND seq = ?", row)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield
