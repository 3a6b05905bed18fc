# The format is in docs/languages.md.
code: de
name: German
voice: de
# In the order of the trained networks' outputs.
phones: {
  i: "i:", ɪ: I, e: "e:", ɛ: E, a: a, ɑ: "A:", ɔ: O, o: "o:", ʊ: U, u: "u:", y: "y:", ʏ: y, ø: "Y:",
  œ: W, ə: "@", ɐ: "3", aɪ: aI, aʊ: aU, ɔɪ: OY, p: p, b: b, t: t, d: d, k: k, ɡ: g, f: f, v: v,
  s: s, z: z, ʃ: S, ʒ: Z, m: m, n: n, l: l, j: j, pf: pF, ts: ts, tʃ: tS, ç: C, x: x, h: h, ŋ: N,
  ʁ: r,
}
allophones: {ɔø: ɔɪ, ɔʏ: ɔɪ, r: ʁ, ɾ: ʁ, yː: y, aː: ɑ, ʀ: ʁ, χ: x, ʔ: "", n̩: ə n, m̩: ə m, l̩: ə l}
substitutes: {ɜ: ɐ, "??": ʊ ʁ, ɹ: ʁ, æ: ɛ, ʌ: a, ɒ: ɔ, eɪ: e, əʊ: o, w: v, θ: s, ð: z, y: ʏ}
onsets: [
  p, b, t, d, k, ɡ, f, v, s, z, ʃ, ʒ, ç, h, pf, ts, tʃ, m, n, l, ʁ, j, p l, b l, k l, ɡ l, f l, ʃ l,
  p ʁ, b ʁ, t ʁ, d ʁ, k ʁ, ɡ ʁ, f ʁ, ʃ ʁ, ʃ p, ʃ t, ʃ m, ʃ n, ʃ v, k n, k v, ts v, ʃ t ʁ,
]
codas: [
  p, t, k, f, s, ʃ, ç, x, pf, ts, tʃ, m, n, ŋ, l, ʁ, m p, m t, n t, n s, n ts, n ʃ, ŋ k, l t, l p,
  l ç, l ts, l n, s t, f t, ç t, x t, k t, k s, p s, ʁ t, ʁ k, ʁ p, ʁ f, ʁ m, ʁ n, ʁ s, ʁ ʃ,
]
stress: usually first
never_stressed: [ɐ, ə]
letters: ßœ
hyphens_between_words: '^[aou]h-[aou]h$|^[b-df-hj-np-tv-z]-\w{3}'
respellings: {'\bt ?shirt\b': tshirt}
# Everyday words and loan words that espeak-ng misreads.
lexicon: {
  blume: blˈumə, bürste: bˈʏʁstə, delfin: dɛlfˈin, durst: dˈʊʁst, elija: elˈijɑ,
  flugzeug: flˈuktsɔɪk, gans: ɡˈans, nashorn: nˈɑshɔʁn, clown: klˈaʊn, erbse: ˈɛʁpsə,
  erdbeer: ˈeʁtbeʁ, fuss: fˈus, gross: ɡʁˈos, joghurt: jˈoɡʊʁt, kuchen: kˈuxən, mond: mˈont,
  orange: oʁˈaŋʒə, pinguin: pˈɪŋɡuin, zebra: tsˈebʁɑ, tshirt: ˈtiʃøɐt, jeans: dʒins,
  pullover: pʊˈlovɐ, ketchup: ˈkɛtʃap, puzzle: ˈpʊzəl, toast: tost, cornflakes: ˈkɔʁnfleks,
  garage: ɡaˈʁɑʒə, buggy: ˈbaɡi, okay: oˈke, sandwich: ˈzɛntvɪtʃ, tablet: ˈtɛblət, laptop: ˈlɛptɔp,
  cousin: kuˈzɛŋ, pyjama: pyˈdʒɑma, kakao: kaˈkaʊ, bonbon: bɔŋˈbɔŋ, yak: jak,
}
remarks: [
  wirklich, prima, gut gemacht, sag das nochmal, was war das, erzähl noch mehr,
  das war ein lustiger Ton, du redest heute viel, ach so, was du nicht alles sagst,
]
first_words: [
  Mama, Papa, Baby, nein, ja, Ball, Auto, Kuh, Oma, Opa, Hund, Katze, Ente, Maus, Bär, Fisch, Milch,
  Tee, Ei, Brot, Apfel, Banane, Keks, Wasser, Buch, Bett, Schuh, Hut, Nase, Auge, Mund, Ohr, Hand,
  Fuß, Mond, Sonne, Baum, Boot, Bus, Puppe, hallo, da, mehr, auf, heiß, danke, Biene, Uhr, Tür,
  Haus,
]
