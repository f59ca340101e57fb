"""Tables as people really save them: CSV, TSV, TXT, XLSX, XLS and ODS."""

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

__all__ = [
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
]
