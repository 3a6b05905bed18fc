# Motor scores that test the instrument: what the default tract can say, given the right postures.
# They were written by a model from phonetic tables. Elija's learning never reads them.

# One posture for each speech sound, whatever its context. Unnamed parameters are at rest.
# `shape` is jaw, dorsum position, dorsum shape, apex, lip height, lip protrusion, larynx height.
postures:
  iy: {shape: [-0.01, -0.58, 0.46, -0.63, 0.68, -0.52, 0.8]}
  ih: {shape: [-0.11, -0.35, 0.16, -0.5, 0.5, -0.39, 0.13]}
  e: {shape: [-0.27, -0.43, 0.26, -0.55, 0.67, -0.38, 0.39]}
  eh: {shape: [-0.69, -0.15, -0.04, -0.36, 0.76, -0.29, 0.26]}
  ae: {shape: [-0.93, 0.25, -0.28, 0.08, 0.83, -0.22, 0.67]}
  a: {shape: [-0.79, 0.65, -0.41, -0.3, 0.69, -0.29, 0.3]}
  aa: {shape: [-0.8, 0.77, -0.61, -0.28, 0.68, -0.28, 0.23]}
  ao: {shape: [-0.84, 0.97, -0.1, -0.66, 0.08, -0.12, 0.17]}
  ah: {shape: [-0.54, 0.61, -0.18, -0.61, 0.24, -0.25, 0.31]}
  ax: {shape: [-0.11, 0.35, -0.15, -0.4, -0.01, 0.01, 0.3]}
  o: {shape: [-0.23, 0.77, 0.52, -0.34, -0.08, 0.08, 0.52]}
  uh: {shape: [0.01, 0.51, 0.34, -0.51, -0.1, 0.18, 0.46]}
  uw: {shape: [0.21, 0.41, 0.56, -0.7, -0.2, 0.49, 0.37]}
  w: {shape: [0.43, 0.61, 0.97, -0.96, -0.38, 0.94, 0.09]}
  y: {shape: [0.2, -0.7, 0.5, -0.6, 0.5, -0.5, 0.8]}
  r: {curl: 1}
  l: {tip: 1, lateral: 1}
  h: {voicing: -1}
  b: {lip_height: -1}
  p: {lip_height: -1, voicing: -1}
  m: {lip_height: -1, nasality: 1}
  v: {lip_height: -1, groove: 1}
  f: {lip_height: -1, groove: 1, voicing: -1}
  d: {tip: 1}
  t: {tip: 1, voicing: -1}
  n: {tip: 1, nasality: 1}
  z: {tip: 1, groove: 1}
  s: {tip: 1, groove: 1, voicing: -1}
  dh: {tip: 1, groove: 1, lateral: 1}
  th: {tip: 1, groove: 1, lateral: 1, voicing: -1}
  zh: {tip: 1, groove: 1, curl: 1}
  sh: {tip: 1, groove: 1, curl: 1, voicing: -1}
  g: {back: 1}
  k: {back: 1, voicing: -1}
  ng: {back: 1, nasality: 1}

# Each word is postures, with their durations in ms.
words:
  baby: b 80 e 120 iy 60 b 80 iy 200
  banana: b 70 ax 70 n 80 ae 170 n 70 ax 170
  boat: b 80 o 140 uw 80 t 110
  bread: b 80 r 70 eh 200 d 90
  car: k 110 aa 190 r 150
  cat: k 110 ae 200 t 110
  chair: t 60 sh 90 eh 170 r 160
  door: d 80 o 190 r 150
  duck: d 80 ah 150 k 110
  egg: eh 220 g 90
  fish: f 130 ih 140 sh 190
  foot: f 130 uh 140 t 110
  hat: h 90 ae 190 t 110
  house: h 90 a 150 uh 90 s 190
  ice: a 150 ih 90 s 190
  juice: d 60 zh 60 uw 190 s 190
  leg: l 100 eh 210 g 90
  man: m 100 ae 240 n 150
  monkey: m 90 ah 110 ng 70 k 90 iy 200
  moon: m 100 uw 240 n 150
  mouth: m 100 a 150 uh 90 th 160
  sheep: sh 160 iy 160 p 110
  shoe: sh 160 uw 290
  sun: s 160 ah 170 n 150
  toy: t 110 o 190 ih 150
  train: t 110 r 70 e 140 iy 80 n 140
  window: w 90 ih 90 n 70 d 50 o 150 uw 90
  worm: w 100 r 230 m 150
  yawn: y 90 ao 240 n 150
  yellow: y 90 eh 110 l 80 o 150 uw 90
