"""How each family of engines quotes names and text."""

import re
from collections.abc import Callable, Sequence

from id3gen.errors import InputError, quoted

_CONTROL = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


class ExactName(str):
    """A name that the user put in double quotes, and whose letter case is therefore as it is stored."""


def doubling(mark: str, opening: str = "") -> Callable[[str], str]:
    return lambda text: f"{opening or mark}{text.replace(mark, mark * 2)}{mark}"


standard_string = doubling("'")


def with_function(function: str, joiner: str = " || ", prefix: str = "") -> Callable[[str], str]:
    """Literals with no escapes: a control character becomes a call such as CHAR(13)."""

    def string(text: str) -> str:
        parts = []
        for part in re.split(f"({_CONTROL})", text):
            if re.fullmatch(_CONTROL, part):
                parts.append(f"{function}({ord(part)})")
            elif part or not text:
                parts.append(prefix + standard_string(part))
        return parts[0] if len(parts) == 1 else f"({joiner.join(parts)})"

    return string


def _escaped(text: str, also: str) -> str:
    text = re.sub(f"[\\\\{also}]", lambda found: "\\" + found[0], text)
    return re.sub(_CONTROL, lambda found: f"\\u{ord(found[0]):04x}", text)


def postgres_string(text: str) -> str:
    # E'' means the same under either setting of standard_conforming_strings.
    escaped = _escaped(text, "")
    return standard_string(text) if escaped == text else "E" + standard_string(escaped)


def backslash_string(text: str) -> str:
    return "'" + _escaped(text, "'") + "'"


def spark_string(text: str) -> str:
    # Spark substitutes ${name} before it parses, even inside a literal.
    return backslash_string(text).replace("${", "\\u0024{")


def spark_name(name: str) -> str:
    if "${" in name:
        raise InputError(f"Spark cannot name {quoted(name)} in a query: it substitutes ${{...}}. Rename it.")
    return doubling("`")(name)


def bigquery_name(name: str) -> str:
    return "`" + _escaped(name, "`") + "`"


def mysql_string(text: str) -> str:
    # A backslash depends on sql_mode, and other scripts on the connection's character set.
    if re.search(rf"\\|{_CONTROL}", text):
        return f"_utf8mb4 X'{text.encode().hex().upper()}'"
    return standard_string(text) if text.isascii() else "_utf8mb4" + standard_string(text)


def mysql_results(literals: Sequence[str]) -> list[str]:
    """MySQL refuses a CASE whose results have two character sets."""
    if not any(literal.startswith("_utf8mb4") for literal in literals):
        return list(literals)
    return ["_utf8mb4" + literal if literal.startswith("'") else literal for literal in literals]


def snowflake_name(name: str) -> str:
    # A column created without quotes is stored in capitals.
    is_plain = not isinstance(name, ExactName) and re.fullmatch(r"[A-Za-z_][A-Za-z0-9_$]*", name)
    return doubling('"')(name.upper() if is_plain else name)
