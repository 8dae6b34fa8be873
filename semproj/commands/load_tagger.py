"""Open a tagger: a saved one, a run's own, or one that needs no training."""

from collections.abc import Sequence
from pathlib import Path

from semproj.commands.lexicon import WordFiles
from semproj.errors import InputError
from semproj.inference.catalogue import encoder_knows
from semproj.inference.encoder import loading_encoder
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import Lexicon, LexiconData
from semproj.runs.folder import TAGGER, is_run
from semproj.runs.run import Run
from semproj.system.progress import warn
from semproj.system.shell import command_line
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.evidence import BLIND
from semproj.tagging.folder import SavedTagger, is_tagger
from semproj.tagging.loading import open_lexicon
from semproj.tagging.tagger import Tagger
from semproj.text.languages import Language, find_language
from semproj.text.tokenise import require_tokeniser
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import FULL
from semproj.wordnets.target import TargetWordnet


def load_tagger(
    path: Path | str | None = None,
    lang: str | None = None,
    *,
    wordnet: Sequence[str] = (),
    lemmas: Path | str | None = None,
    function_words: Path | str | None = None,
    grammar: Path | str | None = None,
    machine: Machine | None = None,
) -> Tagger:
    """Return the tagger saved at `path`, which may be a run that has one.

    With only `lang`, return one that needs no training. The files in `wordnet` are added to the
    tagger's wordnet or the language's open one, unless "none" is among them.
    """
    machine, language = machine or Machine(), find_language(lang) if lang else None
    saved = None if path is None else open_saved(Path(path))
    if saved and language and language.code != saved.language.code:
        raise InputError(
            f"{path}: this tagger is for {saved.language.name}, not {language.name}. "
            "Give a tagger or a language, not both."
        )
    if not (language := saved.language if saved else language):
        raise InputError("Say what to tag with: --tagger DIR, or a language such as --lang it.")
    names = [str(wordnet)] if isinstance(wordnet, str | Path) else wordnet
    given = WordFiles(names, lemmas, function_words, grammar)
    if given.learns_lemmas:
        raise InputError("--lemmas learn is for `project`. Give a table of forms and lemmas.")
    require_tokeniser(language)
    with loading_encoder(machine):
        lexicon = _lexicon(given.language(language), given, saved)
        if saved:
            edition = FULL if given.wordnet else saved.manifest.wordnet
            return _ready(Tagger(lexicon, edition, saved.corpus(), machine))
        if not lexicon.wordnet and not encoder_knows(language):
            raise InputError(
                f"The encoder does not know {language.name}, and there is no wordnet of it. Give "
                f"--wordnet FILE, or make a tagger with `semproj run --lang {language.tag}` and "
                "`semproj train`."
            )
        return _ready(Tagger(lexicon, FULL, SenseCounts(), machine))


def _lexicon(language: Language, given: WordFiles, saved: SavedTagger | None) -> Lexicon:
    data = saved.words() if saved else LexiconData([], {})
    if saved:
        base = TargetWordnet(data.entries, data.sources, language)
        wordnet = load_target_wordnet(language, given.wordnet, base=base)
    else:
        wordnet = open_lexicon(language, given.wordnet).wordnet
    given.add_lists(data, language, wordnet)
    return Lexicon(language, wordnet, data.lemmas, data.function_words, data.learnt, data.refused)


def _ready(tagger: Tagger) -> Tagger:
    name = tagger.language.name
    if tagger.kind == BLIND:
        warn(
            f"The encoder does not know {name}, so the context is not used. A word gets the "
            "commonest sense that the wordnet or the corpus has for it, and other words get none."
        )
    elif not encoder_knows(tagger.language):
        warn(f"The encoder was not trained on {name}, and reads it only by its likeness to others.")
    return tagger.warmed_up()


def open_saved(path: Path) -> SavedTagger:
    """Open a tagger's folder, or the tagger of a run.

    One that is older than its run's tags is refused, unless its own folder is named.
    """
    folder = path / TAGGER if is_run(path) else path
    home = path if is_run(path) else folder.resolve().parent
    command = command_line("semproj", "train", home)
    if is_run(path) and not is_tagger(folder):
        raise InputError(f"{path}: this run has no tagger yet. `{command}` makes one.")
    saved = SavedTagger(folder)
    if not is_run(home) or (home / TAGGER).resolve() != folder.resolve():
        return saved
    run, remedy = Run.open(home), f"`{command}` trains it again."
    stages = [stage for stage in ("corrected", "projected") if run.has(stage)]
    learnt = [stage for stage in stages if run.version_of(stage) in saved.manifest.signature]
    finding = f"{folder}: the run's tags have changed since this tagger was trained. {remedy}"
    if learnt:
        run.check_current(learnt[0])
    elif is_run(path):
        raise InputError(f"{finding} To use the old one, give {folder} itself.")
    if not learnt or learnt[0] != stages[0]:
        warn(finding)
    return saved
