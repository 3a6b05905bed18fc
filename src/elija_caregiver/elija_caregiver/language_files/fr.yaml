# The format is in docs/languages.md.
code: fr
name: French
voice: fr
# In the order of the trained networks' outputs.
phones: {
  i: i, e: e, ɛ: E, a: a, ɔ: O, o: o, u: u, y: y, ø: Y, œ: W, ɛ̃: "E~", ɑ̃: "A~", ɔ̃: "O~", p: p,
  b: b, t: t, d: d, k: k, ɡ: g, f: f, v: v, s: s, z: z, ʃ: S, ʒ: Z, m: m, n: n, l: l, j: j, ɲ: "n^",
  ʁ: r, w: w,
}
unstressed: {ø: "@"}
allophones: {ə: ø, œ̃: ɛ̃, ɥ: y, ɑ: a, r: ʁ, ŋ: n ɡ, ʀ: ʁ}
substitutes: {
  æ: a, ɐ: a, ɒ: ɔ, ʌ: œ, ɜ: œ, ɪ: i, ʊ: u, aɪ: a j, eɪ: ɛ j, ɔɪ: ɔ j, əʊ: o, ɹ: ʁ, x: ʁ, θ: s,
  ð: z, h: "",
}
onsets: [
  p, b, t, d, k, ɡ, f, v, s, z, ʃ, ʒ, m, n, ɲ, l, ʁ, w, j, p l, b l, k l, ɡ l, f l, p ʁ, b ʁ, t ʁ,
  d ʁ, k ʁ, ɡ ʁ, f ʁ, v ʁ, s p, s t, s k, p w, b w, t w, d w, k w, v w, s w, m w, n w, ʁ w, p j,
  b j, t j, d j, v j, s j, ʃ j, m j, l j, ʁ j,
]
codas: [
  p, b, t, d, k, ɡ, f, v, s, z, ʃ, ʒ, m, n, ɲ, l, ʁ, j, b l, p l, k l, f l, b ʁ, t ʁ, d ʁ, ɡ ʁ, v ʁ,
  ʁ t, ʁ d, ʁ k, ʁ s, ʁ ʃ, ʁ ʒ, ʁ m, ʁ l, ʁ b, s t, k s,
]
stress: always last
letters: ßœ
hyphens_between_words: '^[aoe]h-|-(toi|moi|nous|vous|là)$|[dnrt][dst]-[^aeiouyhlr]'
# The accents that French spelling implies, for lists that were typed without them.
respellings:
  '\b([bmp])e\1e\b': '\1é\1é'  # bébé
  'oe(?=l)': 'oê'  # poêle
  '(?<=\w)e(?=(?!l)(?:[bcdfgptv][lr]|[cpt]h|gn|qu|[bcdfglmnprstvz])es?\b)': 'è'  # chèvre, lumière
  '\be(?=(?:[bcdfgptv][lr]|[cpt]h|gn|qu|[bcdfglmnprstvz])[aeiouéè])': 'é'  # échelle
  '(?<=[^e\W])ee(?=s?\b)': 'ée'  # poupée
  '\b(th|[bcgp][lr])e\b': '\1é'  # thé, clé
  '\bmemère': 'mémère'
  'ieds\b': 'ié'  # espeak-ng takes these two for English, or spells them out
  '(?<=[bm])aa+\b': 'ah'
  '\bt(ee)? ?shirts?\b': 'teeshirt'
# Everyday words and loan words that espeak-ng misreads.
lexicon: {
  aie: ˈaj, beugh: bˈœ, garcon: ɡaʁsˈɔ̃, oh: ˈo, porc: pˈɔʁ, vis: vˈis, pull: pyl, pulls: pyl,
  pullover: pylɔvɛʁ, jean: dʒin, jeans: dʒin, sweat: swit, teeshirt: tiʃœʁt,
  sweatshirt: switʃœʁt, puzzle: pœzl, cake: kɛk, scooter: skutœʁ, football: futbol,
  chewinggum: ʃwiŋɡɔm, ketchup: kɛtʃœp,
}
remarks: [
  vraiment, bravo, très bien, répète un peu, tu dis quoi, raconte encore un peu,
  mais quel drôle de bruit, tu es bien bavard, je vois, tu en as des choses,
]
first_words: [
  maman, papa, bébé, non, oui, dodo, eau, lait, chat, chien, pain, balle, auto, bain, lit, nez,
  bouche, main, pied, pomme, banane, gâteau, jus, lapin, canard, vache, mouton, poule, poisson,
  oiseau, lune, soleil, bateau, vélo, clé, chapeau, doudou, coucou, merci, encore, chaud, bobo,
  miam, là, moi, loup, dé, feu, roue, nounours,
]
