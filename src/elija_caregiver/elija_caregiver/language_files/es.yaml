# Of Spain, with /θ/. espeak-ng itself softens /b d ɡ/ between vowels.
code: es
name: Spanish
voice: es
phones: {
  i: i, e: e, a: a, o: o, u: u, p: p, b: b, t: t, d: d, k: k, ɡ: g, f: f, θ: T, s: s, x: x, tʃ: tS,
  m: m, n: n, ɲ: "n^", l: l, ɾ: "**", r: R2, j: j, w: w,
}
allophones: {β: b, ð: d, ɣ: ɡ, ʎ: j, ʝ: j, ɛ: e, ɔ: o, ɪ: i, ʊ: u, ŋ: n, ɱ: m, z: s, χ: x}
substitutes: {v: b, h: x, ʃ: s, ə: e}
# Elija's tract has no tap, and a short [d] is the nearest that it comes.
heard_as: {ɾ: d}
onsets: [
  p, b, t, d, k, ɡ, f, θ, s, x, tʃ, m, n, ɲ, l, ɾ, r, j, w, p l, b l, k l, ɡ l, f l, p ɾ, b ɾ, t ɾ,
  d ɾ, k ɾ, ɡ ɾ, f ɾ, p j, b j, t j, d j, k j, f j, θ j, s j, m j, n j, l j, ɾ j, p w, b w, t w,
  d w, k w, ɡ w, f w, s w, x w, m w, n w, l w, r w,
]
codas: [d, k, θ, s, x, m, n, l, ɾ, j]
stress: usually penultimate
remarks: [
  vaya, claro, muy bien, dilo otra vez, qué ha sido eso, cuéntame algo más,
  pero qué ruido tan gracioso, hoy hablas mucho, ya veo, eso es lo que piensas,
]
first_words: [
  mamá, papá, bebé, nene, abuela, hola, adiós, sí, "no", más, agua, leche, pan, galleta, sopa,
  plátano, manzana, zumo, gato, perro, pato, vaca, oso, pez, pollo, caballo, pelota, coche, tren,
  libro, muñeca, globo, zapato, gorro, cama, baño, silla, casa, luna, sol, flor, mano, pie, ojo,
  boca, nariz, pelo, beso, mío, aquí,
]
