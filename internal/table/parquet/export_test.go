package parquet

const MaxPageBytes = maxPageBytes
