"""Where Japanese sentences, clauses and lines may end."""

from tsuzume.languages.breaks import Breaks


class JapaneseBreaks(Breaks):
    pass
