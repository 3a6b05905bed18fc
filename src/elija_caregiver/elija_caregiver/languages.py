"""The sounds of each of the caregiver's languages, and how they may follow one another."""

from __future__ import annotations

from dataclasses import dataclass

Cluster = tuple[str, ...]


@dataclass(frozen=True)
class Language:
    code: str
    voice: str
    """The espeak-ng voice whose reading of a word the caregiver follows."""
    names: dict[str, str]
    """Every phone, with its name in espeak-ng."""
    weak_names: dict[str, str]
    """The names of the vowels that change without stress."""
    folded: dict[str, str]
    """The phones that stand for espeak-ng's allophones, and for the sounds of loan words."""
    misread: dict[str, str]
    """Everyday words that espeak-ng reads wrongly, some only when typed without ç, ï or ß."""
    onsets: tuple[Cluster, ...]
    codas: tuple[Cluster, ...]
    unstressable: frozenset[str]
    final_stress: bool = False

    @property
    def phones(self) -> tuple[str, ...]:
        return tuple(self.names)


def table(text: str) -> dict[str, str]:
    """Entries are `key=value`, or one word that is both."""
    pairs = (entry.split("=") for entry in text.split())
    return {pair[0]: pair[-1] for pair in pairs}


def _clusters(text: str) -> tuple[Cluster, ...]:
    return tuple(tuple(cluster.split(".")) for cluster in text.split())


_CONSONANTS = "p b t d k ɡ=g f v s z ʃ=S ʒ=Z m n l j"

ENGLISH = Language(
    code="en",
    voice="en-us",
    names=table(
        "i=i: ɪ=I eɪ=eI ɛ=E æ=a ɑ=A: ɔ=O: oʊ=oU ʊ=U u=u: ʌ=V ɝ=3: aɪ=aI aʊ=aU ɔɪ=OI "
        f"{_CONSONANTS} tʃ=tS dʒ=dZ θ=T ð=D h ŋ=N ɹ=r w "
        "t=t2"  # As in speech to infants, /t/ between vowels is not flapped.
    ),
    weak_names=table("i ʌ=@ ɝ=3"),
    folded=table("ə=ʌ ɐ=ʌ ɚ=ɝ ɜ=ɝ ᵻ=ɪ o=ɔ e=eɪ a=æ ɾ=t ʔ=t r=ɹ x=k ɬ=l n̩=ʌ.n"),
    misread=table("meow=m.i.ˈaʊ onion=ˈʌ.n.j.ʌ.n onions=ˈʌ.n.j.ʌ.n.z scissors=s.ˈɪ.z.ɝ.z"),
    onsets=_clusters(
        "p b t d k ɡ f v θ ð s z ʃ ʒ h tʃ dʒ m n l ɹ w j p.l b.l k.l ɡ.l f.l s.l p.ɹ b.ɹ t.ɹ d.ɹ "
        "k.ɹ ɡ.ɹ f.ɹ θ.ɹ ʃ.ɹ t.w k.w ɡ.w s.w s.p s.t s.k s.m s.n p.j b.j k.j f.j m.j "
        "s.t.ɹ s.k.ɹ s.p.l"
    ),
    codas=_clusters(
        "p b t d k ɡ f v θ ð s z ʃ ʒ tʃ dʒ m n ŋ l ɹ m.p n.t n.d ŋ.k n.tʃ n.dʒ n.s n.z m.z ŋ.z "
        "l.p l.t l.d l.k l.f l.z s.p s.t s.k f.t p.t k.t p.s t.s k.s b.z d.z ɡ.z v.z "
        "ɹ.p ɹ.t ɹ.d ɹ.k ɹ.m ɹ.n ɹ.s ɹ.z ɹ.tʃ"
    ),
    unstressable=frozenset(),
)

FRENCH = Language(
    code="fr",
    voice="fr",
    names=table(f"i e ɛ=E a ɔ=O o u y ø=Y œ=W ɛ̃=E~ ɑ̃=A~ ɔ̃=O~ {_CONSONANTS} ɲ=n^ ʁ=r w"),
    weak_names=table("ø=@"),
    folded=table(
        "ə=ø œ̃=ɛ̃ ɥ=y ɑ=a æ=a ɐ=a ɒ=ɔ ʌ=œ ɜ=œ ɪ=i ʊ=u aɪ=a.j eɪ=ɛ.j ɔɪ=ɔ.j əʊ=o "
        "ɹ=ʁ r=ʁ x=ʁ θ=s ð=z ŋ=n.ɡ"
    ),
    misread=table("aie=ˈa.j beugh=b.ˈœ garcon=ɡ.a.ʁ.s.ˈɔ̃ oh=ˈo porc=p.ˈɔ.ʁ vis=v.ˈi.s"),
    onsets=_clusters(
        "p b t d k ɡ f v s z ʃ ʒ m n ɲ l ʁ w j p.l b.l k.l ɡ.l f.l p.ʁ b.ʁ t.ʁ d.ʁ k.ʁ ɡ.ʁ f.ʁ "
        "v.ʁ s.p s.t s.k p.w b.w t.w d.w k.w v.w s.w m.w n.w ʁ.w p.j b.j t.j d.j v.j s.j ʃ.j "
        "m.j l.j ʁ.j"
    ),
    codas=_clusters(
        "p b t d k ɡ f v s z ʃ ʒ m n ɲ l ʁ j b.l p.l k.l f.l b.ʁ t.ʁ d.ʁ ɡ.ʁ v.ʁ ʁ.t ʁ.d ʁ.k "
        "ʁ.s ʁ.ʃ ʁ.ʒ ʁ.m ʁ.l ʁ.b s.t k.s"
    ),
    unstressable=frozenset(),
    final_stress=True,
)

GERMAN = Language(
    code="de",
    voice="de",
    names=table(
        "i=i: ɪ=I e=e: ɛ=E a ɑ=A: ɔ=O o=o: ʊ=U u=u: y=y: ʏ=y ø=Y: œ=W ə=@ ɐ=3 aɪ=aI aʊ=aU ɔɪ=OY "
        f"{_CONSONANTS} pf=pF ts tʃ=tS ç=C x h ŋ=N ʁ=r"
    ),
    weak_names={},
    folded=table("ɜ=ɐ ɔø=ɔɪ ɔʏ=ɔɪ ??=ʊ.ʁ r=ʁ ɾ=ʁ ɹ=ʁ æ=ɛ ʌ=a ɒ=ɔ eɪ=e əʊ=o w=v θ=s ð=z yː=y y=ʏ"),
    misread=table(
        "blume=b.l.ˈu.m.ə bürste=b.ˈʏ.ʁ.s.t.ə delfin=d.ɛ.l.f.ˈi.n durst=d.ˈʊ.ʁ.s.t "
        "elija=e.l.ˈi.j.ɑ flugzeug=f.l.ˈu.k.ts.ɔɪ.k gans=ɡ.ˈa.n.s nashorn=n.ˈɑ.s.h.ɔ.ʁ.n "
        "clown=k.l.ˈaʊ.n erbse=ˈɛ.ʁ.p.s.ə erdbeer=ˈe.ʁ.t.b.e.ʁ fuss=f.ˈu.s gross=ɡ.ʁ.ˈo.s "
        "joghurt=j.ˈo.ɡ.ʊ.ʁ.t kuchen=k.ˈu.x.ə.n mond=m.ˈo.n.t orange=o.ʁ.ˈa.ŋ.ʒ.ə "
        "pinguin=p.ˈɪ.ŋ.ɡ.u.i.n zebra=ts.ˈe.b.ʁ.ɑ"
    ),
    onsets=_clusters(
        "p b t d k ɡ f v s z ʃ ʒ ç h pf ts tʃ m n l ʁ j p.l b.l k.l ɡ.l f.l ʃ.l p.ʁ b.ʁ t.ʁ d.ʁ "
        "k.ʁ ɡ.ʁ f.ʁ ʃ.ʁ ʃ.p ʃ.t ʃ.m ʃ.n ʃ.v k.n k.v ts.v ʃ.t.ʁ"
    ),
    codas=_clusters(
        "p t k f s ʃ ç x pf ts tʃ m n ŋ l ʁ m.p m.t n.t n.s n.ts n.ʃ ŋ.k l.t l.p l.ç l.ts l.n "
        "s.t f.t ç.t x.t k.t k.s p.s ʁ.t ʁ.k ʁ.p ʁ.f ʁ.m ʁ.n ʁ.s ʁ.ʃ"
    ),
    unstressable=frozenset(("ə", "ɐ")),
)

LANGUAGES = {language.code: language for language in (ENGLISH, FRENCH, GERMAN)}


def language_named(code: str) -> Language:
    if code not in LANGUAGES:
        raise ValueError(f"unknown language {code!r}; the caregiver speaks {', '.join(LANGUAGES)}")
    return LANGUAGES[code]
