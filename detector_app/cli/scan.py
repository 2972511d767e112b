"""`essaylens scan`."""

import json
from argparse import Namespace
from contextlib import closing

from detector_app.cancel import CancelToken
from detector_app.cli.columns import chosen_columns
from detector_app.cli.lines import pair_lines, result_lines, show_row, summary_lines
from detector_app.cli.models import ready_models
from detector_app.cli.records import failure_record, result_record
from detector_app.cli.reports import check_reports, write_reports
from detector_app.cli.sending import required_endpoint
from detector_app.cli.terminal import show, tell
from detector_app.engine.check import Engine
from detector_app.engine.consultation import request_count
from detector_app.engine.service import Service
from detector_app.errors import AppError
from detector_app.llm.endpoint import Endpoint
from detector_app.models.installed import ModelFolder
from detector_app.reports.summary import row_cautions, shared_heading
from detector_app.scans.alike import alike_pairs
from detector_app.scans.drops import with_drops
from detector_app.scans.model import Plan, Row, Scan
from detector_app.scans.scanner import Preview, Scanner
from detector_app.scans.store import Store
from detector_app.settings import Settings
from detector_app.verdict.named import STANDARD
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import destination_words


def scan(options: Namespace, settings: Settings, say: Wording) -> int:
    """Goes on past an essay that cannot be read or a report that cannot be written, and then returns 1."""
    service, endpoint, plan = Service(), wanted_endpoint(options, settings), plan_of(say, options)
    check_reports(say, options, plan)
    models = ready_models(say)
    engine = _engine(models, options, settings)
    with closing(Store.on_disk() if options.save else Store()) as store:
        key = _begin(say, store, plan)
        if options.save:
            tell(say("command.saved"))
        scanner = Scanner(store, engine, key)
        scanner.read()
        _tell_shared(say, store.scan(key))
        if endpoint and options.preview:
            return _show_preview(say, store.rows(key), scanner.preview(endpoint), endpoint)
        rows = scanner.check(service.client(endpoint) if endpoint else None)
        succeeded = [_print_row(say, options, store, models, row) for row in rows]
        succeeded.append(write_reports(say, options, store, key))
        if not options.json:
            _show_class(say, store, models, key)
    return 0 if all(succeeded) else 1


def wanted_endpoint(options: Namespace, settings: Settings) -> Endpoint | None:
    return required_endpoint(settings) if options.use_endpoint or options.preview else None


def _engine(models: ModelFolder, options: Namespace, settings: Settings) -> Engine:
    """Refuses a profile that cannot be used, before anything is read or stored."""
    name = settings.profile if options.profile is None else options.profile
    engine = Engine(models)
    engine.choose(settings.model_copy(update={"profile": "" if name.casefold() == STANDARD else name}))
    engine.setup.fingerprints()
    return engine


def plan_of(say: Wording, options: Namespace) -> Plan:
    wanted = options.name_column, options.essay_column
    columns = chosen_columns(say, options.paths, *wanted) if any(wanted) else {}
    return Plan(tuple(options.paths), options.assignment, columns, options.keep_shared_text)


def _begin(say: Wording, store: Store, plan: Plan) -> int:
    """Continues the newest scan of the same paths, if the store has one."""
    if store.notice:
        tell(say.error(store.notice))
    places = {path.resolve() for path in plan.paths}
    for earlier in store.scans():
        if {path.resolve() for path in earlier.plan.paths} == places:
            store.change(earlier.key, plan)
            return earlier.key
    return store.create(plan)


def _tell_shared(say: Wording, stored: Scan) -> None:
    if stored.shared:
        tell(f"{shared_heading(say, stored.plan)}:", *stored.shared)
        if not stored.plan.keep_shared:
            tell(say("command.keep_shared"))


def _print_row(say: Wording, options: Namespace, store: Store, models: ModelFolder, row: Row) -> bool:
    """Whether its file was read and checked."""
    try:
        if row.error:
            raise row.error
        result = store.evidence(row.key).result
        if options.details:
            result = with_drops(result, models, CancelToken())
    except AppError as error:
        if options.json:
            print(json.dumps(failure_record(say, row, error, options.details)), flush=True)
        else:
            show_row(row, say.error(error))
        return False
    if options.json:
        print(json.dumps(result_record(say, row, result, options.details)), flush=True)
    else:
        show_row(row, *result_lines(say, result), *row_cautions(say, row))
    return not row.vanished


def _show_preview(say: Wording, rows: list[Row], preview: Preview, endpoint: Endpoint) -> int:
    for row in rows:
        if sent := preview.outgoing.get(row.key):
            show_row(row, destination_words(say, endpoint, request_count([sent])), sent.assignment, *sent.passages)
        else:
            show_row(row, say.error(row.error) if row.error else say("outcome.not_assessed"))
    show(say("command.requests", count=preview.requests))
    return 1 if any(row.error for row in rows) else 0


def _show_class(say: Wording, store: Store, models: ModelFolder, key: int) -> None:
    rows = store.rows(key)
    print()
    show(*summary_lines(say, rows))
    if sum(row.finding is not None for row in rows) > 1:
        tell(say("command.comparing"))
        show(*pair_lines(say, rows, alike_pairs(store, models, key)))
