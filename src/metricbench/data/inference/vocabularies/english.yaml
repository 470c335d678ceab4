# The words of answer scales. Each language's file has the same keys. Letter case, accents and
# punctuation do not count, and "/" parts words that have the same place.

# Lowest first. A word that is listed at two steps may stand at either, so that it has no certain
# order beside the words of those steps.
scales:
  - never / not at all / none of the time / at no time / not ever < almost never / hardly ever /
    very rarely / very seldom < rarely / seldom / a little of the time / infrequently / not often /
    not very often < occasionally / once in a while / now and then / from time to time /
    several days < sometimes / some of the time / at times / once in a while / now and then /
    from time to time < about half the time / about half of the time / half the time / a good bit
    of the time / more than half the days < fairly often / quite often / somewhat often < often /
    frequently / regularly / quite often / a lot of the time < very often / very frequently /
    usually / most of the time < mostly / usually / most of the time / most times < almost always /
    nearly always / nearly every day / almost every time < always / all the time / all of the time /
    constantly / every time
  - never / not at all < rarely / seldom / less often / less frequently / almost never < less than
    once a year < yearly / annually / once a year / once a year or less < less
    than monthly / less than once a month / a few times a year / several times a year / quarterly <
    monthly / once a month / monthly or less / about once a month < fortnightly / every two weeks /
    a few times a month / several times a month / 2 4 times a month < weekly / once a week / about
    once a week < a few times a week / several times a week / more than once a week / 2 3 times a
    week < most days / almost daily / almost every day / nearly every day / 4 or more times a week /
    daily or almost daily < daily / every day / everyday / once a day < several times a day /
    multiple times a day / more than once a day / a few times a day < hourly < almost constantly /
    constantly
  - never < rarely / seldom < occasionally / sometimes < weekly < daily / every day / everyday
  - terrible / awful / extremely bad / extremely poor < very poor / very bad / terrible / awful <
    poor / bad / not good / unsatisfactory < below average / needs improvement / fair < fair /
    neutral / neither good nor bad / neither good nor poor / neither poor nor good < average / ok /
    okay / acceptable / satisfactory / adequate / neutral < above average / good < very good /
    vgood < great < excellent < outstanding / exceptional
  - terrible < very poor < poor < below average < average < above average < good < very good <
    excellent
  - far below average / well below average < below average < slightly below average / somewhat
    below average < average / about average < slightly above average / somewhat above average <
    above average < far above average / well above average
  - unacceptable / unacc < acceptable / acc < good < very good / vgood
  - none / no / zero < extremely low < very low / vlow / lowest < low < lower middle / somewhat low <
    medium / med / mid / middle / moderate / average / normal / intermediate / neutral < upper
    middle / somewhat high < high < very high / vhigh / highest < critical / extreme / extremely high
  - lower < working / lower middle < middle < upper middle < upper
  - none / no / absent / normal < minimal < very mild < mild / slight / light / minor < moderate <
    moderately severe < severe / heavy / major / serious < very severe < extreme / critical /
    profound / worst possible
  - xs / tiny / very small / extra small < s / small < m / medium / med < l / large / big < xl /
    very large / extra large < xxl / huge
  - not at all / none / not / none at all / nothing / nothing at all < not very / not too / not so /
    not much / not very much / not too much / not really / very little / hardly any < slightly /
    a little / a little bit / little / only a little / a bit / not much / not very much / not too
    much < somewhat / some / to some extent < moderately / a moderate amount / a fair amount <
    fairly / a fair amount < quite / quite a bit / quite a lot < very / a lot / much / to a great
    extent < very much / a great deal < extremely < completely
  - not at all < very small < small / little < some / moderate < large / great < very large /
    very great
  - very much worse < much worse / a lot worse < worse / somewhat worse < slightly worse /
    somewhat worse / a little worse / minimally worse < same / the same / about the same / no
    change / unchanged / stayed the same < slightly better / somewhat better / a little better /
    minimally improved < better / improved / somewhat better < much better / much improved / a lot
    better < very much improved
  - decreased / less / lower / fewer < same / the same / about the same / stayed the same / no
    change / unchanged < increased / more / higher
  - far too little < too little / too few / too low / too short / too slow / not enough < about
    right / just right / just about right / the right amount < too much / too many / too high / too
    long / too fast < far too much
  - definitely not / definitely no / definitely will not / definitely would not < probably not /
    probably no / probably will not / probably would not < maybe / possibly / might or might not /
    unsure / not sure < probably / probably yes / probably will / probably would < definitely /
    definitely yes / definitely will / definitely would
  - does not meet expectations / below expectations < meets expectations / met expectations <
    exceeds expectations / exceeded expectations / above expectations
  - hated it < disliked it < meh / it was ok < liked it < loved it
  - very liberal / extremely liberal < liberal < slightly liberal / somewhat liberal < moderate /
    middle of the road < slightly conservative / somewhat conservative < conservative < very
    conservative / extremely conservative
  - none / no schooling / no formal education / no education / no qualifications < primary /
    primary school / primary education / elementary / elementary school / grade school < middle
    school / lower secondary / less than high school / less than high school degree / less than a
    high school diploma < some high school < secondary / secondary school /
    secondary education / upper secondary / high school / high school diploma / high school degree /
    high school graduate / high school or equivalent / high school diploma or ged / high school
    diploma or equivalent / high school or less / high school or ged < some college / some college
    no degree / some college but no degree / some university / some college or associate degree <
    associate / associates / associate degree / associates degree / 2 year degree / college <
    bachelor / bachelors / bachelor degree / bachelors degree / 4 year degree / college / college
    degree / college graduate / university / university degree / tertiary / undergraduate /
    undergraduate degree < master / masters / master degree / masters degree / graduate / graduate
    degree / postgraduate / postgraduate degree / post graduate / professional degree / graduate or
    professional degree < doctorate / phd / doctoral degree / doctorate degree
  - freshman < sophomore < junior < senior
  - unstable < mod stable / moderately stable < stable
  - underweight < normal / normal weight / healthy / healthy weight < overweight < obese
  - beginner / novice < basic / elementary / beginner < intermediate < advanced < expert
  - sedentary < lightly active < moderately active < active < very active
  - zero / none / no < one / once < two / twice < three < four < five < six < seven < eight < nine <
    ten
  - first < second < third < fourth < fifth < sixth
  - 0 < i < ii < iii < iv < v < vi
  - t0 < tis < t1 < t2 < t3 < t4
  - n0 < n1 < n2 < n3

# Words that count steps. "Stage II" and "Year 3" have an order, which "Ward 3" has not.
steps: stage / grade / level / year / class / phase / tier / nyha / nyha class / asa / ecog / week /
  month / day / quartile / quintile / decile / semester / age / aged / score

# The positive pole, then the negative. A negating prefix also makes a pair of any word.
poles:
  - agree < disagree
  - satisfied < dissatisfied / unsatisfied
  - likely < unlikely
  - important < unimportant
  - comfortable < uncomfortable
  - approve < disapprove
  - like < dislike
  - easy < difficult / hard
  - good / well < bad / poor / poorly / badly
  - positive < negative
  - support / favor / favour / in favor < oppose / opposed / against
  - true < false
  - better < worse
  - more < less
  - higher < lower
  - happy < unhappy / sad
  - high < low
  - strong < weak
  - useful < useless
  - interesting < boring
  - conservative < liberal
negating_prefixes: un / dis / in / im / ir
neutral: neutral / same / the same / about the same / no change / undecided / neither / indifferent / no opinion / unsure / not sure / uncertain /
  neither nor
neither: neither

# How far an adverb goes towards its word, from and to. With no adverb it is 4.
adverbs:
  not at all: [-6, -5]
  not / do not / dont: [-4, -4]
  not very / not so / not too / not that / not really / not particularly: [-3, -1]
  slightly / a little / a little bit / a bit / mildly: [1, 1]
  somewhat / tend to / partly / partially / somehow / kind of: [2, 2]
  fairly / rather: [2, 3]
  moderately: [3, 3]
  quite / mostly / pretty / mainly: [3.5, 4]
  very / strongly / highly / much / very much / a lot / really: [5, 5]
  extremely / completely / totally / fully / very strongly / definitely / entirely / absolutely:
    [6, 6]

non_answers: unknown / dk / dk na / dk refused / inap / inapplicable / dont know / do not know /
  i dont know / i do not know / not applicable / does not apply / doesnt apply / not available /
  not known / not sure / im not sure / i am not sure / not stated / not recorded / not answered /
  not asked / not ascertained / no answer / no response / no opinion / prefer not to say / prefer
  not to answer / prefer not to disclose / prefer not to respond / i prefer not to say / i prefer
  not to answer / rather not say / id rather not say / i would rather not say / decline to answer /
  decline to state / refused / refusal / declined / unsure / cant say / cannot say / cant choose /
  skipped / no data
affirmations: yes / y / x / true / checked / selected / ticked / on
denials: no / n / false / unchecked / not selected / off

# The words of bands, as in "under 18" and "$1 million or more".
bands:
  nothing: none / never / nothing / not at all / no income / no experience / no children
  below: under / less than / fewer than / below / up to / younger than / lower than / at most /
    no more than / not more than / less often than / before / or less / or fewer / or under / and under / or younger / and younger / or below /
    and below / or lower / within
  above: over / more than / greater than / above / at least / older than / higher than / longer
    than / no less than / more often than / after / or more / or over / and over / or older / and older / or above / and above / and up / or
    higher / or longer / or greater / and more / plus / more
  to: to / and / or / through / but
  per: per / a / an / each / every
  filler: between / from / about / around / approximately / old / of age / ago / time / times / st /
    nd / rd / th / the / of / usd / eur / gbp / rs / inr
magnitudes:
  k / thousand: 1000
  lakh / lakhs / lac / lacs: 100000
  million / millions / mn / mm: 1000000
  crore / crores: 10000000
  billion / bn: 1000000000
days:
  second / seconds / sec / secs: 0.0000116
  minute / minutes / min / mins: 0.000694444444
  hour / hours / hr / hrs / h: 0.041666666667
  day / days: 1
  week / weeks / wk / wks: 7
  month / months / mo / mos: 30.416666667
  year / years / yr / yrs / annum: 365
# What a phrase says in figures.
figures:
  once: 1 time
  twice: 2 times
  once or twice: 1-2 times
  a few / several / a couple of / few / multiple: 2-3
  one: "1"
  two: "2"
  three: "3"
  four: "4"
  five: "5"
  six: "6"
  ten: "10"
  half an: "0.5"
  daily / every day / everyday: 1 per day
  weekly / every week: 1 per week
  monthly / every month: 1 per month
  yearly / annually / every year: 1 per year
  than an / than a: than 1
  every other day: 3-4 per week
  fortnightly / every two weeks / every 2 weeks / once every 2 weeks: 2 per month
