"""tally.py JUNIT_XML FOLDER: appends each test's name to the file passed, failed or skipped in FOLDER."""

import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree


def outcome(test: ElementTree.Element) -> tuple[str, str]:
    name = os.environ.get("TEST_LABEL", "") + test.get("name", "")  # for tests that run more than once
    if test.find("failure") is not None or test.find("error") is not None:
        return "failed", name
    skipped = test.find("skipped")
    if skipped is None:
        return "passed", name
    reason = skipped.get("message", "")
    if test.get("status") == "notrun" and not reason.startswith("SKIP_"):  # CTest could not start it
        return "failed", f"{name}: {reason}"
    gtest_reason = re.search(r": Skipped\n(.+)", test.findtext("system-out", ""))
    return "skipped", f"{name}: {gtest_reason[1] if gtest_reason else reason}"


for case in ElementTree.parse(sys.argv[1]).iter("testcase"):
    kind, line = outcome(case)
    with (Path(sys.argv[2]) / kind).open("a") as tally:
        print(" ".join(line.split()), file=tally)
