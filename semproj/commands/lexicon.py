"""Resolve the options that name a user's files of words, and copy those words into the run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from semproj import __version__
from semproj.commands.options.shared import WordOptions
from semproj.commands.remembered import is_default, is_set
from semproj.lexicon.lemmas import lemmatiser_name
from semproj.lexicon.lexicon import LexiconData
from semproj.lexicon.word_files import read_function_words, read_lemma_table
from semproj.runs.aggregates import has_aggregate, put_aggregate
from semproj.runs.inputs import CORRECTION_WORDNET, Inputs, describe_inputs
from semproj.runs.lexicon import read_lexicon
from semproj.runs.run import Run
from semproj.runs.settings import LEARN, CorrectSettings, LexiconSettings, ProjectSettings
from semproj.system.progress import warn
from semproj.text.grammar import with_grammar
from semproj.text.languages import Language
from semproj.wordnets.omw import NONE, load_target_wordnet, spelt_out
from semproj.wordnets.target import TargetWordnet


@dataclass(frozen=True)
class WordFiles:
    """The options as the user gave them. One that is empty keeps the run's own copy."""

    wordnet: Sequence[str] = ()
    lemmas: Path | str | None = None
    function_words: Path | str | None = None
    grammar: Path | str | None = None
    _loaded: dict[tuple[Language, str], TargetWordnet] = field(default_factory=dict, repr=False)

    @classmethod
    def given_in(cls, options: WordOptions) -> "WordFiles":
        return cls(options.wordnet, options.lemmas, options.function_words, options.grammar)

    @property
    def lacks_open_wordnet(self) -> bool:
        return spelt_out(self.wordnet)[0] == NONE

    @property
    def stored_wordnet(self) -> list[str]:
        """The choice of wordnets, as `LexiconSettings` has it."""
        start, *files = spelt_out(self.wordnet)
        return files or [NONE] if start == NONE else [start, *files] * bool(files)

    @property
    def learns_lemmas(self) -> bool:
        return str(self.lemmas).lower() == LEARN

    @property
    def has_lemma_table(self) -> bool:
        return is_set(self.lemmas) and not self.learns_lemmas

    def language(self, language: Language) -> Language:
        """Return the language with the user's grammar, or without one if that is reset."""
        if self.grammar and is_set(self.grammar):
            return with_grammar(language, self.grammar)
        return replace(language, grammar="") if self.grammar else language

    def load_wordnet(self, language: Language, edition: str) -> TargetWordnet:
        """Return the open wordnet with the given ones. The latest is kept in memory."""
        key = language, edition
        if key not in self._loaded:
            self._loaded.clear()
            self._loaded[key] = load_target_wordnet(language, self.wordnet, edition)
        return self._loaded[key]

    def add_lists(self, data: LexiconData, language: Language, wordnet: TargetWordnet) -> None:
        """Put the user's lemmas and function words in the place of those in `data`."""
        if self.has_lemma_table:
            data.lemmas = read_lemma_table(Path(str(self.lemmas)), language, wordnet.synsets)
        elif self.lemmas is not None:
            data.lemmas = {}
        if is_set(self.function_words):
            data.function_words = read_function_words(Path(str(self.function_words)), language)
        elif self.function_words is not None:
            data.function_words = None

    def check_files(self, language: Language, edition: str) -> None:
        """Read the user's files, so that a bad one stops a command before its long work."""
        language, is_needed = self.language(language), self.stored_wordnet or self.has_lemma_table
        wordnet = self.load_wordnet(language, edition) if is_needed else TargetWordnet()
        self.add_lists(LexiconData([], {}), language, wordnet)


def files_to_read(run: Run, option: str, given: Sequence[str]) -> list[str]:
    """Return what was given to an option, or else the run's files for it if one has changed.

    If the list is empty, the run's own copy of the words still holds.
    """
    if given:
        return list(given)
    run.warn_of_missing_input(option)
    paths = run.input_paths(option)
    if changed := run.changed_input(option):
        warn(f"{run.name}: {changed} has changed, and is read again.")
        return list(map(str, paths))
    if any(not file.sha256 for file in run.manifest.inputs.get(option, [])):
        warn(
            f"{run.name}: an earlier version of semproj kept no hash of {paths[0]}. If you have "
            "edited that file, give it again."
        )
    return []


def describe_word_files(run: Run, names: dict[str, list[str]]) -> Inputs:
    """Describe the files of each option that is about to be read."""
    return {
        option: describe_inputs([n for n in given if is_set(n) and n.lower() != LEARN], run.path)
        for option, given in names.items()
        if given
    }


def lexicon_for_project(run: Run, given: WordFiles) -> tuple[LexiconSettings, Inputs]:
    """Store the words for `project` in the run. Return their settings, and the files read."""
    earlier = run.remembered("projected", ProjectSettings)
    typed = {"wordnet": list(map(str, given.wordnet))} | {
        option: [str(value)] if (value := getattr(given, option)) else []
        for option in ("lemmas", "function_words", "grammar")
    }
    names = {option: files_to_read(run, option, typed[option]) for option in typed}
    read = describe_word_files(run, names)
    if names != typed:
        wordnet, *others = names.values()
        if earlier and wordnet and not given.wordnet:
            wordnet = _as_before(wordnet, earlier.lexicon)
        lemmas, function_words, grammar = ("".join(own) or None for own in others)
        given = WordFiles(wordnet, lemmas, function_words, grammar)
    run.manifest.grammar = given.language(run.language).grammar
    return _lexicon_settings(run, given, earlier), read


def _as_before(files: list[str], known: LexiconSettings) -> list[str]:
    """Return the option that reads a run's wordnet files again, alone if they stood alone."""
    return [spelt_out(known.wordnet_option)[0], *files]


def _lexicon_settings(
    run: Run, given: WordFiles, earlier: ProjectSettings | None
) -> LexiconSettings:
    known = earlier.lexicon if earlier else None
    is_unchanged = not (given.wordnet or given.lemmas or given.function_words or given.grammar)
    if earlier and known and is_unchanged and _is_usable(run, known, earlier.semproj):
        return replace(known, lemmatiser=lemmatiser_name(run.language))
    lemmas, function_words = (known.lemmas, known.function_words) if known else (None, None)
    has_word_lists = known and (lemmas or function_words)
    data = _read(run, known) if known and has_word_lists else LexiconData([], {})
    if not given.wordnet and known and known.wordnet:
        names, wordnet = known.wordnet, _stored_wordnet(run, known)
    else:
        names, wordnet = (
            given.stored_wordnet,
            given.load_wordnet(run.language, run.manifest.wordnet),
        )
    given.add_lists(data, run.language, wordnet)
    if given.lemmas is not None:
        lemmas = str(given.lemmas) if given.has_lemma_table else LEARN * given.learns_lemmas or None
    if given.function_words is not None:
        function_words = str(given.function_words) if is_set(given.function_words) else None
    return replace(_store(run, names, wordnet, data), lemmas=lemmas, function_words=function_words)


def lexicon_for_correct(
    run: Run, given: Sequence[str], known: CorrectSettings
) -> tuple[LexiconSettings | None, Inputs]:
    """Return the lexicon of `project` with `correct`'s own wordnet, or None if it has none."""
    names = files_to_read(run, CORRECTION_WORDNET, given)
    read, projected = describe_word_files(run, {CORRECTION_WORDNET: names}), run.projection.lexicon
    if is_default(names) or not (names or known.own_wordnet):
        return None, read
    if names:
        names = names if given else _as_before(names, known.lexicon)
        base, stored = _stored_wordnet(run, projected), WordFiles(names).stored_wordnet
        wordnet = load_target_wordnet(run.language, names, run.manifest.wordnet, base)
    else:
        stored, wordnet = known.lexicon.wordnet, _stored_wordnet(run, known.lexicon)
    own = _store(run, stored, wordnet, _read(run, projected))
    lexicon = replace(
        projected, wordnet=own.wordnet, sources=own.sources, size=own.size, table=own.table
    )
    return lexicon, read


def _is_usable(run: Run, known: LexiconSettings, made_by: str) -> bool:
    """Return whether the run's copy of its words can be kept. An empty one is looked for again."""
    return made_by == __version__ and known.size > 0 and has_aggregate(run, known.table)


def _read(run: Run, settings: LexiconSettings) -> LexiconData:
    return read_lexicon(run, replace(settings, learnt=""))


def _stored_wordnet(run: Run, settings: LexiconSettings) -> TargetWordnet:
    data = _read(run, settings)
    return TargetWordnet(data.entries, data.sources, run.language)


def _store(
    run: Run, names: list[str], wordnet: TargetWordnet, data: LexiconData
) -> LexiconSettings:
    words = LexiconData(wordnet.entries(), data.lemmas, function_words=data.function_words)
    return LexiconSettings(
        wordnet=names,
        sources=list(wordnet.sources) if wordnet else [],
        size=len(wordnet),
        lemmatiser=lemmatiser_name(run.language),
        table=put_aggregate(run, "words", words),
    )
