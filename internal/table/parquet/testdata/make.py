"""Writes the Parquet files beside it, of invented people, with pyarrow, DuckDB and Spark.

Run it with all three installed: python make.py
"""

import shutil
import tempfile
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

HERE = Path(__file__).parent


def write_pyarrow() -> None:
    midnight = datetime(1984, 3, 12, tzinfo=ZoneInfo("Australia/Sydney"))
    wall = midnight.replace(tzinfo=None)
    people = pa.table(
        {
            "id": ["007", "8", None, "9"],
            "name": pa.array(["João", " Ana ", " ", None]).dictionary_encode(),
            "born": [date(1984, 3, 12), date(1931, 12, 31), None, None],
            "town": [3550308.0, float("nan"), float("nan"), 0.25],
            "card": pa.array([2**64 - 1, 0, None, None], pa.uint64()),
            "fee": [Decimal("12.50"), Decimal("-0.05"), None, Decimal("7.00")],
            "alive": [True, False, None, None],
            "sydney": pa.array([midnight, None, None, None], pa.timestamp("ms", "Australia/Sydney")),
            "seen": pa.array([wall, -1, None, None], pa.timestamp("ns")),
            "at": [time(8, 30), time(23, 59, 59, 500000), None, None],
            "nothing": pa.nulls(4),
            "aliases": [["Jo", "J"], [], None, ["X"]],
            "home": [{"uf": "BA", "zip": 1}, {"uf": None, "zip": -2}, None, None],
            "sas": ["José".encode(), b"Bia", None, None],
            "hash": [b"\x00\xff", b"ab", None, None],
            "__index_level_0__": [3, 5, 8, 13],
        }
    )
    pq.write_table(people, HERE / "pyarrow.parquet")
    pq.write_table(
        people,
        HERE / "pyarrow-v2.parquet",
        compression="brotli",
        data_page_version="2.0",
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
        column_encoding={
            "id": "DELTA_BYTE_ARRAY",
            "sas": "DELTA_LENGTH_BYTE_ARRAY",
            "born": "DELTA_BINARY_PACKED",
            "card": "DELTA_BINARY_PACKED",
            "town": "BYTE_STREAM_SPLIT",
            "fee": "DELTA_BYTE_ARRAY",
        },
    )
    pq.write_table(people.select([0, 1]).slice(0, 0), HERE / "pyarrow-empty.parquet")


def write_duckdb() -> None:
    people = """
        select * from (values
            (1, 'João', date '1984-03-12', timestamp '1984-03-12', 12.5::decimal(4, 1),
             12345678901234567890123::decimal(38, 10), 255::utinyint, 0.1::float,
             uuid '00112233-4455-6677-8899-aabbccddeeff', map {'a': 1}, time '08:30'),
            (-2, null, date '0001-01-01', timestamp '1969-12-31 23:59:59.25', -0.5,
             -12345678901234567890.5, null, 16777216, null, null, null)
        ) t(id, name, born, seen, fee, card, age, share, key, tags, "at")
    """
    duckdb.sql(f"copy ({people}) to '{HERE / 'duckdb.parquet'}'")
    options = "parquet_version v2, compression zstd"
    duckdb.sql(f"copy ({people}) to '{HERE / 'duckdb-v2.parquet'}' ({options})")


def write_spark() -> None:
    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.session.timeZone", "UTC")
        .getOrCreate()
    )
    people = """
        select * from values
            (1L, 'João', date '1984-03-12', timestamp '1984-03-12',
             cast(3550308 as decimal(38, 10)), array('Jo'), named_struct('uf', 'BA')),
            (2L, null, date '1931-12-31', timestamp '1931-12-31 08:30:00.5',
             null, null, null)
        t(id, name, born, seen, town, aliases, home)
    """

    def write(name: str, query: str, compression: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            rows = spark.sql(query).coalesce(1)
            rows.write.parquet(folder, mode="overwrite", compression=compression)
            shutil.copy(next(Path(folder).glob("*.parquet")), HERE / name)

    write("spark.parquet", people, "snappy")
    write("spark-empty.parquet", people + " where false", "snappy")
    # Spark notes its time zone only in this mode.
    spark.conf.set("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY")
    spark.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    write("spark-tokyo.parquet", people, "lz4")
    spark.stop()


if __name__ == "__main__":
    write_pyarrow()
    write_duckdb()
    write_spark()
