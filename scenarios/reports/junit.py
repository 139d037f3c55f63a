"""Tallies as JUnit XML: a suite for each scenario, and a case for each expectation."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from townsfolk.scenarios.reports.outcome import SeedTally
from townsfolk.scenarios.reports.text import failure_lines

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_junit(tallies: Sequence[SeedTally]) -> str:
    root = Element("testsuites", _counts(tallies))
    for tally in tallies:
        suite = SubElement(root, "testsuite", _counts([tally]), name=tally.name, file=tally.file)
        for count in tally.expectations:
            example = count.example
            # The step keeps apart two expectations that are worded alike.
            name = f"{example.expected} ({example.branch + ', ' if example.branch else ''}{example.step})"
            case = SubElement(
                suite, "testcase", name=name, classname=tally.name, file=tally.file, line=str(example.line)
            )
            if not count.passed:
                failure = SubElement(case, "failure", message=example.actual)
                failure.text = "\n".join(failure_lines(tally, count))
            if len(tally.seeds) > 1:
                SubElement(case, "system-out").text = f"Held for {count.held} of {len(tally.seeds)} seeds."
    indent(root)
    text = tostring(root, "utf-8", xml_declaration=True).decode()
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text) + "\n"


def _counts(tallies: Sequence[SeedTally]) -> dict[str, str]:
    passed = [count.passed for tally in tallies for count in tally.expectations]
    return {"tests": str(len(passed)), "failures": str(passed.count(False)), "errors": "0"}
