"""Lists what a program can depend on. Run under a release, it prints that release's surface.json.

Each entry is one line of text, so a later version keeps the promise if it has every line.
"""

import contextlib
import importlib
import inspect
import io
import json
import pkgutil
import re

import click

import mirrorball_ref
from mirrorball.cli import main, mirrorball

JSON_COMMANDS = (
    "analyze NKpsk0 IK P04",
    "attack IK payload-1-source-2",
    "attack P05",
    "bench --target cortex-m4 xoodoo --profile",
    "bench --target host xoodoo",
    "vectors check {vectors}/jka.json",
    "vectors check {vectors}/disco/libdisco.json --pattern N --dialect spec",
)


def printed(*arguments):
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.suppress(SystemExit):
        main(list(arguments))
    return output.getvalue()


def flags(command=mirrorball, path="mirrorball"):
    yield path
    for parameter in command.params:
        is_option = isinstance(parameter, click.Option)
        for name in parameter.opts if is_option else ["ARGUMENT"]:
            yield f"{path} {name}"
            for choice in getattr(parameter.type, "choices", ()):
                yield f"{path} {name} {choice}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from flags(subcommand, f"{path} {name}")


def _parameters(function, path):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "by name" if parameter.kind is parameter.KEYWORD_ONLY else position
        need = "required" if parameter.default is parameter.empty else "optional"
        yield f"{path}({parameter.name}: {place}, {need})"


def _members(owner, path):
    for name, value in inspect.getmembers(owner):
        home = getattr(value, "__module__", None) or path
        is_ours = home.startswith("mirrorball_ref") and not inspect.ismodule(value)
        if name == "__init__" and inspect.isfunction(value) and is_ours:
            yield from _parameters(value, path)
        if name.startswith("_") or not is_ours or inspect.isbuiltin(value):
            continue
        if inspect.isroutine(value) and not inspect.isfunction(value) and inspect.isclass(owner):
            continue  # inherited from str or int
        is_definition = inspect.isclass(value) or inspect.isfunction(value)
        is_exported = name in getattr(owner, "__all__", ())
        if inspect.ismodule(owner) and is_definition and home != path and not is_exported:
            continue  # imported, and listed where it is defined
        yield f"{path}.{name}"
        if inspect.isfunction(value):
            yield from _parameters(value, f"{path}.{name}")
        elif inspect.isclass(value) and inspect.ismodule(owner):
            yield from _members(value, f"{path}.{name}")


def python_names():
    for module in pkgutil.walk_packages(mirrorball_ref.__path__, "mirrorball_ref."):
        yield from _members(importlib.import_module(module.name), module.name)


def c_names():
    include = printed("path", "core").strip() + "/include"
    for header in ("mirrorball.h", "mirrorball_patterns.h"):
        with open(f"{include}/{header}") as file:  # noqa: PTH123
            code = re.sub(r"/\*.*?\*/", "", file.read(), flags=re.S)
        yield from re.findall(r"\b(?:mb|MB)_\w+(?: = \d+)?", code)
        for prototype in re.findall(r"^(?!typedef)[a-z][^;{}]*\([^;{}]*\);", code, re.M):
            yield " ".join(prototype.split())


def _keys(value, path):
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{path}.{key}"
            if key != "profile":  # its keys are the names of private functions
                yield from _keys(member, f"{path}.{key}")
    elif isinstance(value, list):
        for member in value:
            yield from _keys(member, f"{path}[]")
    elif value is not None:
        yield f"{path} is {type(value).__name__}"


def json_keys():
    vectors = printed("path", "vectors").strip()
    for command in JSON_COMMANDS:
        arguments = [word.format(vectors=vectors) for word in command.split()]
        yield from _keys(json.loads(printed(*arguments, "--json")), f"{command}: ")


PARTS = {part.__name__: part for part in (flags, python_names, c_names, json_keys)}

if __name__ == "__main__":
    print(json.dumps({name: sorted(set(part())) for name, part in PARTS.items()}, indent=0))
