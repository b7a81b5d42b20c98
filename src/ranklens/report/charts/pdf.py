"""The same bytes for the same PDF. The renderer writes fonts in the order of a hash table."""

import re

_REFERENCE = re.compile(rb"(\d+) 0 R")
# The entries of a dictionary of resources, such as `/fo0 1 0 R`.
_RESOURCES = re.compile(rb"(?:^ */[a-z]+\d+ \d+ 0 R\n)+", re.MULTILINE)
_STREAM = b"\nstream\n"


def in_fixed_order(pdf: bytes) -> bytes:
    """With resources sorted by name, and objects numbered as they are reached from the trailer."""
    header, objects, trailer = _parts(pdf)
    reached: list[int] = []

    def renumbered(reference: re.Match[bytes]) -> bytes:
        if (old := int(reference[1])) not in reached:
            reached.append(old)
        return b"%d 0 R" % (reached.index(old) + 1)

    trailer = _REFERENCE.sub(renumbered, trailer)
    written, offsets = bytearray(header), []
    # The list grows as references are met.
    for number, old in enumerate(reached, 1):
        entries, *stream = objects[old].partition(_STREAM)
        entries = _RESOURCES.sub(lambda run: b"".join(sorted(run[0].splitlines(True))), entries)
        offsets.append(len(written))
        written += b"%d 0 obj" % number + _REFERENCE.sub(renumbered, entries) + b"".join(stream)
    size, table_at = len(offsets) + 1, len(written)
    written += b"xref\n0 %d\n0000000000 65535 f\r\n" % size
    written += b"".join(b"%010d 00000 n\r\n" % offset for offset in offsets)
    written += b"trailer" + re.sub(rb"/Size \d+", b"/Size %d" % size, trailer)
    return bytes(written + b"startxref\n%d\n%%%%EOF" % table_at)


def _parts(pdf: bytes) -> tuple[bytes, dict[int, bytes], bytes]:
    """The header, each object's body by its number, and the trailer's dictionary."""
    rest, _, ending = pdf.rpartition(b"startxref")
    table_at = int(ending.split()[0])
    table, _, trailer = rest[table_at:].partition(b"trailer")
    starts = sorted(map(int, re.findall(rb"(\d{10}) \d{5} n", table)))
    objects = {}
    for start, end in zip(starts, [*starts[1:], table_at], strict=True):
        number, _, body = pdf[start:end].partition(b" 0 obj")
        objects[int(number)] = body
    return pdf[: starts[0]], objects, trailer
