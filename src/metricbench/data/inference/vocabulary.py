"""The words of common answer scales, in English."""

# One scale to a paragraph, lowest first. Words between slashes have the same place.
_SCALES = """
never / not at all / none of the time < almost never / hardly ever / very rarely < rarely / seldom /
a little of the time < occasionally / several days < sometimes / some of the time < about half the
time / more than half the days < fairly often < often / frequently / regularly < very often / very
frequently < usually / mostly / most of the time < almost always / nearly always / nearly every day
< always / all the time / all of the time / constantly

never < rarely / less often < yearly / annually / once a year < less than monthly / less than once a
month / a few times a year / several times a year < quarterly < monthly / once a month < fortnightly
/ a few times a month / several times a month < weekly / once a week < a few times a week / several
times a week < most days < daily / every day / once a day < several times a day / hourly

terrible / awful < very poor / very bad < poor / bad < below average < fair < average / ok / okay /
acceptable / satisfactory / adequate / neutral < above average < good < very good / vgood < great <
excellent < outstanding

none / no / zero < very low / vlow / lowest < low < lower middle < medium / med / mid / middle /
moderate / average / normal / intermediate < upper middle < high < very high / vhigh / highest <
critical / extreme

none / no / absent / normal < minimal < very mild < mild / slight / light / minor < moderate <
moderately severe < severe / heavy / major / serious < very severe < extreme / critical

xs / tiny / very small / extra small < s / small < m / medium / med < l / large / big < xl / very
large / extra large < xxl / huge

not at all / none / not < not very / not too / very little < slightly / a little / a little bit /
little < somewhat / some < moderately / a moderate amount < fairly < quite / quite a bit < very / a
lot / much < very much / a great deal < extremely < completely

much worse < worse < slightly worse / somewhat worse / a little worse < same / the same / about the
same / no change / unchanged < slightly better / somewhat better / a little better < better /
improved < much better / much improved

definitely not / definitely no < probably not / probably no < maybe / possibly / might or might not
/ unsure / not sure < probably / probably yes < definitely / definitely yes

none / no schooling < primary / primary school / elementary / grade school < less than high school /
some high school < secondary / secondary school / high school < some college < associate < bachelor
/ bachelors / college / university / tertiary / undergraduate < master / masters / graduate /
postgraduate < doctorate / phd

unstable < mod stable / moderately stable < stable

underweight < normal / healthy < overweight < obese

beginner / novice < intermediate < advanced < expert

zero / none / no < one / once < two / twice < three < four < five < six < seven < eight < nine < ten

first < second < third < fourth < fifth < sixth

0 < i < ii < iii < iv < v < vi
"""
SCALES = [
    [step.split(" / ") for step in " ".join(scale.split()).split(" < ")]
    for scale in _SCALES.split("\n\n")
]

# Scales with two poles: the words for each, and how far an adverb goes towards it.
OPPOSITES = {
    "agree": "disagree",
    "satisfied": "dissatisfied unsatisfied",
    "likely": "unlikely",
    "happy": "unhappy",
    "important": "unimportant",
    "comfortable": "uncomfortable",
    "easy": "difficult hard",
    "good": "bad poor",
    "positive": "negative",
    "approve": "disapprove",
    "support": "oppose",
    "like": "dislike",
}
STRENGTHS = {
    **dict.fromkeys(["slightly", "a little", "mildly"], 1),
    **dict.fromkeys(["somewhat", "tend to", "rather", "partly", "partially", "fairly"], 2),
    **dict.fromkeys(["moderately", "quite", "mostly"], 3),
    "": 4,
    **dict.fromkeys(["very", "strongly", "highly"], 5),
    **dict.fromkeys(["extremely", "completely", "totally", "fully", "very strongly"], 6),
}
