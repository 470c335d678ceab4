"""Text files: CSV and its kin with any separator, and ARFF and KEEL."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice, pairwise

from metricbench.data.limits import check_limit
from metricbench.data.reading.extra_rows import Row
from metricbench.data.reading.grid import TOP, find_table
from metricbench.data.reading.sheet import Cell, Sheet, key, tidy
from metricbench.data.schema import ReadOptions
from metricbench.errors import InputError, wording

# Where two fit equally, the earlier wins: a comma may be a decimal mark, and any text has spaces.
SEPARATORS = ("\t", ";", "|", ",", " ")
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)


def read_text(content: bytes, options: ReadOptions, expected: Collection[str]) -> Sheet:
    notes: list[str] = []
    text = re.sub(r"\r+\n?", "\n", _decoded(content, options.charset, notes))
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    if re.match(r"(\s*%.*\n)*\s*@relation\b", text, re.IGNORECASE):
        sheet = _read_arff(text)
    else:
        separator = options.separator
        if stated := re.match(r'"?sep=(.)"?.*\n', text, re.IGNORECASE):  # Excel's convention
            separator, text = separator or stated[1], text[stated.end() - 1 :]
        separator = separator or max(
            SEPARATORS, key=lambda one: _fit(text[:200_000], one, expected)
        )
        sheet = find_table(_rows(text, separator), expected, options.header)
        sheet.usual_decimal = None if separator == ";" else "."
    sheet.notes[:0] = notes
    return sheet


def _decoded(content: bytes, charset: str | None, notes: list[str]) -> str:
    charset = charset or next(
        (name for mark, name in MARKS.items() if content.startswith(mark)), None
    )
    if charset is None and content[:400].count(0) > len(content[:400]) / 4:
        charset = (
            "utf-16-le" if content[1:400:2].count(0) > content[:400:2].count(0) else "utf-16-be"
        )
    try:
        text = content.decode(charset or "utf-8")
    except LookupError:
        raise InputError(f"unknown charset {charset!r}") from None
    except UnicodeError as error:
        if charset:
            raise InputError(f"the file is not {charset} text ({error})") from None
        text = content.decode("cp1252", errors="replace")
        notes.append(
            wording("Read as Windows-1252. If letters look wrong, give the option charset.")
        )
    if len(re.findall("[\0-\x08\x0e-\x19]", text[:2000])) > len(text[:2000]) / 50:
        raise InputError("it is not text, nor an Excel, Parquet, SPSS or Stata file")
    return text


def _reader(text: str, separator: str, quote: str = '"') -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    if separator == " ":
        text = re.sub(r"(?m)^[ \t]+|[ \t]+$", "", text)
    # Backslashes escape only in a file that is seen to use them so: elsewhere they are text.
    escape = "\\" if re.search(rf"\\{quote}[^{quote}{re.escape(separator)}\n]", text) else None
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quotechar=quote,
        escapechar=escape,
        skipinitialspace=True,
    )
    line = 1
    for cells in reader:
        yield line, list(map(_unguarded, cells))
        line = reader.line_num + 1


def _unguarded(cell: str) -> Cell:
    """Without the marks that tell a spreadsheet to keep a value as text."""
    guarded = cell[:1] in "='" and re.fullmatch(r"""="(.*)"|'([-+=@\d][^']*)""", cell)
    return tidy(guarded[1] or guarded[2] or "" if guarded else cell)


def _rows(text: str, separator: str) -> list[Row]:
    rows: list[Row] = []
    size = 0
    for line, cells in _reader(text, separator):
        if any(cells):
            rows.append((line, cells))
            size += len(cells)
            if len(rows) % 10_000 == 0:  # so that a huge file is refused before it is all held
                check_limit("rows", len(rows), "the start of the file alone")
                check_limit("cells", size, "the start of the file alone")
    _check_quotes(text, separator, rows)
    return rows


def _check_quotes(text: str, separator: str, rows: list[Row]) -> None:
    """A quote that is never closed swallows the rows after it. A long comment only looks so."""
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0] if rows else 0
    lines, unpaired = text.split("\n"), text.count('"') % 2
    for line, end in pairwise([*(line for line, _ in rows), len(lines) + 1]):
        inside = [one for one in lines[line : end - 1] if one.strip(f"{separator} ")]
        records = sum(one.count(separator) == width - 1 and '"' not in one for one in inside)
        if width > 1 and records >= (1 if unpaired else max(3, len(inside) - 1)):
            raise InputError(f'line {line} opens a quote (") that runs over the rows after it')


def _fit(text: str, separator: str, expected: Collection[str]) -> tuple[int, float]:
    """How many expected names the separator sets apart in a line, and how evenly it cuts lines."""
    rows = [cells for _, cells in islice(_reader(text, separator), 200) if any(cells)]
    wanted = {key(name) for name in expected if not name.isdigit()}
    named = max((len(wanted & set(map(key, cells))) for cells in rows[:TOP]), default=0)
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2:
        return named, 0
    share = (count + sum(1 < len(cells) < width for cells in rows) / 2) / len(rows)
    # A few titles or notes must not hand the choice to a separator that comes later.
    return named, share * (1 - 0.06 * SEPARATORS.index(separator))


def _read_arff(text: str) -> Sheet:
    """Only the names are taken from the header, since it lists levels in no particular order."""
    parts = re.split(r"(?im)^\s*@data\s*$", text, maxsplit=1)
    names: list[Cell] = [
        "".join(name) for name in ATTRIBUTE.findall(re.sub(r"(?m)^\s*%.*", "", parts[0]))
    ]
    if len(parts) < 2 or not names:
        raise InputError("an ARFF or KEEL file needs @attribute lines and a @data line")
    data = re.sub(r"(?m)^\s*?%.*", "", parts[1]).replace("<null>", "?")
    if data.lstrip().startswith("{"):
        raise InputError("this ARFF file is sparse; save it in the dense form")
    quote = "'" if data.count("'") > data.count('"') else '"'
    above = parts[0].count("\n")
    rows = [(above + line, cells) for line, cells in _reader(data, ",", quote)]
    return find_table([(above, names), *rows], (), header=True)
