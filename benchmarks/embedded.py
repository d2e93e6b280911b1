"""The size of generated C on an ATmega328P, and how long very many categories take to build.

embedded.py LETTER_CSV, where the file is UCI's letter recognition table with the class last.
It needs avr-gcc and simavr.
"""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import emlearn
import numpy as np
import polars as pl
from sklearn.tree import DecisionTreeClassifier

import id3gen
from id3gen.verification.probes import probe_rows

RULES, CATEGORIES, ROWS_IN_FLASH = 1000, 10_000, 1000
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
        put('<'); put('A' + model_predict(&row)); put('\\n');
    }
    cli(); sleep_mode();
}
"""


def write_c(model, **options):
    for path, text in id3gen.compile_files(model, "model.c", name="model", **options).items():
        path.write_text(text)


def flash(*sources):
    """The bytes of a whole program."""
    subprocess.run([*AVR, "-w", *sources, "-o", "size.elf"], check=True)
    text, data = subprocess.check_output(["avr-size", "size.elf"], text=True).split("\n")[1].split()[:2]
    return int(text) + int(data)


def differences_on_the_chip(model, rows):
    differences = 0
    for start in range(0, len(rows), ROWS_IN_FLASH):
        some = rows[start : start + ROWS_IN_FLASH]
        cells = (
            ["MODEL_MISSING" if cell is None else str(int(cell)) for cell in row.values()] for row in some
        )
        Path("firmware.c").write_text(FIRMWARE % ",".join("{" + ",".join(row) + "}" for row in cells))
        subprocess.run([*AVR, "firmware.c", "model.c", "-o", "firmware.elf"], check=True)
        ran = subprocess.run(
            ["simavr", "-m", "atmega328p", "-f", "16000000", "firmware.elf"], capture_output=True
        )
        printed = re.findall(r"<([A-Z])", (ran.stdout + ran.stderr).decode())
        differences += sum(letter != model.predict(row) for letter, row in zip(printed, some, strict=True))
    return differences


def sizes(path):
    model = id3gen.train(path, max_rules=RULES, folds=0)
    rows = [
        row
        for row in map(model.schema.read, probe_rows(model))
        if all(cell is None or (abs(cell) < 128 and cell.is_integer()) for cell in row.values())
    ]
    Path("main.c").write_text(
        '#include "model.h"\nmodel_row row;\nint main(void) { return model_predict(&row); }\n'
    )
    for form in ("select", "table"):
        write_c(model, numbers="int8", form=form)
        size, differences = flash("main.c", "model.c"), differences_on_the_chip(model, rows)
        print(f"id3gen, {form}: {size:,} bytes; {differences} differences in {len(rows):,} probe rows")

    frame = pl.read_csv(path)
    inputs, classes = frame[:, :-1].to_numpy(), np.unique(frame[:, -1], return_inverse=True)[1]
    peer = DecisionTreeClassifier(max_leaf_nodes=RULES, criterion="entropy", random_state=0).fit(
        inputs, classes
    )
    emlearn.convert(peer, method="inline", dtype="int8_t").save(file="peer.h", name="peer")
    Path("peer.c").write_text(
        '#include "peer.h"\nint8_t row[16];\nint main(void) { return peer_tree_0(row, 16); }\n'
    )
    size = flash(
        "-I", emlearn.includedir, "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections", "peer.c"
    )
    print(f"emlearn, inline: {size:,} bytes")


def build_times():
    rng = np.random.default_rng(0)
    town = rng.integers(0, CATEGORIES, 40 * CATEGORIES)
    table = {"town": np.char.add("town ", town.astype(str)), "y": rng.choice(list("abcd"), CATEGORIES)[town]}
    model = id3gen.train(table, categorical="town", folds=0)
    for form in ("select", "table"):
        write_c(model, form=form, main=True)
        start = time.perf_counter()
        subprocess.run(["cc", "-O2", "model.c", "-o", "model"], check=True)
        seconds = time.perf_counter() - start
        print(f"{CATEGORIES:,} categories, {len(model.tree.leaves)} rules, {form}: {seconds:.1f} s")


if __name__ == "__main__":
    letter = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        sizes(letter)
        build_times()
