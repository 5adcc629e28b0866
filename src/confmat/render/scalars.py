"""Numbers under flat names that experiment trackers accept."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

Path: TypeAlias = tuple[str, ...]
_LONGEST_PART = 60  # MLflow takes 250 characters in all


def flat(scalars: Iterable[tuple[Path, float]], prefix: str) -> dict[str, float]:
    """Each path's parts, joined by slashes. Two parts that would be spelled alike each get a checksum."""
    values = dict(scalars)
    places = {path[: depth + 1]: _plain(part) for path in values for depth, part in enumerate(path)}
    times = Counter((place[:-1], name.casefold()) for place, name in places.items())
    for place, name in places.items():
        if not name or times[place[:-1], name.casefold()] > 1:
            places[place] = f"{name}_{zlib.crc32(place[-1].encode(errors='backslashreplace')):08x}".lstrip("_")
    return {
        prefix + "/".join(places[path[: depth + 1]] for depth in range(len(path))): value
        for path, value in values.items()
    }


def _plain(part: str) -> str:
    """Even a dot goes, since Weights & Biases reads it as a level."""
    return re.sub(r"[^\w-]+", "_", part).strip("_")[:_LONGEST_PART]
