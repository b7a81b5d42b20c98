"""Give a diff its headline, its statements and its findings."""

from collections.abc import Iterator, Mapping

from ranklens.checks.evidence import CheckResult, NoiseTests
from ranklens.findings import Finding, info, warning
from ranklens.inference.designs import INDEPENDENT
from ranklens.releases.compute.worse import MayBeDrift, MayBeWorse
from ranklens.releases.release import Release
from ranklens.releases.result import NOISE, DiffRecord
from ranklens.releases.words.changes import changes
from ranklens.releases.words.headline import headline
from ranklens.text import phrases
from ranklens.text.mentions import setting
from ranklens.text.nouns import Nouns
from ranklens.wording.designs import harmless_if, remedy
from ranklens.wording.limits import cut_downs


def in_words(
    diff: DiffRecord, old: Release, new: Release, noise: Mapping[str, CheckResult]
) -> DiffRecord:
    nouns = new.context.nouns if new.context else Nouns.from_columns(new.data.source.keys)
    tested = {
        name: ("holds" if check.status == "holds" else check.lack, tests)
        for name, check in noise.items()
        for tests in check.evidence
        if isinstance(tests, NoiseTests)
    }
    checks = (
        {"check": name, "outcome": outcome, "p_value": tests.p_value}
        for name, (outcome, tests) in tested.items()
    )
    return diff.saying(
        changes(diff, nouns),
        [*_in_doubt(diff, nouns), *_of_releases(old, new), *cut_downs(dict.fromkeys(diff.caveats))],
        headline=headline(diff, old, new, tested.values(), nouns),
        noise=NOISE.of_rows(checks),
    )


def _in_doubt(diff: DiffRecord, nouns: Nouns) -> Iterator[Finding]:
    for each in diff.caveats:
        if isinstance(each, MayBeWorse):
            yield warning(
                "may_be_worse",
                f"{phrases.listing(each.methods)} got worse overall if "
                f"{nouns.of(harmless_if(each.unless))}.",
                " ".join(dict.fromkeys(remedy(design, nouns) for design in each.unless)),
            )
        if isinstance(each, MayBeDrift):
            where = f" on {phrases.listing(each.scenarios)}" if each.scenarios else " overall"
            where = where if diff.has_several_scenarios else ""
            yield warning(
                "may_be_drift",
                f"The runs of {phrases.listing(each.methods)} are slower{where}, but by no more "
                "than a machine may drift between two sittings.",
                "Time each version several times, and name the files by a pattern such as "
                f"'old/{{run}}.json'. If the machine is steady, add {setting(*INDEPENDENT)}.",
            )


def _of_releases(old: Release, new: Release) -> Iterator[Finding]:
    """A warning about the old board is only a note if the new one has its like."""
    of_old, of_new = ({each.message for each in x.findings} for x in (old, new))
    codes = {each.code for each in new.findings}
    for each in new.findings:
        yield each if each.message in of_old else _about("new", each, each.severity == "warning")
    for each in old.findings:
        if each.message not in of_new:
            yield _about("old", each, each.severity == "warning" and each.code not in codes)


def _about(release: str, finding: Finding, warns: bool) -> Finding:
    fact = f"In the {release} release: {finding.fact}"
    return warning(finding.code, fact, finding.remedy) if warns else info(finding.code, fact)
