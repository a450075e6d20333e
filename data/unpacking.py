"""A compressed file, as the file that it holds."""

import bz2
import gzip
import lzma
import zlib
from pathlib import Path
from typing import Any

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.photos.finding import find_files, uploaded_files
from shortlist.data.source import Source

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
COMPRESSED = tuple(_OPENERS)
_CORE_OF_A_DARWIN_CORE_ARCHIVE = ("occurrence.txt", "taxon.txt", "taxon.tsv")


def unpacked(source: Source, most_bytes: int) -> Source:
    """Any other file, and a zip that has no one main file, comes back as it is."""
    if source.suffix == ".zip":
        return _main_file_in(source, most_bytes)
    if source.suffix not in _OPENERS:
        return source
    with source.open(most_bytes) as file:
        try:
            content = bytearray()
            with _OPENERS[source.suffix](file) as packed:
                while len(content) <= most_bytes and (chunk := packed.read(1 << 20)):
                    content += chunk
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError("It is damaged or cut short. Download or pack it again.") from error
    limits.check(len(content), most_bytes, "bytes or more when unpacked", "Split it into parts.")
    return Source(Path(source.name).stem, bytes(content))


def _main_file_in(source: Source, most_bytes: int) -> Source:
    content = source.content
    files = (
        find_files(content) if isinstance(content, Path) else uploaded_files(source.name, content)
    )
    main = [file for file in files if file.name.lower() in _CORE_OF_A_DARWIN_CORE_ARCHIVE] or files
    if len(main) > 1:
        return source
    limits.check(main[0].size(), most_bytes, "bytes when unpacked", "Split it into parts.")
    return Source(main[0].name, main[0].read())
