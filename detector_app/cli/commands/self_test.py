"""Try the models, the readers, the store and the keyring, and print a report that is safe to share."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")
    parser.add_argument(
        "--record",
        type=Path,
        metavar="FILE",
        help="compare no scores, and write them for resources/samples/scores.json",
    )


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app import self_test
    from detector_app.cancel import CancelToken
    from detector_app.files import write_atomically, writing
    from detector_app.models.installed import ModelFolder
    from detector_app.paths import models_dir

    expected = {} if options.record else self_test.stored_scores()
    checks = list(self_test.run_checks(ModelFolder(models_dir()), CancelToken(), expected))
    passed = self_test.passed(checks)
    if options.json:
        listed = [{"name": check.name, "status": check.status, "detail": check.detail} for check in checks]
        print(json.dumps({"passed": passed, "system": self_test.system(), "checks": listed}))
    else:
        print(self_test.report(checks), say("self_test.passed" if passed else "self_test.failed"), sep="\n\n")
    if options.record and passed:
        scores = {score.key: round(score.value, 4) for check in checks for score in check.scores}
        with writing(options.record):
            write_atomically(options.record, f"{json.dumps(scores, indent=1)}\n".encode())
    return 0 if passed else 1
