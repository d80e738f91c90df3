"""The linguistic score L: an n-gram model read by KenLM."""

import lzma
import math
import os
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import kenlm
import numpy as np

from tsuzume.errors import InputError
from tsuzume.languages.arrays import Floats, Ints


class Lattice(NamedTuple):
    """Every allowed caption as a path. A node is a word with what the model remembers there; node 0 is the start.

    Arcs are ordered so that all those into a node come before any out of it. The last node is the end.
    """

    source: Ints
    target: Ints
    join: Ints  # which join the arc makes
    likelihood: Floats  # ln P(the arc's word | the words before it)


class Trigrams:
    def __init__(self, path: Path) -> None:
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        try:
            if path.suffix == ".xz":
                # KenLM reads xz only where it was built against liblzma.
                with NamedTemporaryFile(suffix=".arpa") as plain:
                    plain.write(lzma.decompress(path.read_bytes()))
                    plain.flush()
                    self.model = kenlm.Model(plain.name, config)
            else:
                self.model = kenlm.Model(os.fspath(path), config)
        except (OSError, lzma.LZMAError) as error:
            raise InputError(f"cannot read the language model {path}: {error}") from error

    def lattice(self, spellings: list[str], joins: Ints) -> Lattice:
        """Expand joins, sorted by their right row, into arcs. Histories with equal KenLM states share a node."""
        new_state, score = kenlm.State, self.model.BaseScore
        start = new_state()
        self.model.BeginSentenceWrite(start)
        tokens = ["<s>", *spellings, "</s>"]
        nodes: list[dict[object, int]] = [{start: 0}, *({} for _ in tokens[1:])]
        arcs: list[float] = []
        count, after = 1, new_state()
        for join, (left, right) in enumerate(joins.tolist()):
            token, reached = tokens[right], nodes[right]
            for before, source in nodes[left].items():
                log10 = score(before, token, after)
                target = reached.setdefault(after, count)
                if target == count:
                    count, after = count + 1, new_state()
                arcs += (source, target, join, log10)
        columns = np.fromiter(arcs, np.float64, len(arcs)).reshape(-1, 4).T
        source_nodes, target_nodes, made = np.ascontiguousarray(columns[:3], np.int64)
        ends = np.minimum(target_nodes, count - len(nodes[-1]))
        return Lattice(source_nodes, ends, made, columns[3] * math.log(10))
