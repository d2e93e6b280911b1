"""The base of all that a model file holds. Its fields are the file's keys, and are checked on loading."""

import sys
from typing import Annotated

from msgspec import Meta, Struct

Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Size = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
Share = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]


# `dict` makes room for cached properties.
class Stored(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    pass
