# As in espeak-ng, /ʃ ʒ tʃ dʒ/ stand for the sounds of sz, ż, cz and dż.
code: pl
name: Polish
voice: pl
phones: {
  i: i, ɨ: y, ɛ: E, a: a, ɔ: O, u: u, ɛ̃: "E~", ɔ̃: "O~", p: p, b: b, t: t, d: d, k: k, ɡ: g, f: f,
  v: v, s: s, z: z, ʃ: S, ʒ: Z, ɕ: "S;", ʑ: "Z;", x: x, ts: ts, dz: dz, tʃ: tS, dʒ: dZ, tɕ: "ts;",
  dʑ: "dz;", m: m, n: n, ɲ: "n^", l: l, r: R, j: j, w: w,
}
allophones: {ʲ: j, ŋ: n, ʂ: ʃ, ʐ: ʒ, tʂ: tʃ, dʐ: dʒ, ɲʲ: ɲ}
onsets: [
  p, b, t, d, k, ɡ, f, v, s, z, ʃ, ʒ, ɕ, ʑ, x, ts, dz, tʃ, dʒ, tɕ, dʑ, m, n, ɲ, l, r, j, w, p j,
  b j, k j, m j, v j, f j, p r, b r, t r, d r, k r, ɡ r, p l, b l, k l, x l, m l, p w, ɡ w, s w,
  s p, s t, s k, p t, p ʃ, t ʃ, k ʃ, b ʒ, d ʒ, k f, d v, ɕ f, ɕ p,
]
codas: [p, t, k, f, s, ʃ, ɕ, x, ts, tʃ, tɕ, m, n, ɲ, l, r, j, w, s t, ɕ tɕ, ʃ tʃ, m p, n t]
stress: always penultimate
letters: ł
remarks: [
  naprawdę, brawo, bardzo dobrze, powiedz to znowu, co to było, opowiedz mi coś jeszcze,
  ale to był śmieszny dźwięk, dużo dziś mówisz, no tak, czy tak właśnie myślisz,
]
first_words: [
  mama, tata, babcia, dziadek, dziecko, tak, nie, daj, jeszcze, cześć, woda, mleko, chleb, zupa,
  sok, jajko, jabłko, banan, ser, kot, pies, koń, krowa, kaczka, ryba, kura, żaba, miś, lala, piłka,
  auto, książka, balon, but, czapka, łóżko, dom, okno, łyżka, kubek, słońce, kwiat, oko, ucho, nos,
  ręka, noga, buzia, spać, pić,
]
