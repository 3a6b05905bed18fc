# The format is in docs/languages.md.
code: en
name: English
voice: en-us
# In the order of the trained networks' outputs. As in speech to infants, /t/ is never flapped.
phones: {
  i: "i:", ɪ: I, eɪ: eI, ɛ: E, æ: a, ɑ: "A:", ɔ: "O:", oʊ: oU, ʊ: U, u: "u:", ʌ: V, ɝ: "3:", aɪ: aI,
  aʊ: aU, ɔɪ: OI, p: p, b: b, t: t2, d: d, k: k, ɡ: g, f: f, v: v, s: s, z: z, ʃ: S, ʒ: Z, m: m,
  n: n, l: l, j: j, tʃ: tS, dʒ: dZ, θ: T, ð: D, h: h, ŋ: N, ɹ: r, w: w, ə: "@",
}
unstressed: {i: i, ɝ: "3"}
in_coda: {ɹ: "r-"}
allophones: {ɐ: ə, ɚ: ɝ, ɜ: ɝ, ᵻ: ɪ, ɾ: t, ʔ: t, r: ɹ, n̩: ə n, l̩: ə l, ɫ: l}
substitutes: {o: ɔ, e: eɪ, a: æ, x: k, ɬ: l}
onsets: [
  p, b, t, d, k, ɡ, f, v, θ, ð, s, z, ʃ, ʒ, h, tʃ, dʒ, m, n, l, ɹ, w, j, p l, b l, k l, ɡ l, f l,
  s l, p ɹ, b ɹ, t ɹ, d ɹ, k ɹ, ɡ ɹ, f ɹ, θ ɹ, ʃ ɹ, t w, k w, ɡ w, s w, s p, s t, s k, s m, s n,
  p j, b j, k j, f j, m j, s t ɹ, s k ɹ, s p l,
]
codas: [
  p, b, t, d, k, ɡ, f, v, θ, ð, s, z, ʃ, ʒ, tʃ, dʒ, m, n, ŋ, l, ɹ, m p, n t, n d, ŋ k, n tʃ, n dʒ,
  n s, n z, m z, ŋ z, l p, l t, l d, l k, l f, l z, s p, s t, s k, f t, p t, k t, p s, t s, k s,
  b z, d z, ɡ z, v z, ɹ p, ɹ t, ɹ d, ɹ k, ɹ m, ɹ n, ɹ s, ɹ z, ɹ tʃ,
]
stress: usually first
never_stressed: [ə]
letters: ßœ
hyphens_between_words: '^[aou]h-|-[aou]h$|^[b-df-hj-np-tv-z]-\w{3}'
# Everyday words and loan words that espeak-ng misreads.
lexicon: {meow: miˈaʊ, onion: ˈʌnjən, onions: ˈʌnjənz, scissors: sˈɪzɝz}
remarks: [
  really, goodness, well done, say that again, what was that, tell me some more,
  that was a funny noise, you are chatty today, I see, is that what you think,
]
first_words: [
  mummy, daddy, baby, "no", ball, shoe, moon, cow, bee, more, car, dog, cat, duck, bye, hello, milk,
  juice, banana, apple, cookie, water, book, bath, bed, hat, sock, nose, eye, mouth, toe, fish,
  bird, sheep, bear, boat, bus, key, door, spoon, cup, tea, sun, tree, up, down, hot, "yes", me,
  teddy,
]
