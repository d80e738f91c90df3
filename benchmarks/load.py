"""What the daemon's benchmarks share: made-up news to send, and a process's use of CPU and memory."""

import os
import random
import re
from pathlib import Path

CHARACTERS_A_SECOND = 7.5  # brisk enough that every sentence has to be condensed
WORDS_A_SECOND = 220 / 60

_PARTS = {
    "ja": [
        ["えー、今日の午前、", "さて、先週の金曜日に、", "あのー、昨日の夕方、", "また、今月に入って、"],
        ["市の教育委員会は", "県の防災担当者は", "地元の鉄道会社は", "大学の研究グループは", "商店街の組合は"],
        ["およそ{n}人を対象にした新しい調査の", "{n}か所の施設で進めてきた大規模な点検の", "{n}回目となる実験の"],
        ["詳しい結果を正式に発表しました。", "報告書をようやく公開しました。", "内容を住民に丁寧に説明しました。"],
    ],
    "en": [
        ["Um, earlier this morning,", "Well, on Friday last week,", "Late yesterday evening,", "And now, this month,"],
        ["the city's board of education", "the local railway company", "a research group at the university"],
        ["finally published the detailed results", "formally announced the main findings", "explained the outcome"],
        ["of a new survey of about {n} people.", "of a major inspection at {n} sites.", "of {n} recent experiments."],
    ],
}


class Speaker:
    """Says sentences of some 45 characters or 20 words, each as four timed finals."""

    def __init__(self, seed, lang="ja"):
        self._random, self._lang = random.Random(seed), lang
        self._time, self._count = 0.0, 0

    def sentence(self, number=None):
        number = self._random.randrange(2, 10_000) if number is None else number
        return [self.timed(self._random.choice(choices).format(n=number)) for choices in _PARTS[self._lang]]

    def announcement(self):
        """A short sentence as eight finals, the way that recognisers which settle word by word send it."""
        number = str(self._random.randrange(2, 10_000))
        return [self.timed(word) for word in ("えー", "次は", number, "番の", "方", "窓口", "へ", "どうぞ。")]

    def whole_sentence(self):
        parts = self.sentence()
        text = ("" if self._lang == "ja" else " ").join(part["text"] for part in parts)
        return parts[-1] | {"text": text, "start": parts[0]["start"]}

    def timed(self, text):
        seconds = len(text) / CHARACTERS_A_SECOND if self._lang == "ja" else len(text.split()) / WORDS_A_SECOND
        start, self._time, self._count = self._time, self._time + seconds, self._count + 1
        return {"text": text, "id": self._count, "start": round(start, 3), "end": round(self._time, 3)}


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
