"""Where in the translation one English token's sense could go, best place first."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from semproj.projection.lexicon import (
    AUXILIARY,
    BE,
    CONTENT,
    FUNCTION,
    HAVE,
    HELPER,
    PUNCTUATION,
    Lexicon,
    join_words,
)
from semproj.records import DAMAGE, Link, Sentence, Token
from semproj.text.lemmas import in_dictionary
from semproj.text.normal import lookup_key

SURE = 0.5
"""The certainty asked of a link that nothing else supports."""
UNIT = 0.25
"""The certainty asked of each word of a multiword that the wordnet lacks."""
LEFTOVER = 0.35
"""The similarity at which two words that both have no link are paired."""
_NEGATIONS = {"not", "n't"}
_LONGEST_UNIT = 5


class Place(NamedTuple):
    start: int
    end: int
    lemma: str
    link: Link
    attested: bool = False
    partial: bool = False

    @property
    def strength(self) -> float:
        return self.link.certainty + self.link.similarity + self.attested


class Placer:
    """Finds places within one sentence."""

    def __init__(self, sentence: Sentence, lexicon: Lexicon) -> None:
        self.sentence = sentence
        self.words = sentence.words
        self.lexicon = lexicon
        self.classes = [lexicon.word_class(word.text) for word in self.words]
        self.links: dict[int, list[Link]] = defaultdict(list)
        self.near: dict[int, list[Link]] = defaultdict(list)
        self.owner: dict[int, Link] = {}
        for link in sorted(sentence.links, key=lambda link: -link.certainty):
            self.links[link.source].append(link)
            self.owner.setdefault(link.target, link)
        for link in sentence.near:
            self.near[link.source].append(link)

    def places(self, index: int) -> list[Place]:
        token = self.sentence.tokens[index]
        synsets = [sense.synset for sense in token.senses]
        singles = [
            self._single(link, token, synsets)
            for link in (*self.links[index], *self.near[index])
            if self.classes[link.target] != PUNCTUATION
        ]
        fitting = [place for place in singles if self._fits(place, token, singles)]
        fitting.sort(
            key=lambda place: (
                self.classes[place.start] != CONTENT and not place.attested,
                -place.strength,
            )
        )
        found = [*self._known_phrases(singles, synsets), *self._units(index, fitting)]
        found.sort(key=lambda place: (not place.attested, place.start - place.end))
        found += (self._with_light_verb(place, token) for place in fitting)
        linked = {link.target for link in self.links[index] if self.classes[link.target] == CONTENT}
        return [
            place._replace(
                partial=not place.attested and bool(linked - set(range(place.start, place.end)))
            )
            for place in (self._with_preposition(place, token) for place in found)
        ]

    def _single(self, link: Link, token: Token, synsets: list[str]) -> Place:
        word = self.words[link.target]
        is_noun = self.lexicon.grammar.capital_nouns and link.target and word.text.istitle()
        lemma = self.lexicon.lemma(word, "NOUN" if is_noun else token.pos, synsets)
        if link.target and link.source and token.text == word.text == lemma.capitalize():
            lemma = token.text  # Rousseau keeps his capital
        if token.pos == "VERB":
            lemma = self._with_reflexive(
                link.target, self._with_particle(link.target, lemma), synsets
            )
        attested = self.lexicon.wordnet.attests(lemma, synsets)
        return Place(link.target, link.target + 1, lemma, link, attested)

    def _fits(self, place: Place, token: Token, others: list[Place]) -> bool:
        """Whether this one word can be what expresses the token."""
        link, kind = place.link, self.classes[place.start]
        linked = link in self.links[link.source]
        sure = linked and link.certainty >= SURE and self.owner[link.target] is link
        lemma = token.senses[0].key.partition("%")[0]
        grammar = self.lexicon.grammar
        if lemma in _NEGATIONS:
            if grammar.negation:
                return lookup_key(self.words[link.target].text) in grammar.negation
            return sure
        if lemma in (BE, HAVE):
            if kind == lemma or lookup_key(place.lemma) in getattr(grammar, lemma):
                return self._is_free(link.target, link.source) and not self._is_auxiliary(link)
            return kind in (CONTENT, HELPER) and sure and (place.attested or not grammar.be)
        if kind in (CONTENT, HELPER):
            if linked or place.attested:
                return linked or self._is_free(link.target, link.source)
            both_unlinked = not self.links[link.source] and link.target not in self.owner
            return both_unlinked and link.similarity >= LEFTOVER
        has_content = any(
            self.classes[other.start] == CONTENT and other.link in self.links[link.source]
            for other in others
        )
        if not place.attested or not linked or has_content:
            return False
        return sure if kind == FUNCTION or token.pos != "VERB" else not self._is_auxiliary(link)

    def _is_auxiliary(self, link: Link) -> bool:
        """In `a été` and `est parti` the first word only carries the tense."""
        for position in range(link.target + 1, min(link.target + 4, len(self.words))):
            owner, kind = self.owner.get(position), self.classes[position]
            pos = self.sentence.tokens[owner.source].pos if owner else ""
            if kind in AUXILIARY:
                return True
            if (
                pos != "ADV"
                and lookup_key(self.words[position].text) not in self.lexicon.grammar.negation
            ):
                return kind in (CONTENT, HELPER) and pos == "VERB"
        return False

    def _is_free(self, position: int, index: int) -> bool:
        """No other tagged token has the first claim on this word."""
        owner = self.owner.get(position)
        return not owner or owner.source == index or not self.sentence.tokens[owner.source].senses

    def _known_phrases(self, singles: list[Place], synsets: list[str]) -> Iterator[Place]:
        """Multiwords of the synset that stand in the sentence, over a word linked to the token."""
        for link in (place.link for place in sorted(singles, key=lambda place: -place.strength)):
            for start, end, lemma in self._phrases_over(link.target, synsets):
                content = [i for i in range(start, end) if self.classes[i] != FUNCTION]
                if content and all(self._is_free(i, link.source) for i in content):
                    yield Place(start, end, lemma, link, attested=True)

    def _phrases_over(self, position: int, synsets: list[str]) -> Iterator[tuple[int, int, str]]:
        words, spellings = self.words, self.lexicon.spellings
        for lemma, parts in (phrase for s in synsets for phrase in self.lexicon.phrases(s)):
            for start in range(
                max(position - len(parts) + 1, 0), min(position, len(words) - len(parts)) + 1
            ):
                if all(
                    spellings(part) & spellings(words[start + i].text)
                    for i, part in enumerate(parts)
                ):
                    yield start, start + len(parts), lemma
        for start in (position - 1, position):  # a segmenter may cut what the wordnet writes as one
            if 0 <= start < len(words) - 1 and words[start].end == words[start + 1].start:
                joined = words[start].text + words[start + 1].text
                if self.lexicon.wordnet.attests(joined, synsets):
                    yield start, start + 2, joined

    def _units(self, index: int, fitting: list[Place]) -> Iterator[Place]:
        """Adjacent words, all linked to this token alone, that the wordnet does not list."""
        token = self.sentence.tokens[index]
        is_multiword = "_" in token.text or " " in token.text
        if not fitting or (fitting[0].attested and not is_multiword):
            return
        own = sorted(
            link.target
            for link in self.links[index]
            if link.certainty >= UNIT
            and self.owner[link.target] is link
            and self.classes[link.target] in (CONTENT, HELPER)
        )
        if token.pos == "VERB":
            own = self._verb_unit(index, own) if is_multiword else []
        if len(own) < 2 or own[-1] - own[0] >= _LONGEST_UNIT:
            return
        words = self.words[own[0] : own[-1] + 1]
        between = (self.words[i].text for i in range(own[0], own[-1]) if i not in own)
        if all(lookup_key(text) in self.lexicon.grammar.joiners for text in between):
            lemma = self.lexicon.phrase_lemma(words, token.pos)
            yield Place(
                own[0],
                own[-1] + 1,
                lemma,
                self.owner[own[-1]] if fitting[0].start not in own else fitting[0].link,
            )

    def _verb_unit(self, index: int, own: list[int]) -> list[int]:
        """`eu lieu` is a unit; `a établi` and `peut établir` are one verb."""
        endings = tuple(self.lexicon.grammar.infinitive)
        if not own or not endings:
            return own
        verbs = [
            i for i in own if self.lexicon.lemmatiser.lemma(self.words[i].text).endswith(endings)
        ]
        before = self.owner.get(own[0] - 1)
        if not verbs and before and before.source == index and self.classes[own[0] - 1] == HAVE:
            return [own[0] - 1, *own]
        return own if verbs == own[:1] else []

    def _with_light_verb(self, place: Place, token: Token) -> Place:
        """In `ব্যবহার করা` (use do) it takes both words to make the verb."""
        light = self.lexicon.grammar.light
        if token.pos != "VERB" or not light or place.end == len(self.words):
            return place
        noun, verb = self.words[place.start : place.end + 1]
        verb_lemma = self.lexicon.lemmatiser.lemma(verb.text, "VERB")
        if (
            self.classes[place.start] != CONTENT
            or lookup_key(verb_lemma) not in light
            or not self._is_free(place.end, place.link.source)
        ):
            return place
        lemma = join_words([noun, verb], [noun.text, verb_lemma])
        attested = self.lexicon.wordnet.attests(lemma, (sense.synset for sense in token.senses))
        return Place(place.start, place.end + 1, lemma, place.link, attested or place.attested)

    def _with_preposition(self, place: Place, token: Token) -> Place:
        """`en particulier` is an adverb; `particulier` alone is not."""
        before = place.start - 1
        if token.pos != "ADV" or place.attested or before < 0:
            return place
        words = self.words[before : place.end]
        if (
            lookup_key(words[0].text) not in self.lexicon.grammar.joiners
            or self.lexicon.wordnet.has_word(place.lemma, "r")
            or all(link.target != before for link in self.links[place.link.source])
        ):
            return place
        return place._replace(start=before, lemma=self.lexicon.phrase_lemma(words, "ADV"))

    def _with_reflexive(self, position: int, lemma: str, synsets: list[str]) -> str:
        """`s'est déroulée` has the lemma `se_dérouler`, where the wordnet says so."""
        pronouns = self.lexicon.grammar.reflexive
        before = (lookup_key(word.text) for word in self.words[max(position - 3, 0) : position])
        if pronouns.isdisjoint(before):
            return lemma
        joined = (pronoun + "_" * pronoun.isalpha() + lemma for pronoun in sorted(pronouns))
        return next((own for own in joined if self.lexicon.wordnet.attests(own, synsets)), lemma)

    def _with_particle(self, position: int, lemma: str) -> str:
        """`fängt … an` has the lemma `anfangen`. The particle ends the clause."""
        particles = self.lexicon.grammar.particles
        if not particles:
            return lemma
        ends = (
            i
            for i in range(position + 1, len(self.words))
            if self.classes[i] == PUNCTUATION
            or self.words[i].text in self.lexicon.grammar.conjunctions
        )
        particle = self.words[next(ends, len(self.words)) - 1].text
        is_separated = particle in particles and in_dictionary(
            particle + lemma, self.lexicon.language
        )
        return particle + lemma if is_separated else lemma

    def fault(self, place: Place, token: Token) -> str | None:
        """Why the words at a place may take no sense at all."""
        words = self.words[place.start : place.end]
        if any(DAMAGE in word.text for word in words):
            return "damaged word"
        if place.attested:
            return None
        english = token.text.lower().replace(" ", "_").split("_")
        copied = (word.text for word in words if word.text.islower() and word.text in english)
        if any(self.lexicon.is_foreign(text) for text in copied):
            return "left in English"
        return None
