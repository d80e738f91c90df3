import numpy as np
import pytest

import tsuzume
from tsuzume.condensing.condenser import load_condenser


def every_caption(text):
    candidates = load_condenser("ja").prepare(text)
    [sentence] = candidates.sentences
    lengths = np.flatnonzero(np.isfinite(sentence.paths.scores))
    return [candidates.caption(sentence.kept(length), length).text for length in lengths]


@pytest.mark.parametrize(
    ("text", "kept", "needed"),
    [
        ("私はあしたの会議には行きません。", "行き", "行きません"),
        ("濡れた手でスイッチに触ってはいけません。", "触っ", "濡れた手で"),
        ("この川はおそらく今夜あふれます。", "あふれ", "おそらく"),
        ("男は詐欺の疑いできのう逮捕されました。", "逮捕", "疑い"),
        ("雨が降れば、あすの試合は中止になります。", "中止", "降れば"),
        ("警察は現場で偽の一万円札を見つけました。", "一万円札", "偽の"),
        ("あすの最低気温は氷点下5度になりそうです。", "5度", "氷点下"),
        ("窓口は午前9時から午後5時まで開いています。", "5時", "9時"),
        ("被告の話では、先に手を出したのは店員でした。", "店員", "被告の話"),
        ("会社は製品に欠陥はないと強く主張しています。", "欠陥", "主張"),
        ("市は新作の「海の見える小さな町」をきのう公開しました。", "町", "「海の見える小さな町」"),
        ("祖母はあの町で長く店を営んでいました。", "町", "あの"),
        ("そのため会議の開始が三十分遅くなりました", "三", "三十分"),
        ("株価は300円以上値上がりしました以上ニュースでした", "株価", "値上がり"),
        ("九州の南部では、あすの朝にかけて激しい雨が降る見込みです。", "雨", "九州"),
        ("九州の南部では、あすの朝にかけて激しい雨が降る見込みです。", "雨", "南部"),
        ("彼は日本の競泳選手として史上初の三連覇を果たした。", "史上初", "競泳選手として"),
        ("男は7月から8月にかけて自宅で絵を描いた。", "かけて", "7月から8月に"),
        ("保健所は、加熱していない鶏の肉の販売を当分のあいだ禁止しました。", "販売", "鶏の"),
        ("来月から、保険証をなくした方は、窓口での手続きが必要です。", "手続き", "なくした"),
        ("主催者の発表では、沿道におよそ五万人が集まりました。", "五万人", "主催者"),
        ("高さは、県によると三メートル、市によると五メートルでした。", "五メートル", "市によると"),
        ("兄は東京で就職したが、弟は地元の大学に進んだ。", "兄は", "就職"),
        ("国の支援と県の支援を、どちらも今月中に申請します。", "と", "県の"),
        ("先に着いたのは兄、反対でした、弟のほうですね。", "兄", "弟"),
        ("熱のあるときに、一人で山へ入ったらあかんのです。", "入っ", "あかん"),
        ("来年の大会は、札幌で開かれることとなった。", "開かれ", "こととなった"),
        ("会社は「製品に問題はなく、回収はしない」としている。", "回収", "とし"),
        ("県大会で優勝した人には、来年の参加費をすべて免除します。", "免除", "優勝した"),
        ("東町の人口は五千人で、西町の人口は三千人です。", "三千人", "西町"),
        ("このがんは、若い女性の死因の第1位となっている。", "第1位", "女性"),
        ("住民は、業者に土地を無理に売らされたとしています。", "売らさ", "たとし"),
        ("この古い橋は、来年の春までに架け替える必要がある。", "架け替え", "必要"),
        ("効果があると言われていますが、根拠はありません。", "効果", "ありません"),
    ],
)
def test_what_is_kept_keeps_what_it_needs_at_every_length(text, kept, needed):
    captions = [caption for caption in every_caption(text) if kept in caption]
    assert captions
    assert all(needed in caption for caption in captions), captions


def test_brackets_stay_paired_at_every_length():
    captions = every_caption(
        "監督は「本当に、最後までよく走ってくれた選手たちに感謝したい」と笑顔で（記者団に）話しました。"
    )
    assert len(captions) > 5
    assert all(c.count("「") == c.count("」") == 1 and c.count("（") == c.count("）") for c in captions), captions


def test_a_passive_never_turns_active():
    assert all(
        "された" in caption or "されました" in caption
        for caption in every_caption("きのう駅前で男性が殺害されました。")
    )


def test_a_news_credit_may_go():
    assert tsuzume.condense("共同通信によると、首相はあす帰国する。", ratio=0.6).text.startswith("首相は")


@pytest.mark.parametrize(
    ("spoken", "fluent"),
    [
        ("えーと、あのー、会議はですね、三時からです。", "会議は、三時からです。"),
        ("会議はえー三時からあのー始まります", "会議は三時から始まります"),
        ("あの、あの人が来ました。", "あの人が来ました。"),
        ("この町はですね。", "この町は。"),
        ("三時からですね。", "三時からですね。"),
        ("これは、これは大事です。", "これは大事です。"),
        ("一人一人が考えます。", "一人一人が考えます。"),
        ("母の母の家です。", "母の母の家です。"),
        ("開演は午後六時、いや、七時です。", "開演は午後七時です。"),
        ("風は北から、失礼しました、南から吹きます。", "風は南から吹きます。"),
        ("子どもは注射がいやだと泣きました。", "子どもは注射がいやだと泣きました。"),
        ("𠮷野家でｶﾌｪ☕ f***", "𠮷野家でｶﾌｪ☕ f***"),
        ("ありがとうございます。" * 30, "ありがとうございます。"),
    ],
)
def test_disfluencies_go_and_their_lookalikes_stay(spoken, fluent):
    assert tsuzume.condense(spoken, ratio=1).text == fluent
