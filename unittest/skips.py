"""skips.py RESULTS [ALLOWED]: says what CTest's JUnit file records as skipped, and why.

With ALLOWED, a file of patterns, it fails if a reason matches none of them.
"""

import re
import sys
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

# As GoogleTest, pytest -rs and our scripts give a reason.
REASON = re.compile(r"(?:: Skipped\n|^SKIPPED \[\d+\] \S+: |^SKIPPED: )(.*)", re.M)
LOUD = "has left its mirror"


def tests_by_reason(results: Path) -> dict[str, list[str]]:
    skips = defaultdict(list)
    for test in ElementTree.parse(results).iter("testcase"):
        reasons = REASON.findall(test.findtext("system-out", ""))
        if not reasons and test.get("status") in ("notrun", "disabled"):
            reasons = ["it was not run"]
        for reason in set(reasons):
            skips[reason].append(test.get("name", ""))
    return skips


def main(results: str, allowed: str = "") -> int:
    lines = Path(allowed).read_text().splitlines() if allowed else ["*"]
    patterns = [line for line in lines if line and not line.startswith("#")]
    status = 0
    for reason, tests in sorted(tests_by_reason(Path(results)).items(), key=lambda skip: (LOUD in skip[0], skip[0])):
        line = f"{reason} ({tests[0]}{f', and {len(tests) - 1} more' if tests[1:] else ''})"
        if not any(fnmatchcase(reason, pattern) for pattern in patterns):
            print(f"FAILED: skipped for a reason that is not in {allowed}: {line}")
            status = 1
        elif LOUD in reason:
            print(f"{'!' * 80}\nNOT TESTED: {line}\n{'!' * 80}")
        else:
            print(f"skipped: {line}")
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
