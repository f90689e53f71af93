"""Choices about how a file becomes rows and columns."""

from dataclasses import dataclass
from typing import Literal

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
# UTF-8 into which another program has pasted Windows-1252.
MIXED = "utf-8 with windows-1252"
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "windows-1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "windows-1250": "Central European",
    "windows-1257": "Baltic",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    MIXED: "Unicode mixed with Western European",
}
# For the open dialog. What a file is follows from its content, whatever its name.
FILE_SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"),
    *(".parquet", ".arff", ".html", ".gz", ".bz2", ".xz", ".zip"),
)
PROJECT_SUFFIX = ".fairdesk"


@dataclass(frozen=True)
class Reading:
    """Whatever is None is detected."""

    separator: str | None = None
    encoding: str | None = None
    # The file to read from a zip archive.
    member: str | None = None
    sheet: str | None = None
    # The line that holds the column names, counted from 1; 0 where there is none.
    header_row: int | None = None
    # Over how many lines the names run.
    header_lines: int | None = None
    # Whether a row with too few cells is left out, or filled up with blanks at its end.
    uneven_rows: Literal["skip", "pad"] | None = None
    # Whether to go on although some of a workbook's formulas were never calculated.
    formulas: Literal["as-saved"] | None = None
