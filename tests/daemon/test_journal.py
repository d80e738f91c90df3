import asyncio
import random
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from tests.serving import eventually
from tsuzume.errors import InputError
from tsuzume.journal import journal as journals
from tsuzume.journal.journal import Journal
from tsuzume.journal.records import Entry, Stored
from tsuzume.journal.store import FILE_NAME, Writer
from tsuzume.live.events import Event, retraction
from tsuzume.messages import Caption, Retraction


def caption(seq, text="words"):
    times = {"start": 0.0, "end": 1.0, "now": 1.0}
    message = Caption(seq=seq, text=text, verbatim=text, confidence=1.0, lang="en", level="standard", cues=[], **times)
    return Event(seq, {"standard": message})


def entry(*events, snapshot=b"", **fields):
    return Entry(
        time.time(), events[-1].seq, snapshot, False, [Stored(time.time(), event) for event in events], **fields
    )


@pytest.fixture
async def journal(tmp_path):
    journal = Journal(tmp_path)
    yield journal
    await journal.close()


def fail(*_, **__):
    raise sqlite3.OperationalError("disk I/O error")


async def test_writes_that_come_together_share_a_commit(journal, monkeypatch):
    commits, write = [], Writer.write
    monkeypatch.setattr(Writer, "write", lambda self, entries: (commits.append(len(entries)), write(self, entries)))
    assert all(await asyncio.gather(*(journal.write(f"c{number}", entry(caption(1))) for number in range(100))))
    assert commits == [100]
    assert len(await journal.channels()) == 100


async def test_a_disk_that_hangs_is_not_waited_for(journal, monkeypatch):
    released, write = threading.Event(), Writer.write
    monkeypatch.setattr(Writer, "write", lambda self, entries: (released.wait(60), write(self, entries)))
    with monkeypatch.context() as hurried:
        hurried.setattr(journals, "PATIENCE", 0.01)
        assert [await journal.write("news", entry(caption(seq))) for seq in (1, 2)] == [False, False]
    assert "not answering" in journal.problem
    released.set()
    await asyncio.to_thread(eventually, lambda: not journal.owes("news"))
    assert await journal.count("news", 0, 2) == 2


async def test_a_failing_disk_costs_bounded_memory_and_shows_no_withdrawn_words(journal, monkeypatch):
    await journal.write("news", entry(caption(1, "secret"), caption(2, "rude")))
    monkeypatch.setattr(Writer, "write", fail)
    assert not await journal.write("news", entry(retraction(3, 1), erases=True))
    await journal.write(
        "news", entry(caption(4), rewrite=lambda event: caption(2, "****") if event.seq == 2 else event)
    )
    for seq in range(5, 1000):
        await journal.write("news", entry(caption(seq)))
    assert journal.unwritten == journals.UNWRITTEN_EVENTS + 1
    first, second = (event.at("standard") for event in await journal.after("news", 0))
    assert isinstance(first, Retraction)
    assert second.text == "****"


async def test_only_old_events_and_ids_expire(journal):
    old = entry(*map(caption, range(1, 451)), receipts=dict.fromkeys(range(-250, 250), 7))
    old.time, old.events = 0, [Stored(0, event) for _, event in old.events]
    await journal.write("news", old)
    await journal.write("news", entry(caption(451), receipts={999: 7}))
    assert await journal.expire("news", None) == 0
    assert (await journal.saved("news", 0, 1000)).receipts == {999: 7}
    assert await journal.expire("news", 3600) == 450
    assert [event.seq for event in await journal.after("news", 0)] == [451]


def test_no_copy_of_replaced_words_stays_in_the_files(tmp_path):
    chance, gone, current = random.Random(0), [], {}
    with closing(Writer(tmp_path)) as writer:
        for turn in range(60):
            entries = {}
            for name in map(str, chance.sample(range(200), 50)):
                gone += [current[name]] if name in current else []
                current[name] = f"<{turn}:{name}>".encode()
                entries[name] = Entry(0, 0, current[name] * chance.randrange(3, 200), True)
            writer.write(entries)
        assert writer.empty_log()
        disk = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert all(words in disk for words in current.values())
    assert [words for words in gone if words in disk] == []


def test_a_rewrite_that_was_cut_short_is_remembered(tmp_path):
    with closing(Writer(tmp_path)) as writer:
        writer.write({"news": entry(caption(1), rewrite=lambda event: event)})
        writer.write({"news": entry(caption(2))})
        assert writer.rewrite("news", lambda event: event, 0) == 2
        assert writer.unfinished() == ["news"]
        assert writer.rewrite("news", lambda event: event, 2) is None
        assert writer.unfinished() == []


async def test_a_new_journal_has_a_new_epoch(tmp_path):
    epochs = []
    for fresh in (False, False, True):
        if fresh:
            (tmp_path / FILE_NAME).unlink()
        epochs.append((journal := Journal(tmp_path)).epoch)
        await journal.close()
    assert epochs[0] == epochs[1] != epochs[2]


async def test_a_newer_or_damaged_journal_is_refused_and_left_alone(tmp_path):
    path = tmp_path / FILE_NAME
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="version 99"):
        Journal(tmp_path)
    path.write_text("not a database" * 100)
    with pytest.raises(InputError, match="damaged"):
        Journal(tmp_path)
    assert path.read_text() == "not a database" * 100
