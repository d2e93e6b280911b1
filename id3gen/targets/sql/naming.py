"""What the table, its columns and the view are called in the database."""

from collections.abc import Callable, Iterable, Sequence

from id3gen.errors import InputError, listed, quoted, unknown
from id3gen.interface import option
from id3gen.model.columns import Column
from id3gen.model.schema import Schema
from id3gen.options import CodeOptions
from id3gen.targets.names import words
from id3gen.targets.sql.dialect import Dialect
from id3gen.targets.sql.spelling import table_parts, unquoted
from id3gen.text import tidy


def table_of(schema: Schema, given: str | None) -> list[str]:
    """The parts of the table's name. The training file's stem may hold dots that part nothing."""
    return table_parts(given) if given and given != schema.name else [schema.name]


def view_of(table: Sequence[str], given: str | None) -> list[str]:
    """Unless it is named, it stands in the table's schema."""
    view = table_parts(given) if given else [*table[:-1], f"{table[-1]}_scored"]
    if [part.casefold() for part in view] == [part.casefold() for part in table]:
        raise InputError(f"The view would replace the table that it reads. Choose another {option('name')}.")
    return view


def renamed(schema: Schema, pairs: Iterable[str]) -> dict[str, str]:
    """From texts such as OLD=NEW. Either name may hold `=` itself."""
    known, result = schema.taken_names, {}
    for pair in pairs:
        old = max((name for name in known if pair.startswith(f"{name}=")), key=len, default=None)
        if old is None and "=" in pair:
            raise unknown("column", pair.partition("=")[0], known)
        if old is None or pair == f"{old}=":
            raise InputError(f"{option('rename')} takes OLD=NEW, not {quoted(pair)}.")
        if any(f",{name}=" in pair.replace(", ", ",") for name in known):
            raise InputError(f"Give {option('rename')} once for each column, and not {quoted(pair)}.")
        if old in result:
            raise InputError(f"{option('rename')} names {quoted(old)} twice.")
        result[old] = unquoted(pair[len(old) + 1 :])
    return result


def names_in_table(schema: Schema, options: CodeOptions, dialect: Dialect) -> dict[str, str]:
    """For every column of the training table."""
    names = {name: name for name in schema.taken_names}
    for column in schema.columns:
        header = column.header if dialect.keeps_header_padding else column.header.strip()
        names[column.name_in_table] = header or column.name_in_table
    return names | renamed(schema, options.rename)


def refuse_clashes(names: dict[str, str], columns: Sequence[Column], dialect: Dialect) -> None:
    def as_stored(name: str) -> bytes:
        return (name.encode().lower() if dialect.names_ignore_case else name.encode())[: dialect.name_bytes]

    alike: dict[bytes, list[str]] = {}
    for column, name in names.items():
        alike.setdefault(as_stored(name), []).append(column)
    for each in columns:
        if len(clashing := alike[as_stored(names[each.name_in_table])]) > 1:
            raise InputError(
                f"{dialect.title} cannot tell the columns {listed(sorted(clashing))} apart. "
                f"Give one another name, and say which in {option('rename')}."
            )


_FOLDINGS: tuple[Callable[[str], str], ...] = (
    str,
    tidy,
    lambda name: tidy(name).casefold(),
    lambda name: words(name, ascii_only=False).replace("_", ""),
)


def place_in_table(wanted: str, headers: Sequence[str]) -> int:
    """By its very name, or else in another letter case, or as a loader respells it, like `body_mass_g`."""
    for fold in _FOLDINGS:
        places = [place for place, header in enumerate(headers) if fold(header) == fold(wanted)]
        if len(places) == 1 and fold(wanted):
            return places[0]
    raise InputError(
        f"The table has no column that is plainly {quoted(wanted)}. It has {listed(headers, 12)}. "
        f"Name it in {option('rename')}."
    )
