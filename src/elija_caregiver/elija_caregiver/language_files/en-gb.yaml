# Non-rhotic. As in espeak-ng's voice, "bath" has the vowel of "cat".
code: en-gb
name: British English
voice: en-gb
phones: {
  iː: "i:", ɪ: I, eɪ: eI, ɛ: E, æ: a, ɑː: "A:", ɒ: "0", ɔː: "O:", əʊ: oU, ʊ: U, uː: "u:", ʌ: V,
  ɜː: "3:", ə: "@", aɪ: aI, aʊ: aU, ɔɪ: OI, ɪə: i@, ɛə: e@, p: p, b: b, t: t, d: d, k: k, ɡ: g,
  f: f, v: v, s: s, z: z, ʃ: S, ʒ: Z, m: m, n: n, l: l, j: j, tʃ: tS, dʒ: dZ, θ: T, ð: D, h: h,
  ŋ: N, ɹ: r, w: w,
}
unstressed: {iː: i}
allophones: {
  i: iː, u: uː, e: ɛ, a: æ, ɑ: ɑː, ɔ: ɔː, ɜ: ɜː, ɐ: ə, ᵻ: ɪ, iə: ɪə, eə: ɛə, ɛː: ɛə, ʊə: ɔː, ʔ: t,
  r: ɹ, ɫ: l, n̩: ə n, l̩: ə l,
}
substitutes: {x: k}
# Nearer to the vowels of French and German than to American ones.
heard_as: {ɔː: o, ɜː: œ ə}
onsets: [
  p, b, t, d, k, ɡ, f, v, θ, ð, s, z, ʃ, ʒ, h, tʃ, dʒ, m, n, l, ɹ, w, j, p l, b l, k l, ɡ l, f l,
  s l, p ɹ, b ɹ, t ɹ, d ɹ, k ɹ, ɡ ɹ, f ɹ, θ ɹ, ʃ ɹ, t w, k w, ɡ w, s w, s p, s t, s k, s m, s n,
  p j, b j, k j, f j, m j, s t ɹ, s k ɹ, s p l, t j, d j, n j,
]
codas: [
  p, b, t, d, k, ɡ, f, v, θ, ð, s, z, ʃ, ʒ, tʃ, dʒ, m, n, ŋ, l, m p, n t, n d, ŋ k, n tʃ, n dʒ, n s,
  n z, m z, ŋ z, l p, l t, l d, l k, l f, l z, s p, s t, s k, f t, p t, k t, p s, t s, k s, b z,
  d z, ɡ z, v z,
]
stress: usually first
never_stressed: [ə]
letters: ßœ
hyphens_between_words: '^[aou]h-|-[aou]h$|^[b-df-hj-np-tv-z]-\w{3}'
lexicon: {meow: miˈaʊ, onion: ˈʌnjən, onions: ˈʌnjənz, scissors: ˈsɪzəz}
remarks: [
  really, goodness, well done, say that again, what was that, tell me some more,
  that was a funny noise, you are chatty today, I see, is that what you think,
]
first_words: [
  mummy, daddy, baby, nanny, teddy, hello, bye, "no", "yes", more, ta, gone, up, down, hot, ball,
  book, car, bus, train, boat, cat, dog, duck, cow, sheep, horse, bird, fish, bee, milk, juice, tea,
  water, biscuit, apple, banana, cheese, spoon, cup, shoe, sock, hat, nappy, bed, door, moon, nose,
  ear, eye,
]
