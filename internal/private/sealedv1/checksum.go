package sealedv1

import "hash/crc32"

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum is the CRC-32C of some records.
type Checksum struct {
	Sum   uint32 `json:"Sum"`
	Bytes int64  `json:"Bytes"`
}

func (c *Checksum) add(records []byte) {
	c.Sum, c.Bytes = crc32.Update(c.Sum, castagnoli, records), c.Bytes+int64(len(records))
}

// Extend makes c the checksum of its records and the ones that follow them.
// A CRC is a remainder of polynomials, so each byte that follows multiplies it by x⁸.
func (c *Checksum) Extend(next Checksum) {
	const x8 = 1 << (31 - 8) // the highest bit stands for x⁰
	for n, power := next.Bytes, uint32(x8); n > 0; n, power = n/2, multiply(power, power) {
		if n%2 == 1 {
			c.Sum = multiply(c.Sum, power)
		}
	}
	c.Sum, c.Bytes = c.Sum^next.Sum, c.Bytes+next.Bytes
}

func multiply(a, b uint32) (product uint32) {
	for ; a != 0; a, b = a<<1, b>>1^crc32.Castagnoli&-(b&1) {
		product ^= b & -(a >> 31)
	}
	return product
}
