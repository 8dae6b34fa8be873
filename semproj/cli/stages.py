"""The commands that make a run."""

from semproj.cli import options as o
from semproj.cli.output import run_or_last


def translate(
    lang: o.Lang,
    corpus: o.Corpus = "semcor",
    model: o.Model = None,
    beam: o.Beam = 1,
    quality: o.Quality = "fast",
    translations: o.Translations = None,
    limit: o.Limit = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    babelnet_map: o.BabelnetMap = None,
    device: o.Device = "auto",
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Strip a corpus into sentences and translate them.

    \b
    semproj translate --lang fr
    semproj translate --lang bn --corpus sample --translations bengali.txt
    """
    from semproj.cli.summaries import print_summaries
    from semproj.inference.machine import Machine
    from semproj.pipeline import translate as stage
    from semproj.pipeline.job import Job

    job = Job(lang, corpus, model, beam, quality, translations, limit, out, overwrite, babelnet_map)
    print_summaries(
        stage.translate(job, Machine(device, threads, scheduler)), ["translated"], as_json
    )


def project(
    run: o.RunFolder = None,
    wordnet: o.Wordnet = None,
    lemmas: o.Lemmas = None,
    device: o.Device = "auto",
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Align the words and project the senses.

    \b
    semproj project
    semproj project runs/sw --lemmas forms.tsv --wordnet swahili.tab
    """
    from semproj.cli.summaries import print_summaries
    from semproj.inference.machine import Machine
    from semproj.pipeline import project as stage

    machine = Machine(device, threads, scheduler)
    runs = stage.project([run_or_last(run)], wordnet=wordnet or (), lemmas=lemmas, machine=machine)
    print_summaries(runs, ["projected"], as_json)


def correct(
    run: o.RunFolder = None,
    method: o.Method = "both",
    wordnet: o.Wordnet = None,
    alpha: o.Alpha = 0.8,
    fill: o.Fill = False,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Clean the projected senses with a wordnet and the corpus.

    \b
    semproj correct
    semproj correct runs/fr --method mwn --wordnet mine.tab
    """
    from semproj.cli.summaries import print_summaries
    from semproj.inference.machine import Machine
    from semproj.pipeline import correct as stage

    machine = Machine(scheduler=scheduler)
    done = stage.correct(
        run_or_last(run),
        method=method,
        wordnet=wordnet or (),
        alpha=alpha,
        fill=fill,
        machine=machine,
    )
    print_summaries([done], ["corrected"], as_json)


def run(
    lang: o.Lang,
    corpus: o.Corpus = "semcor",
    model: o.Model = None,
    beam: o.Beam = 1,
    quality: o.Quality = "fast",
    translations: o.Translations = None,
    limit: o.Limit = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    babelnet_map: o.BabelnetMap = None,
    wordnet: o.Wordnet = None,
    lemmas: o.Lemmas = None,
    method: o.Method = "both",
    alpha: o.Alpha = 0.8,
    fill: o.Fill = False,
    device: o.Device = "auto",
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Translate, project, correct and report. Run it again to resume.

    \b
    semproj run --lang fr --corpus sample
    semproj run --lang fr,de,ro
    """
    from semproj.cli.summaries import print_summaries
    from semproj.inference.machine import Machine
    from semproj.pipeline.job import Job
    from semproj.pipeline.whole import run_all

    job = Job(lang, corpus, model, beam, quality, translations, limit, out, overwrite, babelnet_map)
    machine = Machine(device, threads, scheduler)
    runs = run_all(
        job,
        wordnet=wordnet or (),
        lemmas=lemmas,
        method=method,
        alpha=alpha,
        fill=fill,
        machine=machine,
    )
    print_summaries(runs, ["translated", "projected", "corrected"], as_json)
