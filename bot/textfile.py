"""Reading a text file that a user gave."""

import io
import json
from pathlib import Path

from games.core import Refusal


def read_text_file(path: Path, max_megabytes: int) -> str:
    """The file's text, from any Unicode encoding, with "\\n" ending each line."""
    limit = max_megabytes * 1_000_000
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise Refusal(f"Can't read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise Refusal(f"{path.name} is over the limit of {max_megabytes} MB. Split it into smaller files.")
    try:
        return io.StringIO(data.decode(json.detect_encoding(data)), newline=None).read()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"{path.name}, line {line}: it isn't UTF-8 text. Save the file as UTF-8.") from None
