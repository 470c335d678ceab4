# english.yaml explains the keys.
scales:
  - jamais < presque jamais / très rarement < rarement < parfois / quelquefois / de temps en temps /
    occasionnellement < assez souvent < souvent / fréquemment / régulièrement < très souvent / la
    plupart du temps < presque toujours < toujours / tout le temps
  - très mauvais / très mauvaise / très mal < mauvais / mauvaise / mal / médiocre / insuffisant <
    passable / moyen / moyenne / ni bon ni mauvais < assez bon / assez bonne / assez bien < bon /
    bonne / bien < très bon / très bonne / très bien < excellent / excellente
  - pas du tout < très peu < peu / un peu < moyennement / modérément < assez < beaucoup <
    énormément / extrêmement / tout à fait
  - très faible < faible < moyen / moyenne / modéré / modérée < élevé / élevée / fort / forte < très
    élevé / très élevée / très fort / très forte
steps: stade / niveau / année
poles:
  - daccord / en accord < en désaccord
  - facile < difficile
  - content < mécontent
  - bon / bonne < mauvais / mauvaise
negating_prefixes: in / im / dés / dé
neutral: neutre / indifférent / sans opinion / sans avis
neither: ni
adverbs:
  pas du tout: [-6, -5]
  pas: [-4, -4]
  plutôt pas / peu / pas très / pas vraiment / pas tellement: [-3, -1]
  un peu / légèrement: [1, 1]
  plutôt / partiellement: [2, 3]
  moyennement: [2, 2]
  assez: [3, 3]
  très / fortement: [5, 5]
  tout à fait / totalement / complètement / entièrement / extrêmement: [6, 6]
non_answers: ne sait pas / je ne sais pas / nsp / sans réponse / non concerné / ne se prononce pas /
  sans objet / sans opinion / sans avis / je préfère ne pas répondre
affirmations: oui
denials: non
bands:
  nothing: jamais / aucun / aucune
  below: moins de / moins d / jusqu à / ou moins / et moins
  above: plus de / plus d / ou plus / et plus
  to: à / et
  per: par
  filler: entre / de / fois
magnitudes:
  mille: 1000
days:
  heure / heures: 0.041666666667
  jour / jours: 1
  semaine / semaines: 7
  mois: 30.416666667
  an / ans / année / années: 365
figures:
  une fois: 1 fois
  plusieurs fois / quelques fois: 2-3 fois
  tous les jours / chaque jour: 1 par jour
