package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/bloomlink/bloomlink/internal/table/spell"
)

// speller appends the text of a Parquet value, given in its plain encoding and never empty.
type speller func(text, value []byte) []byte

func spellUnsigned(text, value []byte) []byte {
	return strconv.AppendUint(text, uint64(spell.LittleEndianInt(value))&(1<<(8*len(value))-1), 10)
}

// spellBigEndian spells an integer in two's complement, of any length.
func spellBigEndian(text, value []byte) []byte {
	// No decimal is longer, and the time that it takes grows faster than the length.
	const longest = 128
	if len(value) > longest {
		return spellHex(text, value)
	}
	n := int64(int8(value[0]))
	for _, c := range value[1:] {
		if n != n<<8>>8 {
			large := new(big.Int).SetBytes(value)
			if n < 0 {
				large.Sub(large, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
			}
			return large.Append(text, 10)
		}
		n = n<<8 | int64(c)
	}
	return strconv.AppendInt(text, n, 10)
}

func scaled(integer speller, scale int) speller {
	return func(text, value []byte) []byte {
		return spell.MovePoint(integer(text, value), len(text), scale)
	}
}

func spellFloat(text, value []byte) []byte {
	x, size := 0.0, 32
	switch len(value) {
	case 2:
		x = halfFloat(binary.LittleEndian.Uint16(value))
	case 4:
		x = float64(math.Float32frombits(binary.LittleEndian.Uint32(value)))
	default:
		x, size = math.Float64frombits(binary.LittleEndian.Uint64(value)), 64
	}
	return spell.AppendFloat(text, x, size)
}

func halfFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

func spellHex(text, value []byte) []byte { return hex.AppendEncode(text, value) }

func spellUUID(text, value []byte) []byte {
	for _, group := range [][]byte{value[:4], value[4:6], value[6:8], value[8:10]} {
		text = append(spellHex(text, group), '-')
	}
	return spellHex(text, value[10:])
}

func spellDate(text, value []byte) []byte {
	return spell.AppendUnixDay(text, spell.LittleEndianInt(value))
}

func clockSpeller(unit time.Duration) speller {
	perSecond := int64(time.Second / unit)
	return func(text, value []byte) []byte {
		seconds, fraction := spell.DivideDown(spell.LittleEndianInt(value), perSecond)
		if seconds < 0 || seconds > spell.UnixDaySeconds {
			return spell.AppendSigned(text, value)
		}
		return spell.AppendClock(text, seconds, fraction*int64(unit))
	}
}

func timestampSpeller(unit time.Duration, zone *time.Location) speller {
	perSecond := int64(time.Second / unit)
	return func(text, value []byte) []byte {
		seconds, fraction := spell.DivideDown(spell.LittleEndianInt(value), perSecond)
		return spell.AppendInstant(text, seconds, fraction*int64(unit), zone)
	}
}

// int96Speller spells the nanoseconds of a day, followed by its Julian number.
func int96Speller(zone *time.Location) speller {
	return func(text, value []byte) []byte {
		seconds, nanoseconds := spell.DivideDown(spell.LittleEndianInt(value[:8]), 1e9)
		days := spell.LittleEndianInt(value[8:]) - spell.JulianDayOf1970
		return spell.AppendInstant(text, days*spell.UnixDaySeconds+seconds, nanoseconds, zone)
	}
}
