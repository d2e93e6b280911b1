"""Personal data and ids stay out of the model; measurements and categories stay in."""

import random
import re

import pytest
from conftest import module

import id3gen
from id3gen.data.infer.headings import Heading
from id3gen.model import file as model_file


def table_with(heading, values, repeats=1, first=True):
    """The column decides the label, so that any tree which may use it does."""
    cells = list(values) * repeats
    labels = ["ab"[2 * index >= len(values)] for index in range(len(values))] * repeats
    columns = [(heading, cells), ("other", ["u"] * len(cells))]
    return dict(columns if first else columns[::-1]) | {"y": labels}


def is_left_out(heading, values, **layout):
    model = id3gen.train(table_with(heading, values, **layout), algorithm="id3", folds=0)
    assert (heading in model.schema.column) != (f"Left out '{heading}'" in model.summary())
    return heading not in model.schema.column


def spelled(pattern, count=8):
    """Different texts, with a random digit for each # of the pattern."""
    generator = random.Random(pattern)
    return [re.sub("#", lambda _: generator.choice("123456789"), pattern) for _ in range(count)]


RARE_NAMES = ["Zorvan", "Quillo", "Marbeth", "Ostrel", "Yevka", "Thandor"]
PERSONAL = [
    *(
        ("c", spelled(pattern))
        for pattern in [
            "user###@example.com",
            "Someone <u###@example.org>",
            "000-##-####",
            "(###) 555-01##",
            "###.555.01## x12",
            "+1###55501##",
            "+44 7700 900###",
            "07700900###",
            "QQ ## ## ## C",
            "000.###.###-##",
            "1101011990011####X",
        ]
    ),
    ("c", spelled("DE00 #### #### #### #### ##")),
    ("c", [*spelled("u###@example.com", 3), *spelled("###-555-01##", 3), "unknown"]),
    ("ssn", spelled("XXX-XX-####")),
    ("SSN", list(map(int, spelled("9########")))),
    ("home_phone", list(map(float, spelled("###55501##")))),
    ("Mobile", [*spelled("###55501##", 20), "ask at the desk"]),
    ("手机号", spelled("1##########")),
    ("first_name", RARE_NAMES[:2]),
    ("PatientName", RARE_NAMES[:2]),
    ("Prénom", RARE_NAMES[:2]),
    ("姓名", ["甲", "乙"]),
    ("name", RARE_NAMES),
    ("approved_by", RARE_NAMES),
    ("account_manager", [*RARE_NAMES, "José"]),
    ("c", ["Jane Doe", "DOE, JOHN", "Dr. Zorvan"]),
    ("c", ["anna", "ben", "carla", "david", "emma", "zorvan"]),
    ("billing_name", [f"{name} Ostrel" for name in RARE_NAMES]),
    ("next_of_kin", [f"{name} van Ostrel" for name in RARE_NAMES]),
    ("patient", ["Zorvan Ostrel", "Quillo Marbeth"]),
    ("phone", [*spelled("###55501##", 2), "unknown", "declined"]),
    ("nino", spelled("QQ######C")),
    ("Kundenname", RARE_NAMES[:2]),
    ("ssn_clean", spelled("9########", 2)),
    ("government_id", spelled("9########")),
    ("medicare_number", spelled("###########")),
    ("c", spelled('{"ssn":"000-##-####"}')),
    ("c", spelled("tel:+1###55501##")),
    ("c", [*spelled("u###@example.com"), *spelled("channel ###", 12)]),
    ("street_address", spelled("### High Street")),
]


@pytest.mark.parametrize("repeats", [1, 60])
@pytest.mark.parametrize(("heading", "values"), PERSONAL, ids=lambda each: str(each)[:24])
def test_personal_data_is_left_out_however_often_it_repeats(heading, values, repeats):
    assert is_left_out(heading, values, repeats=repeats)
    assert (
        heading
        in id3gen.train(table_with(heading, values), algorithm="id3", categorical=heading).schema.column
    )


SCATTERED = random.Random(0).sample(range(10_000, 99_999), 40)
IDS = [
    ("n", range(1, 41), 1),
    ("X", range(1, 41), 1),
    ("S.No.", range(1, 41), 1),
    ("patient", range(101, 141), 1),
    ("customerid", SCATTERED, 1),
    ("customer_id", SCATTERED, 30),
    ("ID", spelled("K-###"), 30),
    ("patient_number", SCATTERED, 30),
    ("invoice_no", SCATTERED, 3),
    ("c", spelled("K-######", 40), 1),
    ("comments", spelled("came back after ## days"), 5),
    ("c", spelled("it was ##### days late", 10) + ["it came on the day"] * 20, 1),
]
KEPT = [
    ("age", range(1, 41), 1),
    ("dose_mg", range(40), 1),
    ("week_number", range(1, 53), 1),
    ("days_since_launch", range(200), 1),
    ("n_children", range(12), 1),
    ("x", range(1, 41), 1),
    ("mileage", range(1, 41), 1),
    ("bedrooms", range(1, 13), 1),
    ("mean_no2", SCATTERED, 1),
    ("voltage_ref", SCATTERED, 1),
    ("uric_acid", range(200, 240), 1),
    ("contact", spelled("2024-0#-1#"), 5),
    ("dose", ["5 ng", "10 ng"], 20),
    ("product", ["MS Word", "MS Excel"], 20),
    ("brand", ["Calvin Klein", "Ralph Lauren"], 20),
    ("c", ["Wilson disease", "Turner syndrome"], 20),
    ("job_family_name", ["Sales", "Research"], 20),
    ("courier", ["van", "bike", "post", "air", "rail", "drone"], 20),
    ("batch", ["20240115-0001", "20240116-0001"], 20),
    ("year", range(1981, 2021), 1),
    ("c", range(1981, 2021), 1),
    ("body_mass_index", range(18, 46), 3),
    ("price_index", range(100, 140), 1),
    ("revenue", list(map(int, spelled("##########", 40))), 1),
    ("mobile_revenue", list(map(int, spelled("##########", 40))), 1),
    ("amount_paid", SCATTERED, 1),
    ("humid", SCATTERED, 1),
    ("n", SCATTERED, 1),
    ("phone", spelled("0.########"), 2),
    ("c", spelled("+#########.##"), 2),
    ("store_id", range(1, 21), 20),
    ("product_name", [f"p{n}" for n in range(8)], 5),
    ("Name", ["Iris-setosa", "Iris-versicolor", "Iris-virginica"], 20),
    ("owner", ["First Owner", "Second Owner"], 20),
    ("customer", ["New Customer", "Returning Customer"], 20),
    ("cost_driver", ["labour", "fuel", "rent", "steel", "freight", "tax"], 20),
    ("has_last_name", ["Y", "N"], 20),
    ("phone", ["iPhone 15", "Pixel 8", "Galaxy S24"], 20),
    ("email", ["opened", "bounced"], 20),
    ("c", ["Sofia", "Vincent", "Paris"], 20),
    ("c", ["10000-20000", "500000-1000000"], 20),
    ("c", ["2024-01-15", "2024-02-15"], 20),
    ("c", ["1 234 567 890", "2 345 678 901"], 20),
]


@pytest.mark.parametrize(("heading", "values", "repeats"), IDS, ids=lambda each: str(each)[:24])
def test_ids_are_left_out(heading, values, repeats):
    assert is_left_out(heading, values, repeats=repeats, first=False)


@pytest.mark.parametrize(("heading", "values", "repeats"), KEPT, ids=lambda each: str(each)[:24])
def test_measurements_and_categories_are_kept(heading, values, repeats):
    assert not is_left_out(heading, values, repeats=repeats)


def test_under_an_unknown_heading_only_the_first_column_counts_rows():
    assert is_left_out("cow", range(1, 41))
    assert not is_left_out("cow", range(1, 41), first=False)


@pytest.mark.parametrize("heading", ["customer_id", "CustomerID", "customerid", "CUSTOMER ID", "customer.Id"])
def test_a_heading_means_the_same_however_it_is_written(heading):
    assert Heading(heading).says_person_id


@pytest.mark.parametrize("engine", ["memory", "duckdb"])
def test_nothing_that_is_written_holds_personal_data(run, write, engine):
    if engine == "duckdb":
        module("duckdb")
    rows = [f"{ssn},{n % 3},{'ab'[n % 2]}" for n, ssn in enumerate(spelled("000-##-####", 50))] * 6
    write("\n".join(["ssn,ward,diagnosis", *rows]))
    old = id3gen.train("data.csv", categorical="ssn")
    assert "000-" in model_file.dumps(old)
    for command in ("train", "compile --lang c", "compile --lang sql", "rules", "gains", "report"):
        ran = run(*command.split(), "data.csv", "--engine", engine)
        assert "000-" not in ran.out + ran.err and "Left out 'ssn'" in ran.err


def test_personal_data_is_the_target_only_by_name(run, write):
    data = write("x,contact / 1,a@example.com / 2,b@example.com")
    assert "holds email addresses" in run("rules", data, status=2).err
    assert "b@example.com" in run("rules", data, "--target", "contact").out
