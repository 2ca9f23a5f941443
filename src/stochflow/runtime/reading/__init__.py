"""The one reader of users' tables: text, workbooks, Parquet and NetCDF."""
