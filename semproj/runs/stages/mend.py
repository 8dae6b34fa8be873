"""The pass of `correct` that translates doubtful sentences again."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from semproj.correction.survey import second_opinions
from semproj.errors import SemprojError
from semproj.inference.machine import Machine
from semproj.records import Sentence
from semproj.runs.folder import REPLIES
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.runs.stages.correct_shards import Checkpoints, Doubts, Mended
from semproj.runs.stages.project import project_again
from semproj.runs.workers import loading
from semproj.system.progress import Advance
from semproj.translation import opening
from semproj.translation.backends.chat_client import Address
from semproj.translation.backends.protocol import Backend
from semproj.translation.settings import EndpointSettings, ModelSettings
from semproj.translation.translator import Translator


@contextmanager
def open_chat(
    run: Run, address: Address | None, concurrency: int | None
) -> Iterator[Backend | None]:
    """Open the run's chat model, or give None if a local model translated it."""
    settings, concurrency = run.backend, concurrency or run.options.concurrency
    if not isinstance(settings, EndpointSettings):
        yield None
        return
    with opening.open_endpoint(
        settings, run.language, run.manifest.wordnet, run.path / REPLIES, address, concurrency
    ) as backend:
        yield backend
        backend.journal.rewrite()


def mend_shard(
    run: Run,
    machine: Machine,
    chat: Backend | None,
    doubts: Mapping[int, Doubts],
    shard: int,
    advance: Advance,
) -> None:
    """Translate a shard's doubtful sentences again, project them, and keep them in the run.

    `chat` is the run's chat model. Without one, its local model translates.
    """
    sentences: list[Sentence] = []
    if doubts[shard]:
        positions, of_sentences = zip(*doubts[shard], strict=True)
        doubtful = zip(
            run.read_translated("projected", shard, positions), of_sentences, strict=True
        )
        trusted = bool(run.options.trust_translations)
        translator = Translator(chat or _open_model(run, machine), run.language, trusted=trusted)
        sentences = translator.translate_again(list(doubtful))
    if sentences:
        project_again(run, sentences, machine)
    lexicon = lexicon_of(run, "corrected")
    opinions = second_opinions(sentences, lexicon, run.manifest.wordnet, machine)
    Checkpoints(run).mended.put(shard, Mended({s.id: s for s in sentences}, opinions))
    advance(len(run.translated_rows(shard)))


def _open_model(run: Run, machine: Machine) -> Backend:
    settings = run.backend
    assert isinstance(settings, ModelSettings)
    try:
        with loading:
            return opening.open_model(settings, run.language, machine)
    except SemprojError as error:
        raise type(error)(
            f"{error} To go on without mending translations, add --no-mend."
        ) from None
