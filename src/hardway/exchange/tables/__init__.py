"""Tables as people really save them: CSV, TSV, TXT, XLSX, XLS and ODS.

table = read_tables(path, [MISTAKES, CARDS], ReadOptions(columns={"answer": "Solution"})).main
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
    Holds,
    Vocabulary,
    aliases,
    parse_overrides,
)
from hardway.exchange.tables.dates import DateOrder, DateReader, settle_dates
from hardway.exchange.tables.reader import read_tables
from hardway.exchange.tables.sheet import ReadOptions, Row, TagSeparator
from hardway.exchange.tables.table import MappedTables, Table, Tables
from hardway.exchange.tables.writer import Cell, write_csv, write_xlsx

__all__ = [
    "Cell",
    "Column",
    "ColumnMapping",
    "DateOrder",
    "DateReader",
    "Holds",
    "MappedTables",
    "ReadOptions",
    "Row",
    "Table",
    "Tables",
    "TagSeparator",
    "Vocabulary",
    "aliases",
    "parse_overrides",
    "read_tables",
    "settle_dates",
    "write_csv",
    "write_xlsx",
]
