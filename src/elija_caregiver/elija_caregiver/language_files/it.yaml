# Standard Italian, with its long consonants.
code: it
name: Italian
voice: it
phones: {
  i: i, e: e, ɛ: E, a: a, ɔ: O, o: o, u: u, p: p, b: b, t: t, d: d, k: k, ɡ: g, f: f, v: v, s: s,
  z: z, ʃ: S, ts: ts, dz: dz, tʃ: tS, dʒ: dZ, m: m, n: n, ɲ: "n^", l: l, ʎ: "l^", r: R, j: j, w: w,
  pː: "p:", bː: "b:", tː: "t:", dː: "d:", kː: "k:", ɡː: "g:", fː: "f:", vː: "v:", sː: ss,
  tsː: "ts:", dzː: "dz:", tʃː: "tS:", dʒː: "dZ:", mː: "m:", nː: "n:", lː: "l:", rː: "R|*",
}
allophones: {ɪ: i, ʊ: u, ɾ: r, ŋ: n, ɱ: m}
substitutes: {ə: e}
onsets: [
  p, b, t, d, k, ɡ, f, v, s, z, ʃ, ts, dz, tʃ, dʒ, m, n, ɲ, l, ʎ, r, j, w, p l, b l, k l, f l, p r,
  b r, t r, d r, k r, ɡ r, f r, s p, s t, s k, z b, z m, z v, s t r, p j, b j, k j, f j, v j, m j,
  k w, ɡ w, b w, f w,
]
codas: [s, m, n, l, r, j]
stress: usually penultimate
lexicon: {zucchero: ˈtsukːero}
remarks: [
  davvero, bravo, molto bene, dillo ancora, che cosa era, raccontami qualcosa di più,
  ma che rumore buffo fai, oggi parli tanto, ho capito, è questo quello che pensi,
]
first_words: [
  mamma, papà, nonna, nonno, bimbo, ciao, sì, "no", ancora, pappa, nanna, acqua, latte, pane, mela,
  banana, biscotto, pasta, gatto, cane, mucca, pesce, orso, cavallo, ape, lupo, palla, libro, treno,
  auto, bambola, scarpa, cappello, letto, bagno, sedia, casa, luna, sole, fiore, mano, piede, naso,
  bocca, occhio, bacio, mio, qui, giù, caldo,
]
