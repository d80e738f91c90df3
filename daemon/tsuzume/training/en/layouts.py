"""The shapes of the networks that tag and parse English."""

from tsuzume.languages.en import second_look, syntax, tagging
from tsuzume.languages.network import Layout
from tsuzume.training.templates import each

TAGGER = Layout(
    tagging.COLUMNS,
    tagging.SLOTS,
    wide=["w.suffix", "w.middle"],
    deep=[
        *each("w", "word form suffix ending prefix broad middle fine pause"),
        *each("b1 a1", "form ending broad middle shape"),
        *each("b2 a2", "form broad"),
        *("w.shape w.proper", "w.shape w.common b1.pause", "b1.pause", "a1.pause", "b3.broad", "a3.broad"),
        *("w.form b1.broad", "w.form a1.broad", "b1.proper w.proper a1.proper"),
    ],
    outputs=len(tagging.TAGS),
    hidden=48,
    wide_bits=12,
    deep_bits=16,
)
_PAIR = "d.tag h.tag side"
GRAMMAR = Layout(
    syntax.COLUMNS,
    syntax.SLOTS,
    wide=[
        *("d.tag h.tag distance", "d.word h.tag side", "d.tag h.word side", "d.word h.word side"),
        *("d.middle h.middle side", "d.lead d.class h.word side", "d.lead d.middle h.broad side"),
        *("d.opener d.tag h.word side", "d.word h.class distance", "d.lead d.class h.class distance"),
        *(f"{_PAIR} {other}" for other in ("verbs finite rivals", "after_d.class before_h.class", "links pauses")),
        *(f"{_PAIR} {other}" for other in ("before_d.class after_h.class", "d.opener d.run_up", "h.opener h.run_up")),
    ],
    deep=[
        *each("d h", "form tag middle lead lead_tag beyond opener"),
        *each("before_d after_d before_h after_h", "tag"),
        *("before_d.pause d.pause", "before_h.pause h.pause", "d.run_up d.verbs_before", "h.run_up h.verbs_before"),
        *("distance", "side pauses", "side verbs finite", "side nouns links", "rivals twins", "likeness", _PAIR),
    ],
    hidden=64,
    wide_bits=20,
    deep_bits=15,
)
RELATION_LABELS = Layout(
    syntax.COLUMNS,
    syntax.RELATION_SLOTS,
    wide=["d.tag h.tag side", "marker.form d.class h.class"],
    deep=[
        *each("d h", "form tag middle"),
        *each("before_d after_d before_h first inner sibling next_sibling above", "tag"),
        *(
            "first.form",
            "marker.form",
            "marker.tag",
            "inner.form",
            "before_first.pause last.pause",
            "distance",
            "own",
            "others",
            "d.shape h.shape",
        ),
        "d.tag h.tag side",
    ],
    outputs=len(syntax.RELATIONS),
    hidden=48,
    wide_bits=12,
    deep_bits=15,
)
RETAGGER = Layout(
    syntax.COLUMNS,
    second_look.RETAG_SLOTS,
    wide=["w.tag rival lead"],
    deep=[
        *each("w", "form tag middle ending lead_tag opener run_up"),
        *each("b1 a1", "tag form"),
        *each("b2 a2 verb_before verb_after", "tag"),
        *("rival", "w.tag rival", "other_finite", "verb_before.form", "a1.beyond", "b1.pause w.pause"),
        *("verb_after.opener", "verb_after.run_up", "b1.lead_tag", "w.shape w.proper"),
    ],
    outputs=len(tagging.TAGS),
    hidden=48,
    wide_bits=13,
    deep_bits=14,
)
REPARSER = Layout(
    syntax.COLUMNS,
    second_look.SHORTLIST_SLOTS,
    wide=[
        *("odds", "d.class odds", "d_marker.form h.word side", "d_marker.form d.middle h.middle"),
        *("d_marker.form d.class h_marker.form h.class", "d_marker.form d.word h.class", "d.word h.word"),
        *(
            f"{_PAIR} {other}"
            for other in ("sibling.tag", "above.tag h_side", "d_kin d_marker.tag", "h_kin h_marker.tag")
        ),
    ],
    deep=[
        *each("d h", "form tag broad"),
        *each("d_marker h_marker opening", "form tag"),
        *("odds", "d_kin", "h_kin", "edge.pause", "edge.tag", "sibling.tag", "above.tag", "h_side", "distance"),
        *("side pauses", "side verbs finite", "likeness", _PAIR),
    ],
    hidden=48,
    wide_bits=18,
    deep_bits=15,
)
