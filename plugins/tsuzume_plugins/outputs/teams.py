"""Microsoft Teams' CART captions address."""

import textwrap
from collections.abc import Mapping
from typing import ClassVar

from tsuzume.plugin_api import Delivery
from tsuzume_plugins.outputs.posting import Address, Poster

LONGEST = 120


class Teams(Poster[Address]):
    """Each post is a line. There are no numbers, so a retry after a timeout may repeat one."""

    shape = Address
    meanings: ClassVar[Mapping[int, str]] = {
        401: "the address has expired; make a new one in the meeting's options",
        404: "the meeting or its captions have not started",
    }
    hopeless = (400, 401)

    def bodies(self, delivery: Delivery) -> list[str]:
        if len(delivery.line) <= LONGEST:
            return [delivery.line]
        # The cues' lines already end at good places, which in Japanese cannot be told from spaces.
        bodies, rest = [""], delivery.line
        for line in (part for cue in delivery.cues for whole in cue.lines for part in textwrap.wrap(whole, LONGEST)):
            before, found, after = rest.partition(line)
            space = "" if found and not before else " "
            if len(bodies[-1] + space + line) > LONGEST:
                bodies.append("")
            bodies[-1] += (space if bodies[-1] else "") + line
            rest = after if found else rest
        return [body for body in bodies if body]
