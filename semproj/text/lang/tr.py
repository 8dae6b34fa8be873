"""Turkish: take the inflections off a word, and leave its derivations on.

simplemma gives bare roots, so that `düşüş` (slump) would be `düş` (dream). Here it only says which
stems exist. In the patterns, capitals stand for letters that change with their neighbours.
"""

import re
from collections.abc import Iterator

from semproj.text.lang import LookUp

_VOWEL, _VOICELESS = "[aeıioöuüâîû]", "[çfhkpsşt]"
_LETTERS = {
    "A": "[ae]",
    "I": "[ıiuü]",
    "D": f"(?:(?<={_VOICELESS})t|(?<!{_VOICELESS})d)",
    "C": f"(?:(?<={_VOICELESS})ç|(?<!{_VOICELESS})c)",
    # These three stand between vowels only, and U between consonants.
    **{letter: f"(?:(?<={_VOWEL}){letter.lower()}|(?<!{_VOWEL}))" for letter in "YNS"},
    "U": f"(?:(?<={_VOWEL})|(?<!{_VOWEL})[ıiuü])",
}
_PERSON = "(?:m|n|k|nIz|lAr|YIm|sIn|YIz|sInIz|lIm)"
_COPULA = f"(?:(?:YDI|YmIş|YsA){_PERSON}?|Yken|DIr(?:lAr)?|YIm|sIn|YIz|sInIz)?"
_CASE = "(?:YI|YA|DAn?|NIn|YlA)"
_OWNED = f"(?:(?:SI|lArI)(?:n(?:I|A|dAn?|In|cA)|ylA)?|(?:Um|Un|UmIz|UnIz)?{_CASE}?)"
_NOUN = f"(?:lAr)?{_OWNED}(?:ki(?:ler)?n?{_CASE}?)?{_COPULA}"
_VERB = (
    "(?:(?:YA)?m(?:A|(?=Iyor))|YAbil|YIver)*"
    f"(?:(?:Uyor|DI|mIş|YAcA[kğ]|[aeıiuü]?r|(?<=m[ae])z?|sA|mAlI|mAktA){_PERSON}?{_COPULA}"
    f"|(?:mA[kğ]?|YAn|DI[kğ]|YAcA[kğ]|mIş){_NOUN}"
    "|YA(?:yIm|lIm)|YArAk|YIp|YIncA|mAksIzIn|DIkçA|YAlI|sIn(?:lAr)?|YIn(?:Iz)?|)"
)
_NOUN_ENDING, _VERB_ENDING, _DERIVED, _PASSIVE = (
    re.compile(pattern.translate(str.maketrans(_LETTERS)))
    for pattern in (
        _NOUN,
        _VERB,
        "(?:lI|sIz|lIk|CI|sAl|DAş|YIcI|YIş|mAk?|mIş|YAn|mAz|bilir|CA)$",
        f"(?:(?<!{_VOWEL})(?<!l)Il|(?<=l)In|(?<={_VOWEL})n(?:Il)?)$",
    )
)
_UNLISTED_VERB = re.compile(".{3}(?:l[ae][nş]?|[dt][ıiuü]r)$")  # these make a verb of any noun
_PLAIN_ENDING = re.compile(
    "l[ae]r|[dt][ae]|(?<=n)[ıiuü]n$|(?<![ıiuü])[ıiuü]n.$|(?<=ğ)|(?<=[ae])s[ıiuü]"
)
_NO_CIRCUMFLEX = str.maketrans("âîû", "aiu")
_HARD = str.maketrans("bcdğg", "pçtkk")


def lemmas(word: str, pos: str, look_up: LookUp) -> list[str]:
    """Return the likeliest lemma, then others for the wordnet to choose among."""
    if "'" in word.strip("'"):  # `Ankara'da`
        return [word.partition("'")[0]]
    if not look_up(word) and look_up(plain := word.translate(_NO_CIRCUMFLEX)):
        word = plain
    verbs = list(_verbs(word, look_up))
    nouns = [word] * (pos == "ADV") + _nouns(word, pos, look_up)
    is_verb = pos == "VERB" or (not pos and not look_up(nouns[0]))
    return list(dict.fromkeys([*verbs, *nouns] if is_verb else nouns))


def compound_head(word: str, lemma: str) -> str:
    """A compound keeps its last noun's possessive: `din adamları` is from `din adamı`."""
    ending = re.match(rf"{re.escape(lemma[:-1])}.(l[ae]r)?s?[ıiuü]", word)
    if not ending or not ending[1]:
        return ending[0] if ending else lemma
    vowel = re.findall(_VOWEL, "e" + lemma)[-1].translate(str.maketrans("aâeîoûö", "ııiiuuü"))
    return (
        re.sub(f"(?<=..{_VOWEL})k$", "ğ", lemma) + "s" * bool(re.match(_VOWEL, lemma[-1])) + vowel
    )


def _stems(word: str, ending: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Yield each stem with its ending, the longest first, and with a softened consonant hard."""
    for end in range(min(len(word), 40), 0, -1):
        if ending.fullmatch(word, end):
            yield word[:end], word[end:]
            if re.match(_VOWEL, word[end:]):
                yield word[: end - 1] + word[end - 1].translate(_HARD), word[end:]


def _nouns(word: str, pos: str, look_up: LookUp) -> list[str]:
    stems = [stem for stem, _ in _stems(word, _NOUN_ENDING) if len(stem) > 1] or [word]
    root = look_up(word)
    # `ağzı` has lost a vowel of `ağız`, and `suyu` has added a letter to `su`.
    is_stem = not {root, root[:-2] + root[-1:], root + "y"}.isdisjoint(stems)
    listed = [root] if is_stem else [stem for stem in stems if look_up(stem) == stem]
    derived = [
        stem
        for stem in stems
        if (suffix := _DERIVED.search(stem, 2))
        and (look_up(stem) or look_up(stem[: suffix.start()]))
        and (pos != "NOUN" or not re.search("[ae]n$|l[ıiuü]$|c[ae]$", stem))
    ]
    known = sorted([*listed, *derived], key=lambda stem: (-len(stem), stem[-1] == "ğ"))
    # An unknown word loses only an ending that is unlikely to be chance.
    likely = [stem for stem in stems if _PLAIN_ENDING.match(word, len(stem))]
    return [*known, *(re.sub("ğ$", "k", stem) for stem in likely[-1:]), *stems]


def _verbs(word: str, look_up: LookUp) -> Iterator[str]:
    """Yield the verbs that the word may be a form of, with the active before a regular passive."""
    unlisted = []
    for written, ending in _stems(word, _VERB_ENDING):
        # `başla` loses its vowel in `başlıyor`, and `de` in `diyor` and `diyecek`.
        is_narrowed = ending[1:4] == "yor" or (written in ("d", "y") and ending[:2] == "iy")
        spellings = [written + "e", written + "a"] * is_narrowed
        spellings += [written[0] + "e"] * (written in ("di", "yi"))
        for stem in (s for s in (written, *spellings) if not re.search("..(m[ae]|[ae]bil)$", s)):
            active = _PASSIVE.sub("", stem)
            active = active[:-1] + "t" if active != stem and active.endswith("d") else active
            both = [stem, active] if look_up(stem) == stem else [active, stem]
            yield from filter(look_up, map(_infinitive, both))
            unlisted += [_infinitive(stem)] * bool(len(ending) > 2 and _UNLISTED_VERB.search(stem))
    yield from unlisted[-1:]


def _infinitive(stem: str) -> str:
    return stem + ("mak" if re.search("[aıouâû][^eiöüî]*$", stem) else "mek")
