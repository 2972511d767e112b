"""`essaylens profiles`."""

from argparse import Namespace

from detector_app.cli.models import ready_models
from detector_app.cli.terminal import show
from detector_app.engine.check import Engine
from detector_app.engine.shelf import delete_named, load_named, profile_names, read_profile, save_named, write_profile
from detector_app.errors import AppError
from detector_app.settings import Settings
from detector_app.wording.calibration import part_words
from detector_app.wording.catalogue import Wording


def _list(options: Namespace, settings: Settings, say: Wording) -> None:
    for name in profile_names():
        heading = say("profiles.chosen", name=name) if name == settings.profile else name
        try:
            show(heading, *(part_words(say, part) for part in load_named(name).parts))
        except AppError as error:
            show(heading, say.error(error))


def _export(options: Namespace, settings: Settings, say: Wording) -> None:
    named = load_named(options.name)
    if options.file.exists() and not options.replace:
        raise AppError("file_exists", str(options.file))
    write_profile(named, options.file)
    show(say("command.written", path=options.file))


def _import(options: Namespace, settings: Settings, say: Wording) -> None:
    named = read_profile(options.file)
    named = named if options.name is None else named.renamed(options.name)
    Engine(ready_models(say)).setup.accept(named)
    show(say("profiles.saved_command", name=save_named(named, options.replace)))


def _delete(options: Namespace, settings: Settings, say: Wording) -> None:
    delete_named(options.name)
    show(say("profiles.deleted", name=options.name))


ACTIONS = {"list": _list, "export": _export, "import": _import, "delete": _delete}
