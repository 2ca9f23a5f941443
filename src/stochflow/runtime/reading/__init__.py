"""The one reader of users' tables: CSV, TSV, xlsx and Parquet."""
