"""Shows that `kill -9` at any moment loses and repeats nothing.

python -m benchmarks.kills [--kills 100] [--seed 0]
"""

import argparse
import asyncio
import tempfile

from tests.daemon.crashes import survive
from tests.serving import Daemon


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        talks = asyncio.run(survive(daemon, arguments.kills, arguments.seed))
    finals, seen = sum(talk.acknowledged for talk in talks), sum(len(talk.seen) for talk in talks)
    print(f"{arguments.kills} kills: {finals} acknowledged utterances, each captioned once and in order")
    print(f"viewers resumed every time, and the {seen} captions that they saw are those in the journal")


if __name__ == "__main__":
    main()
