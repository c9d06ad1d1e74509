#!/usr/bin/python3
"""Seeds bugs into working BPEL processes, one at a time, and counts those that give a new finding at their place.

Usage: seed-bugs.py [CORPUS [SEED]]. The corpus's processes.tsv has `yes` in its third column for a working process.
A change that no built-in property could see is left out: a deleted assign whose variables something else sets too, a
guard of the only branch, and an index where missing data is ignored or created.
Fails if fewer than nine in ten are found.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from xml.parsers import expat

LOWERC = Path(__file__).resolve().parent.parent / "build/bin/lowerc"
COUNT = 30
BRANCHES = ("if", "elseif", "else", "case", "otherwise", "catch", "catchAll", "onMessage", "onAlarm")


@dataclass
class Element:
    name: str
    prefix: str
    attributes: dict[str, str]
    parent: "Element | None"
    start: int
    end: int = 0
    children: list["Element"] = field(default_factory=list)

    def is_within(self, *names: str) -> bool:
        return self.parent is not None and (self.parent.name in names or self.parent.is_within(*names))


@dataclass
class Bug:
    """It replaces bytes. Its finding must lie in `place`, have a trace through it, or be about one of `variables`."""

    start: int
    end: int
    text: bytes
    place: Element
    variables: set[str] = field(default_factory=set)


def elements_of(source: bytes) -> list[Element]:
    parser = expat.ParserCreate()
    found: list[Element] = []
    opened: list[Element] = []

    def begin(tag: str, attributes: dict[str, str]) -> None:
        prefix, colon, name = tag.rpartition(":")
        element = Element(name, prefix + colon, attributes, opened[-1] if opened else None, parser.CurrentByteIndex)
        if opened:
            opened[-1].children.append(element)
        found.append(element)
        opened.append(element)

    def end(tag: str) -> None:
        element = opened.pop()
        index = parser.CurrentByteIndex
        is_empty = not element.children and source[:index].endswith(b"/>")
        element.end = index if is_empty else source.index(b">", index) + 1

    parser.StartElementHandler = begin
    parser.EndElementHandler = end
    parser.Parse(source, True)
    return found


def emptied(element: Element) -> Bug:
    return Bug(element.start, element.end, f'<{element.prefix}empty name="Seeded"/>'.encode(), element)


def dropped_replies(source: bytes, element: Element) -> Iterator[Bug]:
    if element.name == "reply" and element.is_within(*BRANCHES):
        yield emptied(element)


def written_by(source: bytes, element: Element) -> Iterator[str]:
    """The variables, once for each write within the element."""
    if element.name in ("to", "receive", "onMessage") and "variable" in element.attributes:
        yield element.attributes["variable"]
    elif element.name == "to" and (match := re.search(rb"\$(\w+)", source[element.start:element.end])):
        yield match[1].decode()
    elif "outputVariable" in element.attributes:
        yield element.attributes["outputVariable"]
    for child in element.children:
        yield from written_by(source, child)


def deleted_assigns(source: bytes, element: Element) -> Iterator[Bug]:
    if element.name == "assign":
        process = element
        while process.parent:
            process = process.parent
        own, all_writes = Counter(written_by(source, element)), Counter(written_by(source, process))
        if variables := {name for name in own if own[name] == all_writes[name]}:
            yield replace(emptied(element), variables=variables)


def removed_guards(source: bytes, element: Element) -> Iterator[Bug]:
    text = source[element.start:element.end]
    later = [each.name for each in element.parent.children if each.start > element.start] if element.parent else []
    if not set(later) & set(BRANCHES):
        return
    if element.name == "condition" and element.parent and element.parent.name == "if":
        yield Bug(element.start, element.end, f"<{element.prefix}condition>true()</{element.prefix}condition>".encode(),
                  element.parent)
    elif element.name == "case" and element.parent and (match := re.search(rb"""condition=("[^"]*"|'[^']*')""", text)):
        yield Bug(element.start + match.start(1), element.start + match.end(1), b'"true()"', element.parent)


def shifted_indexes(source: bytes, element: Element) -> Iterator[Bug]:
    if element.name == "from" and element.parent and "ignoreMissingFromData" not in str(element.parent.attributes):
        position = rb"\[\s*(\d+|\$\w+|\w+:getVariableData\('\w+'\))\s*(?=\])"
        for match in re.finditer(position, source[element.start:element.end]):
            yield Bug(element.start + match.end(), element.start + match.end(), b" + 1", element.parent)


KINDS: dict[str, Callable[[bytes, Element], Iterator[Bug]]] = {
    "index off by one": shifted_indexes,
    "reply dropped": dropped_replies,
    "guard removed": removed_guards,
    "assign deleted": deleted_assigns,
}


def findings_of(process: Path) -> dict[tuple[Any, ...], dict[str, Any]]:
    """By what identifies them while the lines stay where they are. The first item says whether one is certain."""
    run = subprocess.run([LOWERC, "check", process, "--format=json", "--time-limit", "20"], capture_output=True)
    found = {}
    for result in json.loads(run.stdout)["results"]:
        for key in ("findings", "unreached", "suspects"):
            for each in result.get(key, []):
                is_certain = key != "suspects" and result["verdict"] == "violated"
                what = each.get("message", each.get("goal"))
                found[is_certain, result["property"], each.get("line"), what, each.get("cause", {}).get("line")] = each
    return found


def outcome_of(process: Path, bug: Bug) -> str:
    source = process.read_bytes()
    known = findings_of(process)
    padding = b"\n" * source.count(b"\n", bug.start, bug.end)
    process.write_bytes(source[:bug.start] + bug.text + padding + source[bug.end:])
    new = {key: each for key, each in findings_of(process).items() if key not in known}
    process.write_bytes(source)
    lines = range(source.count(b"\n", 0, bug.place.start) + 1, source.count(b"\n", 0, bug.place.end) + 2)
    for (is_certain, *_), each in sorted(new.items(), key=lambda item: not item[0][0]):
        places = [each, each.get("cause", {}), *each.get("trace", [])]
        is_about_it = bug.variables & set(re.findall(r"\w+", each.get("message", "")))
        own_lines = [place.get("line") for place in places if Path(place.get("file", "")).name == process.name]
        if is_about_it or any(line in lines for line in own_lines):
            return "found" if is_certain else "suspected"
    return "elsewhere" if new else "missed"


def main() -> int:
    corpus = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/corpus/bpel-projects")
    chance = random.Random(int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    rows = [line.split("\t") for line in (corpus / "processes.tsv").read_text().splitlines()]
    candidates: dict[str, list[tuple[str, Bug]]] = {kind: [] for kind in KINDS}
    for name in (row[0] for row in rows if row[2] == "yes"):
        source = (corpus / name).read_bytes()
        for element in elements_of(source):
            for kind, bugs_at in KINDS.items():
                candidates[kind] += [(name, bug) for bug in bugs_at(source, element)]
    outcomes: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(corpus, Path(folder) / "corpus", copy_function=shutil.copyfile)
        for index, (kind, bugs) in enumerate(candidates.items()):
            share = (COUNT - len(outcomes)) // (len(KINDS) - index)
            for name, bug in chance.sample(bugs, min(share, len(bugs))):
                outcomes.append(outcome_of(copy / name, bug))
                line = (corpus / name).read_bytes().count(b"\n", 0, bug.start) + 1
                print(f"{outcomes[-1]:10}{kind:18}{name}:{line}", flush=True)
    print(", ".join(f"{outcomes.count(each)} {each}" for each in ("found", "suspected", "elsewhere", "missed")))
    return int(10 * (outcomes.count("found") + outcomes.count("suspected")) < 9 * len(outcomes))


if __name__ == "__main__":
    sys.exit(main())
