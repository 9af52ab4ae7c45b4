package parquet

import (
	"encoding/binary"
	"math"
	"testing"
	"time"

	"github.com/bloomlink/bloomlink/internal/table/spell"
)

func TestParquetSpelling(t *testing.T) {
	zone := func(name string) *time.Location { return (&timeZones{file: name}).of("") }
	const born = 447897600 // 1984-03-12 in UTC
	for _, c := range []struct {
		spell speller
		value any
		want  string
	}{
		{spell.AppendSigned, int32(-1), "-1"},
		{spell.AppendSigned, int64(math.MinInt64), "-9223372036854775808"},
		{spellUnsigned, int32(-1), "4294967295"},
		{spellFloat, 898001160660001.0, "898001160660001"},
		{spellFloat, 1e21, "1000000000000000000000"},
		{spellFloat, 1e-7, "0.0000001"},
		{spellFloat, math.Copysign(0, -1), "0"},
		{spellFloat, math.Inf(-1), "-Inf"},
		{spellFloat, float32(math.NaN()), ""},
		{spellFloat, uint16(0xc100), "-2.5"},
		{spellFloat, uint16(0x7e00), ""},
		{scaled(spell.AppendSigned, 0), int32(100), "100"},
		{scaled(spell.AppendSigned, 2), int32(0), "0"},
		{scaled(spell.AppendSigned, 2), int64(10000), "100"},
		{scaled(spell.AppendSigned, 3), int64(-5), "-0.005"},
		{scaled(spellBigEndian, 1), []byte{0xff, 0x85}, "-12.3"},
		{scaled(spellBigEndian, 0), []byte{0, 0x80, 0, 0, 0, 0, 0, 0, 0}, "9223372036854775808"},
		{scaled(spellBigEndian, 0), []byte{0xff, 0, 0, 0, 0, 0, 0, 0, 0}, "-18446744073709551616"},
		{spellDate, int32(-1), "1969-12-31"},
		{spellDate, int32(2932896), "9999-12-31"},
		{spellDate, int32(math.MaxInt32), "5881580-07-11"},
		{spellDate, int32(math.MinInt32), "-5877641-06-23"},
		{clockSpeller(time.Millisecond), int32(3_600_010), "01:00:00.01"},
		{timestampSpeller(time.Millisecond, time.UTC), int64(math.MinInt64), "-292275055-05-16 16:47:04.192Z"},
		{timestampSpeller(time.Microsecond, time.UTC), int64(-86400e6), "1969-12-31"},
		{timestampSpeller(time.Millisecond, zone("America/Sao_Paulo")), int64(born+3*3600) * 1000, "1984-03-12"},
		{timestampSpeller(time.Millisecond, zone("+05:30")), int64(born-5.5*3600) * 1000, "1984-03-12"},
		{timestampSpeller(time.Millisecond, zone("GMT+08:00")), int64(born-8*3600) * 1000, "1984-03-12"},
		{timestampSpeller(time.Millisecond, zone("Nowhere")), int64(born+3*3600) * 1000, "1984-03-12 03:00:00Z"},
	} {
		value, err := binary.Append(nil, binary.LittleEndian, c.value)
		if got := string(c.spell([]byte("10.0,"), value)); err != nil || got != "10.0,"+c.want {
			t.Errorf("%v: got %s, want %s", c.value, got, c.want)
		}
	}
}
