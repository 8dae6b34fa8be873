"""Remove what chat models and translation services put around a translation.

A mark is only removed where the English has none like it, so a faithful translation of a
quotation, a colon or an asterisk stays whole.
"""

import html
import re
from contextlib import suppress
from functools import cache
from itertools import accumulate

import ftfy
import langcodes
import msgspec
from ftfy.badness import is_bad

from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.translation.checks import expected_length

_REASONING = re.compile(
    r"(?is)\A.*(?:</(?:think|thinking|thought|reasoning)>|\[/THINK\]|<\|channel\|>final<\|message\|>)"
)
_UNFINISHED_REASONING = re.compile(r"(?i)\s*(?:<(?:think|thinking|thought|reasoning)>|\[THINK\])")
_MARKUP = re.compile(
    r"(?im)^\s*```[a-z]*\s*$|<\|\w+\|>|<end_of_turn>"
    r"|</?(?:b|i|u|p|em|strong|span|div|translation|answer|output)(?:\s[^<>]{0,200})?>"
)
_LINE_BREAK = re.compile(r"(?i)\r?\n|<br\s*/?>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_EMPHASIS = re.compile(r"(\*{1,3}|`{1,3})(?=\S)([^*`]+?)(?<=\S)\1|(?<!\w)(_{1,2})([^_]+?)\3(?!\w)")
_BLOCK_MARK = re.compile(r"(?:>|#{1,6}|[*•]) +")
_GREETING = re.compile(r"(?i)(?:sure|certainly|of course|okay|ok|absolutely|alright)\b[!,.]\s*")
_ANNOUNCEMENT = re.compile(r"(?i)(?:here(?: is| are|['’]s)|below (?:is|are)|this is the)\b")
_TRANSLATION_OF = re.compile(
    r"""(?i)(?:the )?(?:\w+ )?(?:translation of|sentence) .{0,2000}["”'’] """
    r"(?:(?:in|into|to) [\w ()]{1,40} )?(?:is|would be|translates (?:to|as))(?: in \w+)?:? +"
)
_TRANSLATION = re.compile(
    r"(?i)\b(?:translations?|traduc(?:tion|ción|ció|erea?)|tradução|traduzione|übersetzung|vertaling"
    r"|översättning|tłumaczenie|překlad|çeviri(?:si)?|terjemahan|tafsiri|перевод|превод|переклад"
    r"|μετάφραση)\b|ترجم[ةه]|תרגום|अनुवाद |অনুবাদ |(?:翻译|翻譯|翻訳|번역|अनुवाद|অনুবাদ)\W*$"
)
_ABOUT_TRANSLATING = re.compile(r"(?i)transl|interpret|render|version")
_AFTERWORD = re.compile(
    r"(?i)(?:^|(?<=[.!?»”\"。।]) +)[(\[]?(?:(?:translator's )?notes?\s*:|(?:please )?note that\b"
    r"|explanation\s*:|literally\b|lit\. |alternatively\b|let me know\b"
    r"|(?:I )?hope th(?:is|at) help"
    r"|feel free\b|would you like\b|if you (?:need|want|would|have)\b)"
)
_RULE = re.compile(r"[-–—_*=\s]{3,}")
_QUOTES = {'"': '"', "“": "”", "„": "“”", "«": "»", "»": "«", "'": "'", "‘": "’", "「": "」"}
_ENGLISH_QUOTED = re.compile(r"""^["“'‘`]|(?:["”]|'')[.,;:?!]*$""")
_QUOTED_AGAIN = re.compile(r"""^["“„«]|["”»][.,;:?!]*$""")
_ENGLISH_WORDS = re.compile(
    r"(?i)\b(?:the|this|that|which|with|you|your|have|means|translat\w+|sentence|word|used)\b"
)
TEXT_FIELDS = ("translation", "translated text", "translatedtext", "target", "translated", "text")


def clean_translation(text: str, english: str, language: Language) -> str:
    """Return the translation alone, normalised and on one line."""
    if not (_MARKUP.search(english) or _REASONING.match(english)):
        text = _MARKUP.sub("", _without_reasoning(text))
    text = _from_json(text)
    if "&" in text and not _ENTITY.search(english):
        for _ in range(2):  # services escape what is escaped already
            text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    if is_decoded_twice(text):
        text = ftfy.fix_encoding(text)
    lines = [normalise(line, language) for line in _LINE_BREAK.split(text)]
    lines = [_cleaned_line(line, english, language) for line in lines if line]
    if len(lines) > 1:
        lines = _translation_lines(lines, english, language)
    return _unquoted(" ".join(filter(None, lines)), english)


@cache
def names_of(language: Language) -> tuple[str, ...]:
    """Return what people call the language in a label or a header, in lower case."""
    plain = langcodes.get(language.code)
    names = (language.name, plain.display_name(), plain.autonym(), language.tag, language.iso3)
    return tuple(name.lower() for name in names)


def is_decoded_twice(text: str) -> bool:
    """Return whether UTF-8 was read as another encoding, so that `é` became `Ã©`."""
    return not text.isascii() and is_bad(text) and ftfy.fix_encoding(text) != text


def is_chatter(line: str) -> bool:
    """Return whether a whole line is a chat model's remark, a code fence or a rule."""
    line = line.strip(" *#")
    if greeting := _GREETING.match(line):  # a translation too may start with "OK,"
        line = line[greeting.end() :]
        if not line:
            return greeting[0].lower()[:2] != "ok"
    is_remark = _ANNOUNCEMENT.match(line) or _AFTERWORD.match(line)
    is_heading = line.endswith((":", "：")) and _TRANSLATION.search(line)
    return bool(is_remark or is_heading or line.startswith("```") or _RULE.fullmatch(line))


def _without_reasoning(text: str) -> str:
    text = _REASONING.sub("", text)
    return "" if _UNFINISHED_REASONING.match(text) else text


def _from_json(text: str) -> str:
    if text.lstrip().startswith("{"):
        with suppress(msgspec.DecodeError):
            fields = {name.lower(): v for name, v in msgspec.json.decode(text).items()}
            return next((v for name in TEXT_FIELDS if isinstance(v := fields.get(name), str)), text)
    return text


def _cleaned_line(line: str, english: str, language: Language) -> str:
    if not any(mark in english for mark in "*`_"):
        line = _EMPHASIS.sub(lambda match: match[2] or match[4], line)
    if (mark := _BLOCK_MARK.match(line)) and not _BLOCK_MARK.match(english):
        line = line[mark.end() :]
    line = _without_introduction(line, english, language)
    afterword = _AFTERWORD.search(line)
    if afterword and afterword.start() and not _AFTERWORD.search(english):
        line = line[: afterword.start()]
    return _without_english(line, english)


def _without_introduction(line: str, english: str, language: Language) -> str:
    """Remove an opening such as `Sure! Here is the French:` or `Voici la traduction :`."""
    if (greeting := _GREETING.match(line)) and not re.match(r"\W*" + greeting[0][:2], english):
        rest = line[greeting.end() :]
        line = rest if _ANNOUNCEMENT.match(rest) or _TRANSLATION_OF.match(rest) else line
    if introduction := _TRANSLATION_OF.match(line):
        return line[introduction.end() :]
    head, colon, rest = line.replace("：", ":", 1).partition(":")
    if not colon or line.count(":") + line.count("：") <= english.count(":") or len(head) > 120:
        return line
    is_label = head.strip().lower() in names_of(language) and language.name not in english
    is_introduction = _ANNOUNCEMENT.match(head) or _is_about_translation(head, english)
    return rest.strip() if is_label or is_introduction else line


def _is_about_translation(text: str, english: str) -> bool:
    return (
        len(text) <= 60
        and bool(_TRANSLATION.search(text))
        and not _ABOUT_TRANSLATING.search(english)
    )


def _without_english(line: str, english: str) -> str:
    """Drop the English where it stands before or after its translation."""
    if len(english.split()) < 3 or english not in line or line == english:
        return line
    before, _, after = line.partition(english)
    if re.fullmatch(r"(?i)(?:english|original|source|en)?\W*", before):
        return after.lstrip(' "”)|=>→-–—:/') or english
    return before.rstrip(' "“(|<=-–—:/') if not any(map(str.isalnum, after)) else line


def _translation_lines(lines: list[str], english: str, language: Language) -> list[str]:
    """Choose the lines of a longer reply that are the translation."""

    def introduces(line: str) -> bool:
        names_language = language.name not in english and any(
            name in line.lower() for name in names_of(language) if len(name) > 3
        )
        is_heading = line.endswith((":", "：")) and ":" not in english
        return is_heading or names_language or _is_about_translation(line, english)

    kept: list[str] = []
    for position, line in enumerate(lines, 1):
        is_remark = is_chatter(line) or len(_ENGLISH_WORDS.findall(line)) >= 2
        if (
            line
            and line != english
            and not is_remark
            and not (position < len(lines) and introduces(line))
        ):
            kept.append(line)
        elif kept and line and line != english:
            break
    if not kept:  # a copy or a refusal, which the checks will name
        return [line for line in lines if not _AFTERWORD.match(line)][:1]
    # Further lines are the rest of the translation, or else other wordings of the whole.
    expected = 1.1 * expected_length(english, language)
    misfits = [abs(length - expected) for length in accumulate(map(len, kept))]
    return kept[: misfits.index(min(misfits)) + 1]


def _unquoted(text: str, english: str) -> str:
    closing = _QUOTES.get(text[:1], "")
    inner = text[1:-1]
    if not inner or text[-1] not in closing:
        return text
    if _ENGLISH_QUOTED.search(english) and not _QUOTED_AGAIN.search(inner):
        return text
    closes_early = text[0] != text[-1] and text[-1] in inner.partition(text[0])[0]
    return text if closes_early else inner.strip()
