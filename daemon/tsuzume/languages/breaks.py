"""Where sentences, clauses and lines may end."""


class Breaks:
    pass
