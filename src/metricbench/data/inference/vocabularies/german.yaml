# english.yaml explains the keys.
scales:
  - nie / niemals < fast nie / sehr selten < selten < gelegentlich / manchmal / ab und zu < oft /
    häufig < sehr oft / sehr häufig / meistens < fast immer < immer / ständig
  - nie < seltener / selten < jährlich < monatlich < mehrmals im monat < wöchentlich < mehrmals pro
    woche / mehrmals die woche / mehrmals in der woche < täglich < mehrmals täglich
  - sehr schlecht < schlecht < eher schlecht / weniger gut < mittel / mittelmäßig / teils teils /
    zufriedenstellend / durchschnittlich < eher gut < gut < sehr gut < ausgezeichnet / hervorragend
  - ungenügend < mangelhaft < ausreichend < befriedigend < gut < sehr gut
  - gar nicht / überhaupt nicht < kaum / wenig / ein wenig / etwas < mittelmäßig / mäßig < ziemlich <
    sehr / stark < sehr stark / außerordentlich / äußerst
  - sehr niedrig / sehr gering < niedrig / gering < mittel < hoch < sehr hoch
  - viel schlechter < schlechter < gleich / unverändert < besser < viel besser
steps: stufe / stadium / grad / klasse / jahr
poles:
  - stimme zu / ich stimme zu < lehne ab / ich lehne ab
  - leicht / einfach < schwer / schwierig
  - gut < schlecht
negating_prefixes: un
neutral: neutral / teils teils / unentschieden / weder noch
neither: weder / stimme weder / trifft weder
adverbs:
  überhaupt nicht / gar nicht / ganz und gar nicht: [-6, -5]
  nicht: [-4, -4]
  eher nicht / weniger / wenig / kaum / nicht so / nicht sehr: [-3, -1]
  etwas / ein wenig: [1, 1]
  teilweise: [1, 1.5]
  eher: [2, 2]
  ziemlich / überwiegend / weitgehend: [3, 4]
  sehr / stark: [5, 5]
  voll / voll und ganz / völlig / vollkommen / vollständig / äußerst: [6, 6]
non_answers: weiß nicht / ich weiß nicht / weiß ich nicht / keine angabe / keine antwort / k a /
  kann ich nicht beurteilen / verweigert
affirmations: ja
denials: nein / nicht gewählt
bands:
  nothing: nie / keine / kein
  below: unter / weniger als / bis / bis zu / oder weniger / oder jünger
  above: über / mehr als / ab / oder mehr / und mehr / oder älter / und älter
  to: bis / und
  per: pro / im / am / in der
  filler: zwischen / von / mal
magnitudes:
  tausend / tsd: 1000
  mio / millionen: 1000000
days:
  minuten: 0.000694444444
  stunde / stunden: 0.041666666667
  tag / tage: 1
  woche / wochen: 7
  monat / monate: 30.416666667
  jahr / jahre / jahren: 365
figures:
  einmal: 1 mal
  mehrmals: 2-3 mal
  täglich: 1 pro tag
