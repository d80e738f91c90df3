"""Words that change what a sentence asserts. Entries are lemmas or spellings."""

from functools import lru_cache

from tsuzume.languages.word_lists import word_set

NEGATION, REVERSING, HEDGE, CONDITION, CLAIM, DENIAL, MODIFIER, BOUND, UNIVERSAL, META = (1 << k for k in range(10))
OVERTURNING = NEGATION | CLAIM | DENIAL
FRAMING = OVERTURNING | REVERSING | HEDGE | CONDITION
QUALIFIERS = {
    NEGATION: "negation",
    HEDGE: "hedge",
    CONDITION: "condition",
    CLAIM | DENIAL: "the claim's frame",
    MODIFIER | REVERSING: "modifier that changes the meaning",
}

_WORDS = {
    NEGATION: """not no never none nobody nothing nowhere neither nor cannot without hardly scarcely barely rarely
        seldom few no-one non zero dont doesnt didnt isnt arent wasnt werent cant couldnt wouldnt shouldnt hasnt
        havent hadnt mustnt aint""",
    # What depends on these does not, or must not, happen.
    REVERSING: """fail failure refuse refusal unable inability lack absence avoid stop cease quit halt prevent ban
        banned forbid forbidden prohibit prohibited prohibition outlaw bar barred illegal unlawful unsafe impossible
        refrain beware against cancel suspend restrict exempt exclude ineligible neglect forget unwilling reluctant
        incapable unaware block discourage abolish scrap withhold offence offense veto oppose insufficient disallow
        abstain decline resist omit miss deter disqualify off-limits unfit dangerous revoke""",
    HEDGE: """may might could maybe perhaps possibly probably likely unlikely apparently allegedly reportedly
        supposedly seemingly presumably purportedly ostensibly arguably potentially conceivably reputedly evidently
        hopefully theoretically hypothetically tentatively provisionally unofficially nominally supposed seem appear
        suspect suspected suspicion fear feared doubt doubtful possible probable possibility chance risk threat
        unclear uncertain unsure suggest guess suppose reckon presume assume estimate predict forecast expect believe
        think hope wonder whether theory principle hypothesis conceivable plausible""",
    CONDITION: """if unless until till provided providing assuming supposing whenever except excepting excluding
        barring insofar pending depending permitting otherwise else""",
    CLAIM: """claim allege allegation accuse accusation rumour rumor rumoured rumored speculate speculation insist
        assert assertion contend maintain argue boast pretend purport legend gossip hearsay propaganda conspiracy
        unconfirmed unverified unproven unsubstantiated tale superstition suggestion imply preach trick allegedly
        supposedly reportedly apparently imagine folklore""",
    DENIAL: """deny denial false untrue myth hoax fake fabricate fabrication dispute refute reject dismiss debunk
        disprove retract contradict misconception nonsense wrong incorrect mistaken baseless unfounded disagree
        falsehood fiction joke kidding scam misleading contest inaccurate rubbish discredit""",
    MODIFIER: """former formerly ex late previous previously onetime one-time erstwhile retired outgoing incoming
        future prospective would-be aspiring acting interim caretaker temporary temporarily deputy vice assistant
        associate shadow junior trainee honorary elect designate alleged suspected accused supposed purported reputed
        presumed apparent reported rumoured rumored so-called self-styled self-proclaimed self-described self-declared
        possible probable potential likely unlikely expected projected predicted forecast estimated planned proposed
        intended scheduled draft provisional preliminary tentative pending unofficial unconfirmed unverified unproven
        disputed claimed perceived assumed imagined imaginary fictional fictitious hypothetical theoretical mythical
        virtual simulated mock fake faked false bogus phony phoney sham forged counterfeit fraudulent imitation
        replica toy dummy artificial synthetic faux pretend staged model practice spoof substitute attempted failed
        foiled aborted abortive botched thwarted unsuccessful unsuccessfully cancelled canceled abandoned rejected
        withdrawn suspended postponed expired defunct disused ousted deposed disgraced sacked missed missing lost near
        partial partially partly half semi quasi pseudo wrong wrongly wrongful wrongfully falsely mistakenly mistaken
        incorrectly erroneously accidentally accidental unintentionally inadvertently unknowingly unwittingly
        involuntary conditional conditionally almost nearly virtually practically once originally initially briefly
        negative positive minus opposite other same only sole illegal illegally legally unlawful unlicensed
        unauthorised unauthorized left right upper lower north south east west northern southern eastern western first
        second third fourth fifth last next net gross average median maximum minimum annual monthly weekly daily
        hourly quarterly less least fewer more most too enough little insufficient inadequate limited sometimes
        occasionally usually often mostly mainly largely generally typically normally slightly somewhat instead longer
        anymore yet ago either poorly badly decaffeinated estranged amateur decoy knockoff pirated bootleg stolen
        adopted adoptive foster step surrogate stand-in understudy reserve backup unmanned putative notional nominal
        ostensible seeming presumptive eventual imminent impending looming threatened promised recommended suggested
        contested discredited doctored manipulated edited cloned plastic cardboard stuffed inflatable miniature
        misleadingly deceptively dishonestly fraudulently jokingly sarcastically figuratively naively unfairly
        unjustly improperly secretly narrowly posthumously symbolically inner outer empty rear front spare raw
        frozen excessive latent dormant mild moderate benign passive indirect secondhand diluted blank""",
    BOUND: """about around approximately roughly nearly almost some over under above below beyond within up down least
        most more less fewer than only minus plus negative circa upwards close between estimated another additional
        extra further top bottom first last next past every each per average maximum minimum barely""",
    UNIVERSAL: "all every each any anyone anybody anything everyone everybody everything those only always whoever",
    # Talk about the talk: the programme, the lesson and the audience.
    META: """say tell mention talk speak hear listen watch look see show join welcome thank remind reminder remember
        recall note notice explain describe discuss ask question answer story news report reporter correspondent
        coverage bulletin programme program newsroom studio headline update detail picture slide page map chart
        lecture lesson class topic point moment minute second bit word way thing part stuff sort kind course anyway
        honest honestly frankly sorry afraid glad pleased please interesting worth sum recap summary start begin
        finish turn move back let know imagine understand mean guess viewer listener folks everybody everyone
        gentleman here today tonight morning evening afternoon earlier later shortly now quick quickly briefly""",
}
_CUES: dict[str, int] = {}
for _cue, _entries in _WORDS.items():
    for _entry in _entries.split():
        _CUES[_entry] = _CUES.get(_entry, 0) | _cue


@lru_cache(maxsize=1 << 15)
def cues_of(spelling: str, lemma: str) -> int:
    found = _CUES.get(spelling, 0) | (_CUES.get(lemma, 0) & ~(MODIFIER | BOUND | CONDITION))
    if spelling.endswith("n't"):
        found |= NEGATION
    if spelling.startswith(
        ("ex-", "intra-", "inter-", "non", "anti", "pro-", "pre-", "post-", "mid-", "semi", "then-", "un", "self-")
    ):
        found |= MODIFIER * (not spelling.startswith(("uni", "under")))
    if spelling.endswith(("-free", "less", "-like", "-elect", "-to-be", "-only", "-style")) or spelling.startswith(
        ("worst-", "best-")
    ):
        found |= MODIFIER
    return found


# Neutral reporting. Only these verbs, with only these sources, may be deleted from what they report.
REPORTING = word_set(
    "say tell report confirm announce explain add note state show reveal learn hear know see find mention remember "
    "recall notice mean realise realize stress emphasise emphasize remind be turn point write"
)
SPEAKERS = word_set("i we you me us let")
CREDITS = word_set(
    "police official authority spokesman spokeswoman spokesperson correspondent reporter agency office bureau service "
    "department ministry forecaster meteorologist reuters ap bbc cnn abc nbc cbs npr afp press news newspaper times "
    "post figure statistics data census firefighter coastguard"
)
# The subjects of lead-ins such as "the point is that".
LEAD_INS = word_set("point thing fact truth news line reality upshot result message finding lesson takeaway key topic")
# Verbs whose complement is somebody's word or thought rather than fact.
SAYING = word_set(
    "say tell think believe feel claim insist argue allege deny suggest warn add write report state declare promise "
    "vow hope fear expect suspect guess suppose reckon admit maintain contend testify predict estimate ask reply "
    "explain announce hear understand seem appear recall complain assert swear convince persuade assure"
)
# Verbs of "if you like" and "if you're just joining us", which set no real condition.
COURTESIES = word_set(
    "join like will imagine look remember recall think wonder miss tune notice see cast watch may believe forgive "
    "pardon excuse interested"
)

# Adverbs that add only emphasis or flow, and so limit nothing.
EMPHASIS = word_set(
    "really actually just simply very also even still now then so well basically obviously clearly certainly "
    "definitely absolutely indeed truly honestly frankly literally however though anyway meanwhile again already "
    "currently please ever therefore thus finally here quite pretty extremely unfortunately sadly"
)
# Under a negation these set its degree: "not very safe" does not say "not safe".
DEGREES = word_set("very quite just simply absolutely extremely again so even")
DIRECTIONS = word_set(
    "away back off out up down over in on home ahead apart aside around along forward together behind through there "
    "abroad indoors outdoors inside outside alone short far clear"
)
TIMES = word_set(
    "today tonight yesterday tomorrow morning afternoon evening night week weekend month year day time moment monday "
    "tuesday wednesday thursday friday saturday sunday january february march april may june july august september "
    "october november december spring summer autumn winter decade century hour minute"
)
# Prepositions and conjunctions whose phrase limits or reverses what it modifies.
LIMITING = word_set(
    "without except unless until till pending barring excluding than against instead rather versus per unlike apart "
    "aside depending subject as like"
)
CONDITIONAL_NOUNS = word_set(
    "case event condition proviso exception absence circumstance theory principle paper understanding assumption "
    "completion approval receipt part extent average mistake accident error kind vain"
)
# As in "in her view" and "by his own account".
VIEWPOINTS = word_set(
    "opinion view eye telling account word version estimation mind judgement judgment dream testimony"
)
SETTINGS = word_set("in on at during after before since near outside across throughout")
# Adjectives that often name a kind of thing rather than describe one: dry ice, a black hole.
CLASSIFYING = word_set(
    "black white red green blue yellow brown grey gray golden dry hot cold wild sweet soft hard high low prime "
    "multiple electric natural common civil public private social real solar nuclear polar dark heavy standard square "
    "right blind deaf mental foreign domestic super grand open"
)
# Verbs that are whole without a complement.
COMPLETE_VERBS = word_set(
    "die arrive resign retire win lose collapse explode crash escape survive disappear vanish happen occur begin "
    "start end close open continue resume return leave fail agree vote speak work sleep wait recover improve spread "
    "strike erupt sink burn meet testify apologise apologize flee surrender reopen launch change grow rise fall exist"
)
# Verbs that need their prepositional phrase even with an object, or in the passive.
PHRASAL_VERBS = word_set(
    "put place set lay keep take bring send give get make turn throw leave hold lead drive push pull force accuse "
    "charge convict acquit suspect clear prevent stop ban bar protect save describe regard refer treat view see "
    "compare provide supply link connect tie relate blame base locate situate involve associate aim name know call "
    "consider replace exchange swap mistake confuse attribute devote subject sentence deprive rob strip remind inform "
    "warn limit restrict confine expose divide multiply convert equip fill spend owe pour surround compose design "
    "intend mean care talk think depend rely deal grow become remain stay suppose rule run finish schedule expect "
    "cause follow accompany mix combine add use"
)
# Nouns that say little without what follows them.
HOLLOW = word_set(
    "exchange return favour favor behalf spite "
    "lot number amount couple series kind sort type part piece bit group pair set range variety majority minority "
    "rest half third quarter share portion proportion total average rate level degree lack absence risk chance "
    "possibility threat danger fear sign evidence proof suspicion allegation accusation claim report rumour rumor "
    "idea notion fact question issue matter case cause effect result reason way means form state sense source end "
    "beginning start middle top bottom side edge front back centre center heart head member one thing something "
    "anything nothing people person use cost price value size loss rise fall increase decrease drop cut ban attempt "
    "plan effort ability right need decision order call demand charge count favour favor behalf terms verge brink "
    "point name nature role period time place area dozen hundred thousand million billion death murder killing son "
    "daughter wife husband mother father brother sister friend owner victim copy replica model picture photo statue "
    "version likelihood probability hope promise prospect intention difference access limit capital message "
    "suggestion finding belief theory story news word attention"
)
UNITS = word_set(
    "percent cent point degree celsius fahrenheit centigrade dollar pound euro yen penny pence metre meter kilometre "
    "kilometer mile foot feet inch yard gram kilogram kilo milligram microgram ton tonne litre liter millilitre "
    "gallon ounce second minute hour day week month year square cubic nautical basis percentage mph kph km kg mg ml "
    "cm mm am pm o'clock c f bc ad gmt times fold"
)
NUMBER_WORDS = word_set(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion "
    "trillion dozen half quarter third thirds quarters hundreds thousands millions billions dozens tens twice"
)


@lru_cache(maxsize=1 << 15)
def is_number(spelling: str) -> bool:
    return "0" in spelling or spelling.partition("-")[0] in NUMBER_WORDS
