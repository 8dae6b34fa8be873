"""Resolve `--wordnet`, `--lemmas` and `--function-words`, and copy their words into the run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from semproj import __version__
from semproj.commands.options.stages import ProjectionOptions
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
from semproj.text.languages import Language
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.target import TargetWordnet


@dataclass(frozen=True)
class WordFiles:
    """The options as the user gave them. One that is empty keeps the run's own copy."""

    wordnet: Sequence[str] = ()
    lemmas: Path | str | None = None
    function_words: Path | str | None = None
    _loaded: dict[tuple[Language, str], TargetWordnet] = field(default_factory=dict, repr=False)

    @classmethod
    def given_in(cls, options: ProjectionOptions) -> "WordFiles":
        return cls(options.wordnet, options.lemmas, options.function_words)

    @property
    def wordnet_files(self) -> list[str]:
        """The user's wordnets, or `none`. The list is empty for the Open Multilingual Wordnet."""
        return [] if is_default(self.wordnet) else list(map(str, self.wordnet))

    @property
    def learns_lemmas(self) -> bool:
        return str(self.lemmas).lower() == LEARN

    @property
    def has_lemma_table(self) -> bool:
        return is_set(self.lemmas) and not self.learns_lemmas

    def load_wordnet(self, language: Language, edition: str) -> TargetWordnet:
        """Return the given wordnet, or else the default one. The latest is kept in memory."""
        key = language, edition
        if key not in self._loaded:
            self._loaded.clear()
            self._loaded[key] = load_target_wordnet(language, self.wordnet_files, edition)
        return self._loaded[key]

    def check_files(self, language: Language, edition: str) -> None:
        """Read the user's files, so that a bad one stops a command before its long work."""
        if self.wordnet_files or self.has_lemma_table:
            wordnet = self.load_wordnet(language, edition)
            if self.has_lemma_table:
                read_lemma_table(Path(str(self.lemmas)), language, wordnet.synsets)
        if is_set(self.function_words):
            read_function_words(Path(str(self.function_words)), language)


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
    typed = {
        "wordnet": list(map(str, given.wordnet)),
        "lemmas": [str(given.lemmas)] if given.lemmas else [],
        "function_words": [str(given.function_words)] if given.function_words else [],
    }
    names = {option: files_to_read(run, option, typed[option]) for option in typed}
    read = describe_word_files(run, names)
    if names != typed:
        wordnet, lemmas, function_words = names.values()
        given = WordFiles(wordnet, "".join(lemmas) or None, "".join(function_words) or None)
    return _lexicon_settings(run, given), read


def _lexicon_settings(run: Run, given: WordFiles) -> LexiconSettings:
    earlier = run.remembered("projected", ProjectSettings)
    known = earlier.lexicon if earlier else None
    is_unchanged = not (given.wordnet or given.lemmas or given.function_words)
    if earlier and known and is_unchanged and _is_usable(run, known, earlier.semproj):
        return replace(known, lemmatiser=lemmatiser_name(run.language))
    lemmas, function_words = (known.lemmas, known.function_words) if known else (None, None)
    has_word_lists = known and (lemmas or function_words)
    data = _read(run, known) if known and has_word_lists else LexiconData([], {})
    names, wordnet = _wordnet(run, given, known)
    if given.has_lemma_table:
        lemmas = str(given.lemmas)
        data.lemmas = read_lemma_table(Path(lemmas), run.language, wordnet.synsets)
    elif given.lemmas is not None:
        lemmas, data.lemmas = LEARN if given.learns_lemmas else None, {}
    if is_set(given.function_words):
        function_words = str(given.function_words)
        data.function_words = read_function_words(Path(function_words), run.language)
    elif given.function_words is not None:
        function_words, data.function_words = None, None
    return replace(_store(run, names, wordnet, data), lemmas=lemmas, function_words=function_words)


def lexicon_for_correct(
    run: Run, given: Sequence[str], known: CorrectSettings
) -> tuple[LexiconSettings | None, Inputs]:
    """Return the lexicon of `project` with `correct`'s own wordnet, or None if it has none."""
    names = files_to_read(run, CORRECTION_WORDNET, given)
    read, projected = describe_word_files(run, {CORRECTION_WORDNET: names}), run.projection.lexicon
    if is_default(names) or not (names or known.own_wordnet):
        return None, read
    own = _store(run, *_wordnet(run, WordFiles(names), known.lexicon), _read(run, projected))
    lexicon = replace(
        projected, wordnet=own.wordnet, sources=own.sources, size=own.size, table=own.table
    )
    return lexicon, read


def _is_usable(run: Run, known: LexiconSettings, made_by: str) -> bool:
    """Return whether the run's copy of its words can be kept. An empty one is looked for again."""
    return made_by == __version__ and known.size > 0 and has_aggregate(run, known.table)


def _read(run: Run, settings: LexiconSettings) -> LexiconData:
    return read_lexicon(run, replace(settings, learnt=""))


def _wordnet(
    run: Run, given: WordFiles, known: LexiconSettings | None
) -> tuple[list[str], TargetWordnet]:
    if not given.wordnet and known and known.wordnet:
        data = _read(run, known)
        return known.wordnet, TargetWordnet(data.entries, data.sources, run.language)
    return given.wordnet_files, given.load_wordnet(run.language, run.manifest.wordnet)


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
