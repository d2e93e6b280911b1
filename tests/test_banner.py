"""`--banner`: the user's text comes first, and stays a comment."""

from pathlib import Path

import pytest
from conftest import EXAMPLES

LOAN = EXAMPLES / "loan.csv"
BANNER = '\ufeffencoding: utf-7 ©\u00a0Example Ltd\r\n\r\n*/ junk /* ??/\r\n""" ${x} \\\r\nlast\rline\r\n'


@pytest.mark.parametrize("suffix", ["py", "sql", "c"])
def test_it_comes_first_and_the_code_still_runs(run, write, suffix):
    banner, code = write(BANNER, "notice.txt"), Path(f"model.{suffix}")
    for _ in range(2):
        run("compile", LOAN, "-o", code, "--banner", banner)
    for path in Path().glob("model.*"):
        assert "© Example Ltd" in "".join(path.read_text().splitlines()[:2])
        assert str(banner.parent) not in path.read_text()
    run("verify", LOAN, "--code", code)
    run("compile", LOAN, "-o", code, "--banner", "notice.txt", "--check")
    if suffix == "py":
        module = {}
        exec(compile(code.read_bytes(), "model.py", "exec"), module)
        assert "--banner notice.txt" in module["__doc__"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"\xa9", "not UTF-8"), (b"x" * 100_001, "limit")],
    ids=range(3),
)
def test_a_bad_banner_is_named(run, write, content, cause):
    if content:
        write(content, "notice.txt")
    assert cause in run("compile", LOAN, "--lang", "c", "--banner", "notice.txt", status=2).err


def test_the_banner_is_not_overwritten(run, write):
    write("Mine.", "notice.sql")
    assert "overwrite" in run("compile", LOAN, "-o", "notice.sql", "--banner", "notice.sql", status=2).err
