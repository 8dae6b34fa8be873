"""Remove what a chat model puts around its translation. A user's own text never comes here."""

from contextlib import suppress

import langcodes
import msgspec
import regex

from semproj.text.languages import Language
from semproj.translation.cleaning import cleaned, is_remark

_THOUGHT = "(?:think|thinking|thought|reasoning)"
_END_OF_REASONING = regex.compile(rf"(?i)</{_THOUGHT}>|\[/THINK\]|<\|channel\|>final<\|message\|>")
_START_OF_REASONING = regex.compile(rf"(?i)\s*(?:<{_THOUGHT}>|\[THINK\])")
_WRAPPER = regex.compile(
    r"(?im)^```\w*$|^(?:>|#{1,6}) |<\|\w+\|>|<end_of_turn>|</?(?:translation|answer|output)>"
)
_BOLD = regex.compile(r"\*\*([^*\n]{1,200})\*\*")
_HEADING = regex.compile(
    r"(?i)[^:：.]{0,40}(?:\b(?:traduc(?:tion|ción|erea?)|tradução|traduzione|übersetzung|vertaling"
    r"|tłumaczenie|překlad|çeviri|terjemahan|tafsiri|перевод|переклад)|翻译|翻譯|翻訳|번역|ترجم[ةه]"
    r"|अनुवाद|অনুবাদ)(?: \w+){0,2} ?[:：] ?"
)
_ANNOUNCEMENT = regex.compile(r"(?i)(?:\w+! )?here(?: is|['’]s) (?:the|your) [a-z ]{1,60}")
_OPENS_TEXT = regex.compile(
    r"(?i)(?:sure|certainly|of course|okay|absolutely|here|below)\b.* .*[^:]$"
)
"""A greeting or an announcement that the translation may follow on the same line."""
_ABOUT_TRANSLATING = regex.compile(r"(?i)transl|interpret|render|version|:")
_QUOTED = regex.compile(r'"[^"]+"|“[^“”]+”|„[^„“”]+[“”]|«[^«»]+»|「[^「」]+」')
_QUOTE_AT_EDGE = regex.compile(r"""^["“„«'‘`]|["”»][.,;:?!]?$""")


def answer_in(reply: str) -> str:
    """Return a reply without its reasoning, which is all of it if the reasoning never ends."""
    answer = _END_OF_REASONING.split(reply)[-1]
    return "" if _START_OF_REASONING.match(answer) else answer.strip()


def translation_lines(answer: str, english: str, language: Language) -> list[str]:
    """Return the lines of an answer, but for those that are plainly remarks or the English."""
    if not _WRAPPER.search(english):
        answer = _from_json(_WRAPPER.sub("", answer))
    if (language.is_unspaced or language.script == "Kore") and "*" not in english:
        answer = _BOLD.sub(r"\1", answer)  # no space sets these words off
    lines = (_line(line, english, language) for line in answer.splitlines() if line.strip())
    own = [line for line in lines if line and (line in english or not _is_only_remark(line))]
    return [line for line in own if line.removeprefix("English: ") != english] or own[:1]


def _is_only_remark(line: str) -> bool:
    return is_remark(line) and not _OPENS_TEXT.match(line)


def _from_json(text: str) -> str:
    with suppress(msgspec.DecodeError, RecursionError):
        fields = {n.lower(): v for n, v in msgspec.json.decode(text, type=dict[str, str]).items()}
        return fields.get("translation") or fields.get("text") or text
    return text


def _line(line: str, english: str, language: Language) -> str:
    line, _ = cleaned(line, english, language)
    head, colon, rest = line.partition(":")
    is_label = head.strip().lower() == langcodes.get(language.code).autonym().lower()
    if restated := regex.match(r'(?i)the (?:\w+ )?translation of "(.*?)" [\w ]{0,30}is:? ', line):
        line = line[restated.end() :] if restated[1] == english else line
    elif colon and ":" not in english and (is_label or _ANNOUNCEMENT.fullmatch(head)):
        line = rest.strip() if language.name not in english else line
    elif (heading := _HEADING.match(line)) and not _ABOUT_TRANSLATING.search(english):
        line = line[heading.end() :]
    before, bracket, aside = line.rpartition(" (")
    if bracket and aside.endswith(")") and "(" not in english:
        line = before if aside[:-1] == english or is_remark(aside) else line
    if not _QUOTED.fullmatch(line):
        return line
    inner = line[1:-1].strip()
    is_speech = _QUOTE_AT_EDGE.search(english) and not _QUOTE_AT_EDGE.search(inner)
    return line if is_speech else inner
