package parquet

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"sort"
)

// runIndex is small numbers in Parquet's hybrid of repeated and bit-packed runs. The runs
// are indexed and not spelled out, since a few bytes may stand for millions of rows.
type runIndex struct {
	data  []byte
	width int
	runs  []hybridRun
}

type hybridRun struct {
	first, end int32
	// A packed run's numbers start at data[value]. Any other repeats the value.
	value  uint32
	packed bool
	// before is set by tally.
	before int32
}

// longestPackedRun is where packed runs are split, so that rank has little to count.
const longestPackedRun = 256

var errTooFewValues = errors.New("a page has too few values")

// index finds the runs of the first count numbers, each of so many bits.
func (r *runIndex) index(data []byte, width, count int) error {
	if r.data, r.width, r.runs = data, width, r.runs[:0]; width > 32 {
		return errors.New("a page has numbers of too many bits")
	}
	for first, at := 0, 0; first < count; {
		head, n := binary.Uvarint(data[at:])
		if n <= 0 || head>>1 == 0 || head>>32 != 0 {
			return errTooFewValues
		}
		at += n
		length, packed := int(head>>1), head&1 == 1
		if packed {
			length *= 8
		}
		end := min(first+length, count)
		size := (width + 7) / 8
		if packed {
			size = ((end-first)*width + 7) / 8
		}
		switch {
		case size > len(data)-at:
			return errTooFewValues
		case packed && width > 0:
			r.addPacked(first, end, at)
		default:
			r.runs = append(r.runs,
				hybridRun{first: int32(first), end: int32(end), value: uint32(bitsAt(data, 8*at, 8*size))})
		}
		first, at = end, at+size
	}
	return nil
}

func (r *runIndex) addPacked(first, end, at int) {
	for ; first < end; first, at = first+longestPackedRun, at+longestPackedRun/8*r.width {
		r.runs = append(r.runs, hybridRun{first: int32(first), end: int32(min(first+longestPackedRun, end)),
			value: uint32(at), packed: true})
	}
}

// bitsAt returns up to 56 bits, least significant first.
func bitsAt(data []byte, bit, width int) uint64 {
	if data = data[bit>>3:]; len(data) < 8 {
		var padded [8]byte
		copy(padded[:], data)
		data = padded[:]
	}
	return binary.LittleEndian.Uint64(data) >> (bit & 7) & (1<<uint(width) - 1)
}

func (r *runIndex) find(i int) int {
	return sort.Search(len(r.runs), func(k int) bool { return int(r.runs[k].end) > i })
}

// read fills numbers with those from the first on.
func (r *runIndex) read(numbers []uint32, first int) {
	for k := r.find(first); len(numbers) > 0; k++ {
		n := min(len(numbers), int(r.runs[k].end)-first)
		r.readRun(numbers[:n], &r.runs[k], first)
		numbers, first = numbers[n:], first+n
	}
}

func (r *runIndex) readRun(numbers []uint32, run *hybridRun, first int) {
	if !run.packed {
		for i := range numbers {
			numbers[i] = run.value
		}
		return
	}
	data, width := r.data, r.width
	bit := 8*int(run.value) + (first-int(run.first))*width
	for i := range numbers {
		numbers[i] = uint32(bitsAt(data, bit+i*width, width))
	}
}

// tally counts the numbers that equal a value, and prepares for rank.
func (r *runIndex) tally(value uint32) (count int) {
	for k := range r.runs {
		run := &r.runs[k]
		run.before = int32(count)
		count += r.countInRun(value, run, int(run.end))
	}
	return count
}

// rank counts the numbers before number i that equal the tallied value.
func (r *runIndex) rank(value uint32, i int) int {
	run := &r.runs[r.find(i)]
	return int(run.before) + r.countInRun(value, run, i)
}

func (r *runIndex) countInRun(value uint32, run *hybridRun, end int) (count int) {
	if !run.packed {
		if run.value == value {
			return end - int(run.first)
		}
		return 0
	}
	if r.width == 1 && value == 1 {
		for bit, left := 8*int(run.value), end-int(run.first); left > 0; bit, left = bit+56, left-56 {
			count += bits.OnesCount64(bitsAt(r.data, bit, min(left, 56)))
		}
		return count
	}
	numbers := make([]uint32, longestPackedRun)[:end-int(run.first)]
	r.readRun(numbers, run, int(run.first))
	for _, n := range numbers {
		if n == value {
			count++
		}
	}
	return count
}
