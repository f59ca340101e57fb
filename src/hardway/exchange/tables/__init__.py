"""Tables as people really save them: CSV, TSV, TXT and XLSX, in and out.

table = read_table(path, [MISTAKES, CARDS], ReadOptions(columns={"answer": "Solution"}))
mapping = table.map(MISTAKES)
mapping.require()
dates = table.dates(mapping.indexes.get("date"))
for row in table:
    if row.problem:
        skip(row.number, row.problem)
    else:
        values = mapping.values(row)
        add(values, dates.day(values["date"]), mapping.extras(row))
"""

from hardway.exchange.tables.columns import (
    Column,
    ColumnMapping,
    Vocabulary,
    aliases,
    parse_overrides,
)
from hardway.exchange.tables.dates import DateOrder, DateReader, settle_dates
from hardway.exchange.tables.reading import read_table
from hardway.exchange.tables.sheet import ReadOptions, Row
from hardway.exchange.tables.table import MappedTables, Table
from hardway.exchange.tables.writing import Cell, write_csv, write_xlsx

__all__ = [
    "Cell",
    "Column",
    "ColumnMapping",
    "DateOrder",
    "DateReader",
    "MappedTables",
    "ReadOptions",
    "Row",
    "Table",
    "Vocabulary",
    "aliases",
    "parse_overrides",
    "read_table",
    "settle_dates",
    "write_csv",
    "write_xlsx",
]
