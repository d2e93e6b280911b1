"""How C spells text, numbers and names."""

import math
import re
import struct

from id3gen.errors import InputError, quoted
from id3gen.model.decimals import LARGEST_SINGLE, nearest_single, shortest_single
from id3gen.targets.code import Code

# Keywords of C and C++, and lower-case macros of compilers and common headers.
RESERVED = """
alignas alignof and and_eq asm auto bitand bitor bool break case catch cdecl char class co_await co_return
co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype default
delete do double dynamic_cast else enum errno explicit export extern false far float for friend goto i386
if imaginary inline int interface linux long math_errhandling mips mutable namespace near new noexcept
noreturn not not_eq nullptr operator or or_eq pascal private protected public register reinterpret_cast
requires restrict return row short signed sizeof small sparc st_atime st_ctime st_mtime static static_assert
static_cast stderr stdin stdout struct sun switch template this thread_local throw true try typedef typeid
typename typeof typeof_unqual union unix unsigned using virtual void volatile while xor xor_eq
char8_t char16_t char32_t wchar_t int32_t uint32_t contract_assert
""".split()  # noqa: SIM905
_LONGEST_STRING = 4095


def string(text: str) -> Code:
    """Bytes outside ASCII are octal, which no source character set can change. `??` could be a trigraph."""
    content = text.encode()
    if b"\0" in content or len(content) > _LONGEST_STRING:
        raise InputError(
            f"A C string cannot hold {quoted(text)}: it has a NUL, or over {_LONGEST_STRING:,} bytes."
        )
    spelled = "".join(map(_byte, content))
    return Code('"' + re.sub(r"(?<=\?)\?", r"\\?", spelled) + '"')


def _byte(byte: int) -> str:
    if byte in b'"\\':
        return "\\" + chr(byte)
    return chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}"


def comment(line: str) -> Code:
    """For the inside of a block comment. The line must be free of control characters."""
    line = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", line)
    # A final backslash would join the next line to this one.
    return Code(line + " ." if line.endswith("\\") else line)


def single(number: float) -> float:
    return nearest_single(max(-LARGEST_SINGLE, min(number, LARGEST_SINGLE)))


def _float_at(place: int) -> float:
    """Floats of one sign are in the order of their bits, so they can be numbered from zero."""
    (size,) = struct.unpack("<f", struct.pack("<i", abs(place)))
    return math.copysign(size, place)


def floats_around(number: float) -> tuple[float, float]:
    """The largest 32-bit float that is at most the number, and the next one up."""
    nearest = single(number)
    (bits,) = struct.unpack("<i", struct.pack("<f", abs(nearest)))
    place = bits if nearest > 0 else -bits
    if nearest > number:
        place -= 1
    return _float_at(place), _float_at(place + 1)


def float_literal(number: float) -> Code:
    return Code(f"{shortest_single(number) or number!r}f")
