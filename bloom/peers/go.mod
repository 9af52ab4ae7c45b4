module github.com/bloomlink/bloomlink/bloom/peers

go 1.26.8

require (
	github.com/bits-and-blooms/bloom/v3 v3.7.2
	github.com/bloomlink/bloomlink v0.0.0
	github.com/greatroar/blobloom v0.8.0
	github.com/parquet-go/parquet-go v0.32.1
	github.com/zeebo/xxh3 v1.2.1
)

require (
	github.com/bits-and-blooms/bitset v1.24.4 // indirect
	github.com/parquet-go/bitpack v1.0.3 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace github.com/bloomlink/bloomlink => ../..
