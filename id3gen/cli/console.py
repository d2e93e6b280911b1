"""Results to standard output or a file; notes and progress to standard error."""

import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from id3gen.engines.passwords import without_passwords
from id3gen.errors import InputError
from id3gen.files import STANDARD_STREAM, is_stream, open_stream, write_files
from id3gen.review.blocks import Block, lay_out
from id3gen.text import json_text, visible

_QUIET_SECONDS = 1.0
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def tell(message: str, arguments: Iterable[str] = ()) -> None:
    """`arguments` are searched for passwords, which the message then does not show."""
    for argument in arguments:
        message = without_passwords(message, argument) if "://" in argument else message
    for line in filter(None, message.split("\n")):
        print(visible(line), file=sys.stderr)


def _for_a_terminal(text: str, exact: bool) -> str:
    if exact and _CONTROL.search(text):
        raise InputError(
            "The code holds control characters from the data, which a terminal would act on. Use -o FILE."
        )
    return _CONTROL.sub(lambda found: visible(found[0]), text)


def put(text: str | bytes, output: Path = STANDARD_STREAM, *, exact: bool = False) -> None:
    """On a terminal, control characters are spelled out, or refused where the text must be `exact`."""
    content = text.encode() if isinstance(text, str) else text
    if not is_stream(output):
        write_files({output: content})
        return
    try:
        with open_stream(output) as stream:
            if stream.isatty():
                content = _for_a_terminal(content.decode(), exact).encode()
            stream.write(content)
    except BrokenPipeError:
        pass  # The reader, such as `head`, has all that it wants.
    except OSError as error:
        title = "standard output" if output == STANDARD_STREAM else output
        raise InputError(f"Cannot write to {title}: {error.strerror}.") from error


def show(
    style: str,
    blocks: Callable[[], Sequence[Block]],
    fields: Callable[[], object],
    output: Path = STANDARD_STREAM,
) -> None:
    put(json_text(fields(), indent=2) + "\n" if style == "json" else lay_out(blocks(), style), output)


@contextmanager
def progress(message: str = "Working") -> Iterator[Callable[[str], None]]:
    """A spinner with the latest message, on a terminal, once the work has taken a second."""
    latest, done = [message], threading.Event()

    def spin() -> None:
        if done.wait(_QUIET_SECONDS):
            return
        from rich.console import Console

        with Console(stderr=True).status(latest[0]) as status:
            while not done.wait(0.1):
                status.update(latest[0])

    def report(message: str) -> None:
        latest[0] = message

    spinner = threading.Thread(target=spin, daemon=True)
    if sys.stderr.isatty():
        spinner.start()
    try:
        yield report
    finally:
        done.set()
        if spinner.ident:
            spinner.join()
