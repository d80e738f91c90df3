"""Words that are often mere chat, in places where they are not: "the village well", "fair and just"."""

from collections.abc import Iterator

from tsuzume.languages.en.tree import Tree
from tsuzume.languages.word_lists import word_set

_LOOKALIKES = word_set("well right just still honestly literally seriously clearly simply pretty then even")
_COMPLETED = word_set("NOUN VERB ADV")
_MODIFIABLE = word_set("VERB AUX ADJ ADV PART")
_AFTER_EMPHATIC_RIGHT = word_set("now here there across through")
_CHAT_OPENERS = word_set("as so oh okay yes yeah all now")
_MARGINS = word_set("above below under over short wide outside inside beyond behind ahead past before after off within")


def meant_words(tree: Tree) -> Iterator[tuple[int, int, str]]:
    """The first and last word of each run that must stay whole, and why."""
    spellings, tags = tree.spellings, tree.tags
    for at in range(1, tree.count):
        if spellings[at] not in _LOOKALIKES or tree.paused[at - 1] or spellings[at - 1] in _CHAT_OPENERS:
            continue
        follows = at + 1 < tree.count and not tree.paused[at]
        if follows and tags[at - 1] in ("DET", "ADP") and tags[at + 1] in ("NOUN", "PROPN"):
            yield at, at + 1, "one term"  # a just cause, the then mayor
        elif spellings[at] in ("then", "even"):
            yield from [(at - 1, at, "completes it")] if tags[at - 1] == "AUX" and not follows else []
        elif spellings[at] == "just":
            if follows and spellings[at + 1] in _MARGINS:
                yield at, at + 1, "limits it"
            elif spellings[at - 1] == "and" and at > 1 and tags[at - 2] in ("ADJ", "NOUN") and tags[at + 1] != "VERB":
                yield at - 1, at, "one term"
        elif spellings[at] == "well" and follows and (spellings[at + 1] in _MARGINS or tags[at + 1] == "ADJ"):
            yield at - (tags[at - 1] == "NOUN"), at + 1, "limits it"
        elif spellings[at] in ("well", "right"):
            if tags[at - 1] != "CCONJ" and not (follows and spellings[at + 1] in _AFTER_EMPHATIC_RIGHT):
                yield at - 1, at, "completes it"
        elif (tags[at - 1] in _COMPLETED or spellings[at - 1] == "be") and not (
            follows and tags[at + 1] in _MODIFIABLE
        ):
            yield at - 1, at, "completes it"  # lie quite still; answer each question honestly
