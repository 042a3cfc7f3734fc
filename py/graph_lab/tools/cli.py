"""The `graph-lab` command."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ..errors import LabError
from .headless import describe, find_panel, reference, run


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LabError(f"{message} (see {self.prog} --help)")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="graph-lab", description="Graph Learning Lab")
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="do a panel's main action and print its metrics as JSON")
    run.add_argument("panel")
    run.add_argument("settings", nargs="*", metavar="NAME=VALUE")
    run.add_argument("--data", nargs="+", action="extend", default=[], metavar="FILE")
    run.add_argument(
        "--replies", type=Path, action="append", default=[], metavar="FILE", help="replay these too"
    )
    record = commands.add_parser(
        "record", help="record every preset's replies from an Ollama server"
    )
    record.add_argument("--out", type=Path, required=True, metavar="FILE")
    for command in (run, record):
        needed = command is record
        command.add_argument("--endpoint", required=needed, metavar="URL", help="an Ollama server")
        command.add_argument("--model", required=needed, metavar="NAME", help="for every role")
        command.add_argument(
            "--timeout", type=float, default=600, metavar="SECONDS", help="of silence"
        )
    settings = commands.add_parser("settings", help="list a panel's settings and metrics")
    settings.add_argument("panel", nargs="?", help="without one, all are listed")
    build = commands.add_parser("build", help="write the site to a folder")
    build.add_argument("--out", type=Path, required=True, metavar="DIR")
    serve = commands.add_parser("serve", help="serve a built site on this machine")
    serve.add_argument("folder", type=Path)
    serve.add_argument("--port", type=int, default=8000, help="the first port to try")
    return parser


def _run(arguments: argparse.Namespace) -> None:
    # `--data` swallows all that follows it, settings included.
    late = [word for word in arguments.data if "=" in word and not Path(word).exists()]
    paths = [Path(word) for word in arguments.data if word not in late]
    roles = getattr(find_panel(arguments.panel), "roles", ())
    if arguments.endpoint or arguments.replies or arguments.model:
        if not roles:
            raise LabError(f"the {arguments.panel} panel uses no language model")
        from .recorder import connect, prepare

        prepare(
            arguments.replies, arguments.endpoint and connect(arguments.endpoint, arguments.timeout)
        )
    settings = {role: arguments.model for role in roles if arguments.model}
    for assignment in [*arguments.settings, *late]:
        setting, equals, settings[setting] = assignment.partition("=")
        if not equals:
            raise LabError(f"write each setting as NAME=VALUE, not {assignment!r}")
    metrics = run(arguments.panel, settings, paths)
    print(json.dumps(metrics, allow_nan=False))


def _dispatch(arguments: argparse.Namespace) -> None:
    # The site tools are imported late, so that `run` starts quickly.
    if arguments.command == "run":
        _run(arguments)
    elif arguments.command == "record":
        from .recorder import connect, record

        record(connect(arguments.endpoint, arguments.timeout), arguments.model, arguments.out)
    elif arguments.command == "settings":
        print(describe(arguments.panel) if arguments.panel else reference())
    elif arguments.command == "build":
        from .site import build_site

        build_site(arguments.out)
        print(f"The site is in {arguments.out}")
    else:
        from .serve import serve

        serve(arguments.folder, arguments.port)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        _dispatch(_parser().parse_args(argv))
    except (LabError, OSError) as error:
        print("graph-lab:", *str(error).split(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
