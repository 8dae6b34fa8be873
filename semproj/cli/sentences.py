"""Print the result of `show`: sentences and their tags, in colour."""

from rich.console import Console
from rich.text import Text

from semproj.records import Sentence
from semproj.review.report.search import SearchResult
from semproj.review.report.view import kind_of, notes_on
from semproj.review.report.wording import FLAGS, LEFT_OUT
from semproj.runs.run import Run
from semproj.wordnets.princeton import WordNet, load_wordnet

_STYLES = {
    "attested": "green", "projected": "blue", "doubtful": "yellow", "moved": "magenta",
    "rejected": "red", "filled": "cyan", "name": "dim", "mended": "bright_magenta",
}  # fmt: skip


def print_search_result(result: SearchResult, run: Run) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    wordnet = load_wordnet(run.manifest.wordnet)
    for lemma, synset, count in result.senses:
        console.print(f"{count:6,} × {lemma}  {synset}  {wordnet[synset].gloss}")
    for position, sentence in enumerate(result.sentences):
        if position or result.senses:
            console.print()
        for line in _lines(sentence, wordnet):
            console.print(line)
    if result.total > len(result.sentences):
        shown = len(result.sentences)
        console.print(f"\n{shown:,} of {result.total:,} sentences. For more, add --limit N.")


def _lines(sentence: Sentence, wordnet: WordNet) -> list[Text]:
    translation = Text(sentence.translation)
    rows = []
    for tag in sentence.tags:
        kind = kind_of(tag)
        translation.stylize(
            _STYLES[kind], sentence.words[tag.start].start, sentence.words[tag.end - 1].end
        )
        english = "" if tag.source is None else sentence.tokens[tag.source].text
        glosses = [f"{sense.synset} {wordnet[sense.synset].gloss}" for sense in tag.current]
        if tag.outcome != "kept":
            glosses += [f"(was {s.synset} {wordnet[s.synset].gloss})" for s in tag.senses]
        notes = [f"[{note}]" for note in notes_on(sentence, tag)]
        meaning = "  ".join(notes if tag.name else glosses + notes)
        rows.append((f"{english} → {tag.lemma}", kind, f"{tag.confidence:.2f}  {meaning}"))
    rows += [
        (sentence.tokens[index].text, "left out", LEFT_OUT.get(reason, reason))
        for index, reason in sentence.left_out.items()
    ]
    flags = (
        f"[{flag}: {FLAGS[flag]}]" if flag in FLAGS else f"[{flag}]" for flag in sentence.flags
    )
    width = max((len(words) for words, _, _ in rows), default=0)
    return [
        Text(" ".join([sentence.id, *flags]), "bold"),
        Text(f"  {sentence.english}"),
        Text("  ") + translation,
        *([Text(f"  As it was given: {sentence.given!r}", "dim")] if sentence.given else []),
        *(
            [Text(f"  Before it was mended: {sentence.unmended}", "dim")]
            if sentence.unmended
            else []
        ),
        *(
            Text.assemble(
                f"    {words:{width}}  ", (f"{kind:9}", _STYLES.get(kind, "dim")), f" {rest}"
            )
            for words, kind, rest in rows
        ),
    ]
