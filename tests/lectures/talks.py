"""Two small talks on three subjects each, written for these tests."""

ENGLISH = [
    [
        "Today I want to explain how a volcano builds up pressure in its magma chamber before an eruption.",
        "The magma chamber lies a few kilometres below the crater.",
        "Right.",
        "Gas dissolved in the magma forms bubbles as it rises.",
        "When the magma chamber cannot hold the gas, the volcano erupts and lava pours from the crater.",
        "It is loud.",
        "Thick lava traps more gas, so that kind of volcano has the most violent eruption.",
        "Ash from the eruption may cover the slopes of the volcano for years.",
    ],
    [
        "Now let's move on to the honey bee, and to how a colony shares out the work of the hive.",
        "A worker bee gathers nectar and pollen from flowers.",
        "Okay.",
        "Back in the hive, the bee dances to show the colony where the flowers are.",
        "The queen stays in the hive and lays the eggs of the whole colony.",
        "That's her job.",
        "Nectar is dried into honey, which feeds the colony through the winter.",
        "Without pollen from flowers the young bees in the hive would starve.",
    ],
    [
        "So my last topic is the mortgage, and why the interest rate decides what a loan really costs.",
        "A bank lends the borrower most of the price of the house.",
        "Yes.",
        "Each payment on the mortgage covers the interest first, and then a little of the loan.",
        "If the interest rate rises, the borrower pays the bank more for the same loan.",
        "You know that.",
        "A fixed interest rate protects the borrower, but the bank charges more for that mortgage.",
        "Early payments shorten the loan and save the borrower interest.",
    ],
]
JAPANESE = [
    [
        "本日はまず、火山の地下でマグマがたまり、噴火に至る仕組みについて説明します。",
        "マグマは火口の数キロ下にたまっています。",
        "はい。",
        "マグマが上昇すると、溶けていたガスが泡になります。",
        "ガスの圧力が限界を超えると火山は噴火し、火口から溶岩が流れ出します。",
        "粘り気の強い溶岩はガスを閉じ込めるので、激しい噴火になります。",
        "噴火のあと、火山の斜面は灰に覆われます。",
    ],
    [
        "次に、ミツバチの群れが巣の中で仕事を分担する方法についてお話しします。",
        "ミツバチは花から蜜と花粉を集めます。",
        "そうですね。",
        "巣に戻ったミツバチは、ダンスで花の場所を群れに伝えます。",
        "女王は巣に残り、群れのすべての卵を産みます。",
        "蜜は巣の中で濃くなり、群れの冬の食料になります。",
        "花粉がなければ、ミツバチの幼虫は育ちません。",
    ],
    [
        "最後に、住宅ローンの金利が返済の総額を左右する理由を取り上げます。",
        "銀行は住宅の代金の大部分を貸します。",
        "ええ。",
        "毎月の返済は、まず利息に充てられ、残りが元金に回ります。",
        "金利が上がると、同じ住宅ローンでも銀行への返済は増えます。",
        "金利を固定すれば安心ですが、住宅ローンの利息は高めになります。",
        "元金を早めに返済すれば、利息を減らせます。",
    ],
]
SUBJECTS = {"en": ENGLISH, "ja": JAPANESE}


def sentences(lang):
    return [sentence for subject in SUBJECTS[lang] for sentence in subject]


def timed(lang):
    """Utterances two seconds apart, with longer pauses between the subjects."""
    utterances, time = [], 0.0
    for subject in SUBJECTS[lang]:
        for text in subject:
            utterances.append({"text": text, "start": time, "end": time + 1.75})
            time += 2
        time += 3
    return utterances
