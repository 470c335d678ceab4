# english.yaml explains the keys.
scales:
  - nunca / jamás < casi nunca / muy rara vez / muy pocas veces / rara vez / raramente < rara vez /
    raramente / raras veces / pocas veces < ocasionalmente / de vez en cuando / a veces / algunas
    veces < a menudo / frecuentemente / con frecuencia / muchas veces / bastantes veces < muy a
    menudo / muy frecuentemente / con mucha frecuencia / la mayoría de las veces < casi siempre <
    siempre
  - nunca < casi nunca < rara vez / raramente < ocasionalmente < a veces / algunas veces <
    frecuentemente / a menudo < casi siempre < siempre
  - nunca < anualmente < mensualmente < semanalmente < diariamente / a diario / todos los días
  - pésimo / pésima / muy malo / muy mala / muy mal / muy deficiente < malo / mala / mal /
    deficiente < regular / aceptable / ni bueno ni malo / ni buena ni mala < bueno / buena / bien <
    muy bueno / muy buena / muy bien < excelente
  - nada < muy poco < poco / un poco < algo / regular < bastante < mucho < muchísimo
  - muy bajo / muy baja < bajo / baja < medio / media / moderado / moderada < alto / alta < muy
    alto / muy alta
  - ninguno / ninguna < leve < moderado / moderada < grave / severo / severa < muy grave
  - mucho peor < peor < igual < mejor < mucho mejor
steps: grado / nivel / etapa / estadio / año / curso
poles:
  - de acuerdo / acuerdo < en desacuerdo / desacuerdo
  - fácil < difícil
  - bueno / buena < malo / mala
negating_prefixes: in / im / des
neutral: neutral / neutro / indiferente / indeciso
neither: ni
adverbs:
  nada: [-6, -5]
  muy poco: [-4.5, -4]
  poco / no muy: [-3, -1]
  un poco / ligeramente: [1, 1]
  algo / parcialmente / en parte / más bien: [2, 2]
  moderadamente / medianamente: [3, 3]
  bastante: [3.5, 4.5]
  muy: [5, 5]
  totalmente / completamente / extremadamente: [6, 6]
non_answers: no sabe / no sé / no lo sé / no contesta / no responde / ns nc / ns nr / no sabe no
  contesta / no sabe no responde / no aplica / sin respuesta / prefiero no decirlo / prefiero no
  responder / prefiero no contestar
affirmations: sí
denials: "no"
bands:
  nothing: nunca / ninguno / ninguna / nada
  below: menos de / menor de / menor a / menores de / hasta / o menos
  above: más de / mayor de / mayor a / mayores de / o más / y más / en adelante
  to: a / y / al / hasta
  per: por / al / a la / cada
  filler: entre / de / vez / veces
magnitudes:
  mil: 1000
  millón / millones: 1000000
days:
  minuto / minutos: 0.000694444444
  hora / horas: 0.041666666667
  día / días: 1
  semana / semanas: 7
  mes / meses: 30.416666667
  año / años: 365
figures:
  una vez: 1 vez
  varias veces: 2-3 veces
  todos los días / diariamente / a diario: 1 por día
