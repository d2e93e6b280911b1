"""Generated C under strict compilers, odd settings and a real microcontroller."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import EXAMPLES, program
from samples import random_tree, save

import id3gen
from id3gen.model.columns import Kind
from id3gen.options import OUTPUTS
from id3gen.targets.c import text as c_text
from id3gen.verification.probes import probe_rows

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]
PENGUINS, SENSOR = EXAMPLES / "penguins.csv", EXAMPLES / "sensor.csv"


def build(compiler, *arguments, works=True):
    result = subprocess.run([program(compiler), *STRICT, *arguments], capture_output=True, text=True)
    assert (result.returncode == 0) == works, result.stderr
    return result.stderr


@pytest.mark.parametrize("compiler", ["cc -std=c99", "clang -std=c99", "c++ -xc++ -std=c++11", "clang -xc++"])
def test_it_builds_clean_and_needs_no_library(run, write, compiler):
    for seed in range(6):
        save(random_tree(seed, splits=12 * bool(seed)), "m.json")
        lists = [
            "label",
            "label,probability,rule",
            "risk",
            ",".join(OUTPUTS),
            "probabilities",
            "probability,risk",
        ]
        outputs = ["--outputs", lists[seed]]
        run("compile", "m.json", "-o", "model.c", *outputs)
        write('#include "model.h"\n#include "model.h"\n#include "model.c"\n', "twice.c")
        build(*compiler.split(), "-O2", "-ffreestanding", "-nostdlib", "-c", "twice.c")
        assert not subprocess.check_output([program("nm"), "-u", "twice.o"])
        write(run("compile", "m.json", "--lang", "c", "--main", *outputs).out, "whole.c")
        build(*compiler.split(), "-c", "whole.c")


def test_two_models_link_into_one_program(run, write):
    run("compile", EXAMPLES / "loan.csv", "-o", "loan.c")
    run(
        "compile",
        EXAMPLES / "loan.csv",
        "-o",
        "other.c",
        "--name",
        "other",
        "--target",
        "has_job",
        "--algorithm",
        "id3",
    )
    write(
        '#include <stdio.h>\n#include "loan.h"\n#include "other.h"\nstatic other_row blank;\n'
        'int main(void) { loan_row row = {loan_has_job_from_text("YES"), LOAN_OWNS_HOUSE_NO};\n'
        'return printf("%s %s", loan_label_text(loan_predict(&row)),\n'
        "other_label_text(other_predict(&blank))) < 0; }\n",
        "both.c",
    )
    build("cc", "both.c", "loan.c", "other.c", "-o", "both")
    assert subprocess.check_output(["./both"]) == b"yes no"


def test_main_reads_csv_and_names_what_is_wrong(run):
    run("compile", SENSOR, "-o", "sensor.c", "--main", "--numbers", "int")
    build("cc", "sensor.c", "-o", "sensor")

    def score(text):
        return subprocess.run(["./sensor"], input=text.encode(), capture_output=True)

    text = SENSOR.read_text()
    expected = id3gen.train(SENSOR).predict_table(SENSOR)
    assert score("\ufeff" + text.replace("\n", "\r\n") + "\r\n").stdout.decode().split() == expected
    head = text.split("\n")[0]
    for bad, cause in (
        (text.replace("mode", "node"), b"mode"),
        (head + "\n1,x,1,run,ok", b"vibration_mg"),
        (head + "\n1.5,1,1,run,ok", b"whole"),
        (head + "\n1,1", b"cells"),
    ):
        assert score(bad).returncode == 2 and cause in score(bad).stderr


def test_fast_math_does_not_compile_unless_there_are_no_floats(run):
    run("compile", PENGUINS, "-o", "penguins.c")
    assert "-ffast-math" in build("cc", "-ffast-math", "-c", "penguins.c", works=False)
    run("compile", SENSOR, "-o", "sensor.c", "--numbers", "int", "--outputs", "label,probability")
    build("cc", "-ffast-math", "-c", "sensor.c")
    assert not re.search(
        r"\b(float|double)\b|\d\.\d", Path("sensor.c").read_text() + Path("sensor.h").read_text()
    )


@pytest.mark.parametrize(("table", "numbers"), [(PENGUINS, "float"), (SENSOR, "float"), (SENSOR, "int")])
def test_narrow_numbers_stay_exact(run, table, numbers):
    run(
        "verify",
        table,
        "--algorithm",
        "id3",
        "--numbers",
        numbers,
        "--data",
        table,
        "--outputs",
        "label,probability",
    )


@pytest.mark.parametrize(
    ("table", "numbers"),
    [
        ("when,y / 1700000010.5,a / 1700000060,b", "float"),
        ("when,y / 0.5,a / 2,b", "int"),
        ("when,y / 3e9,a / 4e9,b", "int"),
    ],
)
def test_narrow_numbers_refuse_and_name_the_column(run, write, table, numbers):
    assert "'when'" in run("compile", write(table), "--lang", "c", "--numbers", numbers, status=2).err


def test_float_thresholds_round_down():
    rng = np.random.default_rng(0)
    for number in [
        0.0,
        0.1,
        -0.1,
        1e-50,
        -1e-50,
        42.5,
        *(rng.normal(size=300) * 10.0 ** rng.integers(-30, 30, 300)),
    ]:
        low, high = c_text.floats_around(float(number))
        assert low <= number < high == np.nextafter(np.float32(low), np.float32(np.inf))
        assert np.float32(c_text.float_literal(low)[:-1]) == low


AVR = ["avr-gcc", "-mmcu=atmega328p", "-std=gnu99", "-Os"]
FIRMWARE = """#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include "model.h"
static const model_row rows[] PROGMEM = {%s};
static void put(char c) { while (!(UCSR0A & 1 << UDRE0)) {} UDR0 = c; }
int main(void) {
    UCSR0B = 1 << TXEN0;
    for (unsigned i = 0; i < sizeof rows / sizeof *rows; i++) {
        model_row row;
        memcpy_P(&row, &rows[i], sizeof row);
        put('<'); put('0' + model_predict(&row)); put('>'); put('\\n');
    }
    cli(); sleep_mode();
}
"""


@pytest.mark.parametrize(("table", "numbers"), [(PENGUINS, "float"), (SENSOR, "int")])
def test_on_an_atmega328p(run, write, table, numbers):
    simulator, model = program("simavr"), id3gen.train(table)
    run("compile", table, "-o", "model.c", "--name", "model", "--numbers", numbers)
    rows, initialisers = [], []
    for row in map(model.schema.read, probe_rows(model)):
        # The floats on each side of a probe, which are the nearest inputs that the chip can hold.
        for side in (0, 1):
            held = {
                name: c_text.floats_around(max(min(v, 1e9), -1e9))[side] if isinstance(v, float) else v
                for name, v in row.items()
            }
            rows.append(
                {n: v // 1 if numbers == "int" and isinstance(v, float) else v for n, v in held.items()}
            )
    for row in rows:
        fields = []
        for column in model.schema.columns:
            value = row[column.name]
            if column.kind is Kind.NUMBER:
                fields.append(
                    "MODEL_MISSING" if value is None else str(int(value)) if numbers == "int" else value.hex()
                )
            else:
                member = "missing" if value is None else value if value in column.categories else "unseen"
                fields.append(f"MODEL_{column.name}_{member}".upper())
        initialisers.append("{" + ", ".join(fields) + "}")
    write(FIRMWARE % ",\n".join(initialisers), "firmware.c")
    build(*AVR, "firmware.c", "model.c", "-o", "firmware.elf")
    ran = subprocess.run(
        [simulator, "-m", "atmega328p", "-f", "16000000", "firmware.elf"],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert [model.labels[int(each)] for each in re.findall(r"<(\d)>", ran.stdout + ran.stderr)] == list(
        map(model.predict, rows)
    )
    _, data, bss = (
        subprocess.check_output([program("avr-size"), "firmware.elf"], text=True).split("\n")[1].split()[:3]
    )
    assert (data, bss) == ("0", "0")


def test_a_32_bit_double_does_not_compile(run):
    run("compile", PENGUINS, "-o", "penguins.c")
    assert "--numbers float" in build(*AVR, "-c", "penguins.c", works=False)
