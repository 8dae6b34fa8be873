"""Whole sentences for a speaker to correct: what an answer says, and how the run's tags score.

An answer is `ok`, `bad` or `draft`, and then for each tag a `|`, its words' numbers, its synsets
and its percent-encoded lemma. `templates/sentences.js` writes it, and reads it back.
"""

import re
from collections.abc import Mapping, Sequence
from statistics import mode
from typing import NamedTuple
from urllib.parse import quote, unquote

from semproj.correction.verified import VerifiedTag
from semproj.errors import InputError
from semproj.review.audit.items import Item, Key
from semproj.review.audit.scoring import Agreement, Answers, Precision, alpha, share_of
from semproj.text.normal import clean
from semproj.wordnets.princeton import WordNet

BAD, DRAFT = "bad", "draft"
_TAG = re.compile(r"(\d{1,4}(?:\.\d{1,4})*) (\d{8}-[nvar](?:\+\d{8}-[nvar])*) (\S{1,2000})(?: y)?")


class Marked(NamedTuple):
    words: frozenset[int]
    synsets: tuple[str, ...]
    lemma: str

    def __str__(self) -> str:
        words = ".".join(map(str, sorted(self.words)))
        return f"{words} {'+'.join(self.synsets)} {quote(self.lemma, safe='')}"

    @classmethod
    def of(cls, text: str) -> "Marked":
        words, synsets, lemma, *_ = text.split(" ")
        lemma = clean(unquote(lemma)).replace(" ", "_")
        return cls(frozenset(map(int, words.split("."))), tuple(synsets.split("+")), lemma)


def checked_answer(item: Item, answer: str, place: str, english: WordNet) -> list[str]:
    """Return a sentence's tags in one spelling, or just `bad`."""
    status, *texts = answer.split("|")
    if status.lower() == BAD:
        return [BAD]
    tags = [Marked.of(text) for text in texts if _TAG.fullmatch(text)]
    words = [word for tag in tags for word in tag.words]
    is_whole = status.lower() == "ok" and len(tags) == len(texts) and len(set(words)) == len(words)
    fits = all(tag.lemma and all(synset in english for synset in tag.synsets) for tag in tags)
    if not (is_whole and fits and max(words, default=0) < len(item.words)):
        raise InputError(f"{place}: the answer is damaged. Save the file from the page again.")
    return [str(tag) for tag in sorted(tags, key=lambda tag: min(tag.words))]


def verified_tags(item: Item, answer: Sequence[str]) -> list[VerifiedTag]:
    return [
        VerifiedTag(tuple(item.words[at] for at in sorted(tag.words)), tag.synsets, tag.lemma)
        for tag in map(Marked.of, answer)
    ]


def commonest(sheets: Sequence[Answers]) -> Answers:
    """Return the version of each sentence that most speakers gave. A tie goes to the first."""
    return {
        name: list(mode(tuple(sheet[name]) for sheet in sheets if name in sheet))
        for name in dict.fromkeys(name for sheet in sheets for name in sheet)
    }


def score(key: Key, answers: Answers) -> tuple[dict[str, Precision], list[tuple[float, bool]]]:
    """Return the precisions and the recall, and for each tag its confidence and if it is right."""
    marks: dict[str, list[bool]] = {name: [] for name in ("sense", "extent", "lemma", "all three")}
    confidences, wanted = list[float](), 0
    for name, answer in answers.items():
        if answer == [BAD]:
            continue
        item, gold = key.items[name], list(map(Marked.of, answer))
        confidences, wanted = confidences + item.confidences, wanted + len(gold)
        for ours in map(Marked.of, item.ours):
            overlapping = (tag for tag in gold if tag.words & ours.words)
            right = max(overlapping, key=lambda tag: len(tag.words & ours.words), default=None)
            marks["sense"].append(bool(right and set(right.synsets) & set(ours.synsets)))
            if right:
                gold.remove(right)
                marks["extent"].append(right.words == ours.words)
                marks["lemma"].append(right.lemma == ours.lemma)
            marks["all three"].append(
                marks["sense"][-1] and right[::2] == ours[::2] if right else False
            )
    figures = {name: share_of(sum(own), len(own)) for name, own in marks.items()}
    figures["recall"] = share_of(sum(marks["sense"]), wanted)
    return figures, list(zip(confidences, marks["all three"], strict=True))


def agreement(key: Key, sheets: Mapping[str, Answers]) -> Agreement:
    """Compare the speakers word by word, on the words that any of them gave a sense."""
    senses: dict[str, dict[str, object]] = {}
    tags: dict[str, dict[str, object]] = {}
    for name, item in key.items.items():
        given = {judge: own[name] for judge, own in sheets.items() if own.get(name, [BAD]) != [BAD]}
        of_word = {
            judge: {at: tag for tag in map(Marked.of, answer) for at in tag.words}
            for judge, answer in given.items()
        }
        for at in range(len(item.words)) if len(given) > 1 else ():
            if any(at in own for own in of_word.values()):
                found = {judge: own.get(at) for judge, own in of_word.items()}
                tags[f"{name} {at}"] = dict(found)
                senses[f"{name} {at}"] = {j: tag and tag.synsets for j, tag in found.items()}
    return Agreement(len(senses), alpha(senses), alpha(tags), [])
