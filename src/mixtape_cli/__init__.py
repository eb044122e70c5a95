"""The ``mixtape`` command. A subcommand's module is imported when chosen, so ``doctor`` works whatever is broken."""

import argparse
import importlib
import io
import json
import os
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from mixtape import __version__
from mixtape.core.errors import MXNetError
from mixtape_cli.report import Report, printable

_EXIT_CODES = "Exit codes: 0 all is well, 1 a problem was found, 2 the command could not do its work."


def _named(text: str) -> tuple[str, str]:
    name, _, value = text.rpartition("=")
    return name, value


def _shape(text: str) -> tuple[str, tuple[int, ...]]:
    name, value = _named(text)
    sizes = re.split(r"\s*[,x]\s*", value.strip("()[], "))
    if not all(size.isdecimal() and int(size) for size in sizes):
        raise argparse.ArgumentTypeError(f"{text!r} is not a shape, such as data=1,3,224,224")
    return name, tuple(map(int, sizes))


def _add_model(parser: argparse.ArgumentParser, kinds: str) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help=f"{kinds}, or the folder or archive that holds one")
    meaning = "the .params file or init net; found by its name if absent"
    parser.add_argument("--weights", type=Path, metavar="FILE", help=meaning)
    for flag, kind, value, meaning in (
        ("--shape", _shape, "N,C,H,W", "an input's shape; guessed from the weights if absent"),
        ("--dtype", _named, "TYPE", "an input's type"),
        ("--sample", _named, "FILE.npy", "an input's values, which also give its shape and type"),
    ):
        parser.add_argument(flag, type=kind, action="append", default=[], metavar=f"[NAME=]{value}", help=meaning)
    meaning = "run a module or .py file first, which registers the model's Python operators"
    parser.add_argument("--import", dest="imports", action="append", default=[], metavar="MODULE", help=meaning)


def _parser() -> argparse.ArgumentParser:
    about = "Look inside MXNet and Caffe2 models, convert them, and check programs and this installation."
    parser = argparse.ArgumentParser(prog="mixtape", description=about, epilog=_EXIT_CODES)
    parser.add_argument("--version", action="version", version=f"mixtape {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        sentence = f"{summary[0].upper()}{summary[1:]}."
        added = commands.add_parser(name, help=summary, description=sentence, epilog=_EXIT_CODES)
        added.add_argument("--json", action="store_true", help="print the report as JSON")
        return added

    inspect = command("inspect", "list a model's layers, shapes, parameters and unsupported operators")
    _add_model(inspect, "an MXNet checkpoint's prefix or file, a Caffe2 net, a .rec file")
    meaning = "draw the graph, by default into MODEL's name with .svg"
    inspect.add_argument("--svg", nargs="?", const="", metavar="FILE", help=meaning)

    convert = command("convert", "write a model in another format, run the result, and compare it with the source")
    _add_model(convert, "an MXNet checkpoint's prefix or file, a Caffe2 net")
    convert.add_argument("--to", required=True, choices=("pytorch", "onnx", "safetensors"), help="the format")
    meaning = "the file, or for PyTorch the folder; by default, MODEL's name in the current folder"
    convert.add_argument("-o", dest="target", type=Path, metavar="PATH", help=meaning)
    meaning = "end the model at this layer or blob, and not at its predictions; repeat it for several"
    convert.add_argument("--output", action="append", default=[], metavar="NAME", help=meaning)
    convert.add_argument(
        "--opset", type=int, metavar="N", help="ONNX's, from 13 to 23; by default the lowest that will do"
    )
    meaning = "the difference allowed, as a share of an output's largest value (1e-3, and 1e-2 for float16)"
    convert.add_argument("--tolerance", type=float, help=meaning)

    parity = command("parity", "run a model under your old MXNet or Caffe2 and here, and compare each layer")
    _add_model(parity, "an MXNet checkpoint's prefix or file, a Caffe2 net")
    parity.add_argument("--python", required=True, metavar="PATH", help="the old interpreter, or its environment")
    parity.add_argument("--output", action="append", default=[], metavar="NAME", help="end the model at this layer")
    parity.add_argument("--tolerance", type=float, help=meaning)

    check = command("check", "find what would stop scripts and notebooks here, and which dialect they need")
    check.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="a file or folder; nothing in it is run")

    command("doctor", "report versions, devices and whether the installation is whole")
    return parser


def _say(kind: str, message: object) -> None:
    print(f"mixtape: {kind}: {printable(str(message))}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    args = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a layer's name may not be in the terminal's alphabet
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            report = importlib.import_module(f"mixtape_cli.{args.command}").run(args)
    except (RuntimeError, ImportError, OSError, ValueError, MemoryError) as error:
        _say("error", error)
        report = Report({"error": str(error)}, [], 2)
    try:
        for line in [json.dumps(report.data, indent=2)] if args.json else map(printable, report.lines):
            print(line, flush=True)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return report.code
