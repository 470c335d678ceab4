"""Tables as LaTeX that fits the text width of a plain article. It needs the booktabs package."""

from collections.abc import Sequence

from metricbench.report.tables import Cell, Table

ESCAPES = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": "$<$",
    ">": "$>$",
    "[": "{[}",  # or a row that starts with it would be an argument of the line break before it
    "*": "{*}",
    "±": r"$\pm$",
    "–": "--",
} | {symbol: "\\" + symbol for symbol in "&%$#_{}"}
WIDEST = 78  # characters of \small text, counting the space between two columns as two
MOST_ROWS = 36  # of one float, which cannot be broken over pages
WIDEST_SQUEEZED = 56  # characters beside the first column, in a table that is squeezed into one
CHARACTER_EMS, SQUEEZED_GAP = 0.53, 3  # a character's mean width; points on each side of a column


def latex(table: Table) -> str:
    """Write a table as LaTeX.

    One that is a little too wide gets smaller type, and its first column wraps. Of a wider one,
    the columns that do not fit go into another block below, which repeats the first column.
    """
    groups, widths = _column_groups(table), _widths(table)
    if len(groups) > 1 and sum(widths[1:]) <= WIDEST_SQUEEZED:
        taken = f"{CHARACTER_EMS * sum(widths[1:]):.1f}em-{2 * SQUEEZED_GAP * (len(widths) - 1)}pt"
        blocks = [_tabular(table, range(len(widths)), rf"\dimexpr\linewidth-{taken}\relax")]
        size, gap = "footnotesize", SQUEEZED_GAP
    else:
        blocks, size, gap = [_tabular(table, columns) for columns in groups], "small", 4
    per_float = max(MOST_ROWS // (len(table.rows) + 3), 1)
    lines = []
    for start in range(0, len(blocks), per_float):
        caption = table.caption + (" Continued." if start else "")
        lines += [
            r"\begin{table}",
            rf"\centering\{size}\setlength{{\tabcolsep}}{{{gap}pt}}",
            r"\setlength{\belowcaptionskip}{6pt}",
            rf"\caption{{{_text(caption)}}}",
        ]
        lines += ["\n\\par\\medskip\n".join(blocks[start : start + per_float]), r"\end{table}"]
    return "\n".join(lines) + "\n"


def _widths(table: Table) -> list[int]:
    texts = [table.header, *([cell.text for cell in row] for row in table.rows)]
    return [max(map(len, column)) for column in zip(*texts, strict=True)]


def _column_groups(table: Table) -> list[list[int]]:
    widths = _widths(table)
    groups: list[list[int]] = []
    for column in range(1, len(widths)):
        if not groups or sum(2 + widths[place] for place in (*groups[-1], column)) > WIDEST:
            groups.append([0])
        groups[-1].append(column)
    return groups


def _tabular(table: Table, columns: Sequence[int], first_width: str = "") -> str:
    """Write some of a table's columns. The first wraps, if it is given a width."""
    first, start = (f"p{{{first_width}}}", r"\raggedright ") if first_width else ("l", "")

    def line(cells: list[Cell]) -> str:
        shown = (cells[column] for column in columns)
        texts = (rf"\textbf{{{_text(c.text)}}}" if c.best else _text(c.text) for c in shown)
        return start + " & ".join(texts) + r" \\"

    lines = [rf"\begin{{tabular}}{{@{{}}{first}{'r' * (len(columns) - 1)}@{{}}}}", r"\toprule"]
    lines += [line(list(map(Cell, table.header))), r"\midrule", *map(line, table.rows)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _text(text: str) -> str:
    return text.translate(str.maketrans(ESCAPES))
