"""`--template`: the worked example runs, and a faulty template gets its line."""

import csv
import io
import json
import subprocess
from pathlib import Path

import pytest
from conftest import EXAMPLES, program
from samples import TEXTS, balanced, number_tree, random_tree, staircase, time_tree

import id3gen
from id3gen.options import OUTPUTS

LUA, LOAN = EXAMPLES / "lua.jinja", EXAMPLES / "loan.csv"
HARNESS = """
local function show(value)
  if type(value) == "number" then return string.format("%.17g", value) end
  return value == nil and "" or tostring(value)
end
for _, row in ipairs(rows) do
  local outputs, texts = table.pack(model.predict(row)), {}
  for place = 1, outputs.n do
    if labels and place == outputs.n - 1 then  -- Only the reason follows the probabilities.
      for _, label in ipairs(labels) do texts[#texts + 1] = show((outputs[place] or {})[label]) end
    else
      texts[#texts + 1] = show(outputs[place])
    end
  end
  io.write(table.concat(texts, "\\1"), "\\0")
end
"""


def lua_string(text):
    return '"' + "".join(f"\\{byte:03}" for byte in text.encode()) + '"'


def lua_value(kind, cell):
    if not cell:
        return "nil"
    if kind in ("category", "date"):
        return lua_string(cell)
    return cell.replace("inf", "math.huge")


def without_apostrophe(cell):
    return cell.removeprefix("'")


def same(wanted, got):
    return wanted == got or float(wanted) == float(got)


@pytest.mark.parametrize(
    ("model", "outputs"),
    [
        *((random_tree(seed), OUTPUTS if seed % 2 else "label") for seed in range(10)),
        *((time_tree(seed), "label") for seed in range(6)),
        (number_tree(1), "label,rule"),
        (staircase(300), "label"),
        (balanced(300), "label"),
    ],
    ids=range(19),
)
def test_the_lua_example_passes_its_probes(tmp_path, model, outputs):
    lua = program("lua5.4")
    probes = id3gen.verify(model, template=LUA, outputs=outputs).probes_csv()
    names, *rows = [list(map(without_apostrophe, row)) for row in csv.reader(io.StringIO(probes, newline=""))]
    kinds = [column.kind for column in model.schema.columns]
    tables = [
        ", ".join(
            f"[{lua_string(name)}] = {lua_value(kind, cell)}"
            for name, kind, cell in zip(names, kinds, row, strict=False)
        )
        for row in rows
    ]
    labels = [
        lua_string(each) if isinstance(each, str) else str(each).lower() for each in model.schema.labels
    ]
    script = "model = dofile('model.lua')\nrows = {" + ",\n".join(f"{{{each}}}" for each in tables) + "}\n"
    script += f"labels = {{{', '.join(labels)}}}\n" if "probabilities" in outputs else ""
    (tmp_path / "model.lua").write_bytes(id3gen.compile(model, template=LUA, outputs=outputs).encode())
    printed = subprocess.check_output([lua, "-"], input=(script + HARNESS).encode(), cwd=tmp_path).decode()
    answers = [line.split("\1") for line in printed.split("\0")[:-1]]
    assert len(answers) == len(rows) > 5
    for row, answer in zip(rows, answers, strict=True):
        assert all(same(*pair) for pair in zip(row[len(kinds) :], answer, strict=True)), row


def test_verify_does_not_pass_what_it_cannot_run(run, write):
    assert "--probes" in run("verify", LOAN, "--template", LUA, status=2).out
    assert "not run" in run("verify", LOAN, "--template", LUA, "--probes", "probes.csv").out
    assert "true,false,yes" in Path("probes.csv").read_text()
    faulty = write("{% if %}\n", "faulty.jinja")
    assert "line 1" in run("verify", LOAN, "--template", faulty, "--probes", "probes.csv", status=2).err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{% for %}", "Expected an expression"),
        ("{{ programme.steps }}", "'programme' is undefined"),
        ("{{ program.steps[0].anser }}", "no attribute 'anser'"),
        ("{{ nothing | quote }}", "'nothing' is undefined"),
        ("{{ labels | quote }}", "needs a text"),
        ("{{ target | shout }}", "No filter named 'shout'"),
        ("{{ target | identifier('kebab') }}", "No case named"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ target }}", "Print it through"),
        ("{{ program.__class__ }}", "unsafe"),
        ("{{ program.steps.clear() }}", "unsafe"),
        ("{% include 'data.csv' %}", "cannot include"),
        ("{{ labels }}", "one by one"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "recursion"),
    ],
)
def test_an_error_names_its_line_and_nothing_is_written(run, write, line, cause):
    template = write(f"first\n{{{{ 2 }}}}\n{line}\nlast\n", "mine.jinja")
    error = run("compile", LOAN, "--template", template, "-o", "out.rb", status=2).err
    assert "mine.jinja, line 3: " in error and cause in error
    assert not Path("out.rb").exists()


def rendered(write, source):
    return id3gen.compile(random_tree(0), template=write(source + "\n", "t.jinja")).removesuffix("\n")


def test_the_filters(write):
    assert json.loads(rendered(write, "{{ '\U000e0067' | quote }}")) == "\U000e0067"
    assert rendered(write, """{{ 'a"#{b}\\n' | quote(also='#') }}""") == r'"a\"\#{b}\n"'
    assert rendered(write, """{{ "it's" | doubled }} {{ none | literal(none='nil') }}""") == "'it''s' nil"
    assert rendered(write, "{{ 'a **// b\\\\' | comment('*/') }}") == "a ** // b\\ ."
    names = "".join(
        f"{{{{ {text!r} | identifier('camel', ['end']) }}}} " for text in ["End", "a b", "a-b", "a b"]
    )
    assert rendered(write, names) == "end_ aB aB2 aB "
    assert [eval(rendered(write, f"{{{{ {text!r} | quote }}}}")) for text in TEXTS] == TEXTS


def test_a_template_is_an_input_like_any_other(run, write):
    template = write("{{ name | comment }}\n", "mine.py")
    assert "overwrite" in run("compile", LOAN, "--template", template, "-o", template, status=2).err
    assert "not both" in run("compile", LOAN, "--template", template, "--lang", "c", status=2).err
    assert "Cannot read the template" in run("compile", LOAN, "--template", "absent", status=2).err
    assert "is empty" in run("compile", LOAN, "--template", write(b"", "none.jinja"), status=2).err
    run("compile", LOAN, "--template", template, "-o", "any.py")
    assert Path("any.py").read_text() == "loan\n"
