"""Take from a translation only what is plainly no part of its text, and name each change.

Whatever the English has too stays, so a faithful translation of an asterisk or a tag is whole.
"""

import html
from html.entities import html5

import regex

from semproj.text.languages import Language
from semproj.text.normal import clean, has_invisible

_ENTITY = regex.compile(r"&(?:amp;)?(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z0-9]{2,31};)")
_TAG = regex.compile(r"(?i)</?(?:(b|i|u|em|strong|span)|(p|div|br))(?:\s[^<>]{0,200}|/)?>")
_EMPHASIS = regex.compile(
    r"(?<![\w*`])(\*{1,3}|_{1,2}|`)(?=[\p{L}\p{Pi}\"¿¡]|(?<=\*\*)\d)"
    r"((?:[^*`_]|(?<=\w)[*`_](?=\w)){1,1000}+)(?<=\S)\1(?![\w*`])"
)
_GREETING = r"(?:sure|certainly|of course|okay|absolutely)[!,.] "
_HERE_IS = r"(?:here(?: is| are|['’]s| they are)|below (?:is|are))\b"
_REMARK = regex.compile(
    rf"(?i)(?:^|[.!?] |[(\[])[*# ]{{0,6}}((?:{_GREETING})?{_HERE_IS}|(?:sure|certainly)!"
    r"|let me know\b|(?:I )?hope th(?:is|at) helps|feel free to\b|would you like\b"
    r"|(?:please )?note that\b|translator's note|(?:note|explanation|literally):"
    r"(?=[^\n]{0,200}\b(?:is|are|the|this|means|used)\b))"
)
_FENCE_OR_RULE = regex.compile(r"```\w*|[-_*=]{3,}")


def cleaned(text: str, english: str, language: Language) -> tuple[str, list[str]]:
    """Return the text in NFC on one line, and the names of the other changes made to it."""
    repairs = ["invisible characters"] if has_invisible(text) else []
    # Khmer, Thai and their neighbours mark the ends of words with a zero-width space.
    text = clean(text.replace("\u200b", " "))
    for name, step in (
        ("entities", _unescaped),
        ("markup", _without_markup),
        ("announcement", lambda text, english: _without_announcement(text, english, language)),
        ("English", _without_english),
    ):
        if (changed := step(text, english)) != text:
            text = clean(changed)
            repairs.append(name)
    return text, repairs


def is_remark(line: str) -> bool:
    """Return whether a line is a code fence or a rule, or starts like a chat model's remark."""
    return bool(_REMARK.match(line.strip()) or _FENCE_OR_RULE.fullmatch(line.strip()))


def holds_remark(text: str, english: str) -> bool:
    """Return whether a text seems to hold a remark, markup or its English beside a translation."""
    repeats_english = english.count(" ") >= 3 and english in text and english != text
    marks = (mark for mark in ("**", "```", "</") if mark in text and mark not in english)
    remarks = (match[1] for match in _REMARK.finditer(text) if match[1] not in english)
    return repeats_english or any(marks) or any(remarks)


def starts_with_tag(text: str) -> bool:
    return bool(_TAG.match(text))


def _unescaped(text: str, english: str) -> str:
    def character(match: regex.Match[str]) -> str:
        is_entity = match[1][0] == "#" or match[1] in html5
        return html.unescape("&" + match[1]) if is_entity and match[0] not in english else match[0]

    return _ENTITY.sub(character, text)


def _without_markup(text: str, english: str) -> str:
    if not _TAG.search(english):
        closed = {"br", *regex.findall(r"</(\w+)>", text.lower())}  # `<b>` alone may be a letter
        text = _TAG.sub(
            lambda tag: " " * bool(tag[2]) if (tag[1] or tag[2]).lower() in closed else tag[0], text
        )
    return _EMPHASIS.sub(lambda match: match[0] if match[1][0] in english else match[2], text)


def _without_announcement(text: str, english: str, language: Language) -> str:
    """Remove an English opening such as `Sure! Here is the French:` or `Translation:`."""
    subject = rf"(?:translation|{regex.escape(language.name)})"
    opening = regex.match(
        rf"(?i)(?:(?:{_GREETING})?{_HERE_IS}[a-z ]{{0,40}})?{subject}"
        rf"(?: (?:translation|version|in|into|to|of|the|your|sentence|text|{subject})){{0,6}}:",
        text,
    )
    return (
        text[opening.end() :] if opening and not regex.search(f"(?i){subject}", english) else text
    )


def _without_english(text: str, english: str) -> str:
    """Remove the English where an arrow leads from it to its translation."""
    arrow = text.startswith(english) and regex.match(r" ?(?:→|[-=]>|\|\|\|) ", text[len(english) :])
    return text[len(english) + arrow.end() :] if arrow else text
