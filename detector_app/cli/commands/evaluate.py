"""Compare the papers' methods, the verdict and the baselines on labelled texts."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from detector_app.cli.counting import positive
from detector_app.lab.evaluation.names import NAMES
from detector_app.models.registry import MODELS, Kind
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording

_DEFAULT_LIMIT = 400


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="JSON Lines of text and label (human or llm), or gzipped")
    add("--json", action="store_true", help="print one JSON object for each method")
    add("--methods", type=_methods, default=NAMES, metavar="A,B", help=f"only these, of: {', '.join(NAMES)}")
    limit = f"at most N texts of a language, half of each label, or 'all' (default: {_DEFAULT_LIMIT})"
    add("--limit", type=_limit, default=_DEFAULT_LIMIT, metavar="N", help=limit)
    add("--match-lengths", action="store_true", help="cut the texts so that both labels have the same lengths")
    add("--passages", type=positive, metavar="N", help="cut each text to about N passages from its middle")
    add("--plots", type=Path, metavar="FOLDER", help="draw the histograms and the scatter")
    add(
        "--use-endpoint", action="store_true", help="send the masked texts to the endpoint, for rewrites and references"
    )
    add("--recorded", type=Path, metavar="FOLDER", help="also take the rewrites recorded in FOLDER/endpoint")
    add("--with-rewrites", action="store_true", help="only the texts that have a recorded rewrite")
    scorers = [key for key, spec in MODELS.items() if spec.kind is not Kind.EMBEDDER]
    add("--scorer", choices=scorers, help="an installed scorer for TOCSIN and SimLLM, in place of the one in Settings")
    add("--language-model", metavar="NAME", help="a Hugging Face name or folder, in place of the baselines' GPT-2")


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app.cli.evaluation import evaluate_files

    return evaluate_files(options, settings, say)


def _methods(argument: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip() for name in argument.split(",")))
    if not set(names) <= set(NAMES):
        raise ArgumentTypeError(f"choose from {', '.join(NAMES)}")
    return names


def _limit(argument: str) -> int | None:
    return None if argument == "all" else positive(argument)
