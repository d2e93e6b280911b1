"""Database URLs, which mean what each engine's own client takes them to mean."""

import glob
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from id3gen.errors import InputError, import_extra
from id3gen.interface import option

_ENGINES = {
    "sqlite": "sqlite",
    "duckdb": "duckdb",
    "postgresql": "postgres",
    "postgres": "postgres",
    "mysql": "mysql",
    "mariadb": "mysql",
}
_JOURNAL_SUFFIXES = {"sqlite": ("-wal", "-shm", "-journal"), "duckdb": (".wal",)}
"""Beside a database's file, these hold its latest rows."""
_MYSQL_OPTIONS = {
    "socket": "unix_socket",
    "unix_socket": "unix_socket",
    "ssl-ca": "ssl_ca",
    "ssl_ca": "ssl_ca",
    "user": "user",
    "password": "password",
}
"""MySQL's names and PyMySQL's, to PyMySQL's."""
_QUERY_START = re.compile(r"\?(?=[\w-]+=)")
"""A ? that no option follows may be part of a password."""
_FORM = "The form is scheme://user:password@host:port/name."


@dataclass(frozen=True)
class Address:
    engine: str
    path: str = ""
    """The file of a SQLite or DuckDB database. Empty for a scratch database, and for a server."""
    settings: dict[str, str] = field(default_factory=dict, repr=False)
    """How to reach a server, in the driver's keywords."""


def engine_of(url: str) -> str:
    scheme, separator, _ = url.partition("://")
    # SQLAlchemy's URLs also name a driver, as in postgresql+psycopg://.
    engine = _ENGINES.get(scheme.lower().partition("+")[0])
    if not engine or not separator:
        raise InputError(
            f"{option('db')} takes a URL that starts with sqlite:///, duckdb:///, postgresql:// or mysql://."
        )
    return engine


def parse_url(url: str) -> Address:
    engine, rest = engine_of(url), url.partition("://")[2]
    if engine in ("sqlite", "duckdb"):
        return Address(engine, rest.removeprefix("/"))
    if _could_mean_two_hosts(rest):
        raise InputError(
            f"The {option('db')} URL could mean two hosts, since an @ in it may or may not end the password. "
            "Inside a name, password or option, write @ as %40, / as %2F and ? as %3F."
        )
    if engine == "postgres":
        return Address(engine, settings=_postgres_settings(rest))
    return Address(engine, settings=_mysql_settings(rest))


def _could_mean_two_hosts(rest: str) -> bool:
    """Whether clients, or a client and the person who typed the URL, could look for the host at different @s.

    libpq takes the first @ that comes before any /, RFC 3986 the last that comes before any / or ?, and a
    person who has pasted in a password means the last of all.
    """
    before_query = _QUERY_START.split(rest, maxsplit=1)[0]
    authority, _, database = before_query.partition("/")
    if authority.count("@") > 1:
        return True
    slash_may_be_in_password = ":" in authority and "@" in database
    libpq_finds_host_in_query = "@" not in authority and "@" in rest.partition("/")[0]
    return slash_may_be_in_password or libpq_finds_host_in_query


def _postgres_settings(rest: str) -> dict[str, str]:
    psycopg = import_extra("psycopg", "postgres")
    try:
        settings: dict[str, str] = psycopg.conninfo.conninfo_to_dict(f"postgresql://{rest}")
    except psycopg.Error as error:
        # libpq quotes the text at fault, which may be the password, after any sign that it expected.
        reason = re.sub(r' "(?![]=]" ).*"', ' "..."', str(error), flags=re.DOTALL).strip()
        raise InputError(f"PostgreSQL cannot read the {option('db')} URL: {reason}.") from None
    except UnicodeError:
        raise InputError(f"The {option('db')} URL is not UTF-8 text. Write a % in it as %25.") from None
    if not re.fullmatch(r"[0-9,]*", settings.get("port", "")):
        raise InputError(f"The port in the {option('db')} URL is not a number. {_FORM}")
    return settings


def _mysql_settings(rest: str) -> dict[str, str]:
    credentials, location = rest.split("@", 1) if "@" in rest.partition("/")[0] else ("", rest)
    user, _, password = credentials.partition(":")
    try:
        parts = urlsplit(f"//{location}", allow_fragments=False)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise InputError(f"A mysql:// URL takes one host, and a port that is a number. {_FORM}") from None
    given = {
        "user": user,
        "password": password,
        "host": host,
        "port": str(port or ""),
        "database": parts.path.removeprefix("/"),
    }
    settings = {key: unquote(value) for key, value in given.items() if value}
    if "(" in host or "/" in settings.get("database", ""):
        raise InputError("In a mysql:// URL, name a socket as in mysql://user@localhost/name?socket=PATH.")
    # Only in a web form does + stand for a space.
    for name, value in parse_qsl(parts.query.replace("+", "%2B"), keep_blank_values=True):
        key = _MYSQL_OPTIONS.get(name)
        if not key or key in settings:
            raise InputError("After ?, a mysql:// URL takes socket, ssl-ca, user and password, once each.")
        settings[key] = value
    # Given both, MySQL's client goes to the host and PyMySQL to the socket.
    if "," in host or ("unix_socket" in settings and host not in ("", "localhost")):
        raise InputError(
            f"The {option('db')} URL could mean two hosts. Give one host, or localhost and a socket."
        )
    return settings


def existing_file(address: Address) -> Path:
    for path in (Path(address.path), Path("/", address.path)):
        if os.path.isfile(path):
            return path.resolve()
    raise InputError(f"There is no database file {address.path}.")


def relative_to(folder: Path, url: str) -> str:
    """The URL, with the path of any file taken from the folder."""
    address = parse_url(url)
    return f"{address.engine}:///{folder / address.path}" if address.path else url


def database_files(url: str | None, table: str | None) -> list[Path]:
    """The files that reading the table at the URL would read."""
    if not url:
        return []
    address, files = parse_url(url), []
    if address.path:
        file = existing_file(address)
        files += [file, *(file.with_name(file.name + suffix) for suffix in _JOURNAL_SUFFIXES[address.engine])]
    if table and address.engine == "duckdb":
        from id3gen.targets.sql.spelling import table_parts

        # Where there is no such table, DuckDB reads the files that a name such as data.csv matches.
        pattern = os.path.expanduser(".".join(table_parts(table)))
        matches = (Path(name).absolute() for name in glob.glob(pattern, recursive=True))
        files += [match for match in matches if match.suffix and match.is_file()]
    return files


def dialect_for(url: str, named: str | None) -> str:
    """The URL's engine, which a dialect that is named as well must fit."""
    from id3gen.targets.sql.dialects import dialect_key

    engine = engine_of(url)
    if named is not None and dialect_key(named) != engine:
        raise InputError(
            f"{option('dialect', named)} does not fit the {option('db')} URL, which is for {engine}."
        )
    return engine


def table_beside_url(table: str | None) -> str:
    if not table:
        raise InputError(f"With {option('db')}, also name the table in {option('table')}.")
    return table
