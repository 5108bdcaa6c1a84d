"""Reading tables from CSV, Excel and JSON files as people save them, and writing CSV."""

from vurf_nb.support.tables.delimited import csv_text, write_csv
from vurf_nb.support.tables.reading import read_rows
from vurf_nb.support.tables.rows import Row, column_name
from vurf_nb.support.tables.workbook import is_workbook

__all__ = ["Row", "column_name", "csv_text", "is_workbook", "read_rows", "write_csv"]
