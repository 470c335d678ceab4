# english.yaml explains the keys.
scales:
  - nunca < quase nunca / muito raramente < raramente / poucas vezes < às vezes / algumas vezes /
    por vezes / ocasionalmente / de vez em quando < frequentemente / muitas vezes / com frequência <
    muito frequentemente / na maioria das vezes < quase sempre < sempre
  - nunca < anualmente < mensalmente < semanalmente < diariamente / todos os dias
  - péssimo / péssima / muito ruim / muito mau / muito má < ruim / mau / má / fraco / fraca <
    regular / razoável / nem bom nem ruim / nem boa nem ruim < bom / boa < muito bom / muito boa <
    ótimo / ótima < excelente
  - nada < muito pouco < pouco / um pouco < mais ou menos / moderadamente / médio < bastante / muito <
    extremamente / completamente
  - muito baixo / muito baixa < baixo / baixa < médio / média / moderado / moderada < alto / alta <
    muito alto / muito alta
  - muito pior < pior < igual < melhor < muito melhor
steps: grau / nível / estágio / ano
poles:
  - concordo < discordo
  - fácil < difícil
negating_prefixes: in / im / des
neutral: neutro / indiferente / indeciso
neither: nem / não concordo nem / não concordo e nem / não discordo nem
adverbs:
  nada: [-6, -5]
  não: [-4, -4]
  pouco: [-3, -1]
  um pouco / ligeiramente: [1, 1]
  parcialmente / em parte: [2, 2]
  moderadamente / razoavelmente: [3, 3]
  muito / fortemente: [5, 5]
  totalmente / completamente / plenamente / extremamente: [6, 6]
non_answers: não sei / não sabe / não se aplica / não respondeu / sem resposta / não sei responder /
  prefiro não dizer / prefiro não responder / prefiro não informar
affirmations: sim
denials: não
bands:
  nothing: nunca / nenhum / nenhuma
  below: menos de / até / abaixo de / ou menos
  above: mais de / acima de / ou mais
  to: a / e / até
  per: por / ao
  filler: entre / de / vez / vezes / r
magnitudes:
  mil: 1000
  milhão / milhões: 1000000
days:
  dia / dias: 1
  mês / meses: 30.416666667
  ano / anos: 365
figures:
  uma vez: 1 vez
  todos os dias: 1 por dia
