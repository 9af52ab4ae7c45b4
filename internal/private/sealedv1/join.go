package sealedv1

import (
	"encoding/binary"
	"fmt"
	"sync/atomic"

	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/order"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Join returns the tokens of two files, and an edge for each pair of records
// that seem to share a tag, in the order of the second file. Only a part of
// each tag is compared, so a few edges share none.
//
// Tags are random, so their first bits deal them evenly into piles. Each pile
// is sorted by the next 32 bits on its own, and may wait on disk until then.
func Join(pool parallel.Pool, files [2]*File, advance func(int)) (tokens [2][]Token, edges []model.Edge, err error) {
	slots := (files[0].Records + files[1].Records) * files[0].Layout.Slots
	piles := make([]pile, 1+slots/pileSize)
	room := slots/len(piles) + slots/len(piles)/32 + 1024
	arena := &memory.Arena{Space: pool.Space}
	for p := range piles {
		piles[p].entries, _ = memory.Take[uint64](arena, room)
	}
	for side, f := range files {
		tokens[side] = memory.Make[Token](pool.Space, f.Records)
		dealers := parallel.PerWorker(pool, func() *dealer { return &dealer{piles, make([][]uint64, len(piles))} })
		err := f.Scan(pool, func(worker, number int, record []byte) {
			tokens[side][number] = Token(record)
			if number%stint == 0 {
				advance(min(stint, f.Records-number))
			}
			for i := range f.Layout.Slots {
				dealers(worker).deal(f.Layout.Slot(record, i), uint64(side)<<31|uint64(number))
			}
		})
		for worker := range pool.Workers {
			for p := range piles {
				dealers(worker).flush(p)
			}
		}
		for p := 0; p < len(piles) && err == nil; p++ {
			if piles[p].used.Load() > int64(room) {
				err = f.notRandom()
			}
		}
		if err != nil {
			return tokens, nil, err
		}
	}
	edges, err = pairUp(pool, piles, files[0])
	return tokens, edges, err
}

func (f *File) notRandom() error {
	return fmt.Errorf("the tags of %s or of the file linked with it repeat, which encode never lets them; "+
		"have both owners run audit", f.Path)
}

// pileSize is small enough that two tags in a pile seldom share 32 bits by chance, and that a pile fits the cache.
const pileSize = 1 << 19

type pile struct {
	entries []uint64
	used    atomic.Int64
}

// dealer gathers one worker's entries for each pile.
type dealer struct {
	piles   []pile
	pending [][]uint64
}

func (d *dealer) deal(tag []byte, record uint64) {
	p := int(uint64(binary.BigEndian.Uint32(tag)) * uint64(len(d.piles)) >> 32)
	d.pending[p] = append(d.pending[p], uint64(binary.BigEndian.Uint32(tag[4:]))<<32|record)
	if len(d.pending[p]) == 256 {
		d.flush(p)
	}
}

func (d *dealer) flush(p int) {
	pile, pending := &d.piles[p], d.pending[p]
	if end := int(pile.used.Add(int64(len(pending)))); end <= len(pile.entries) {
		copy(pile.entries[end-len(pending):], pending)
	}
	d.pending[p] = pending[:0]
}

func pairUp(pool parallel.Pool, piles []pile, first *File) ([]model.Edge, error) {
	var crowded atomic.Bool
	err := pool.Each(len(piles), func(_, p int) {
		entries := piles[p].entries[:piles[p].used.Load()]
		var pairs []uint64
		for run := range order.Runs(order.ByHighHalf(nil, entries)) {
			const mostByChance = 8
			if len(run) > mostByChance {
				crowded.Store(true)
				return
			}
			for _, x := range run {
				for _, y := range run {
					if uint32(x)>>31 == 0 && uint32(y)>>31 == 1 {
						pairs = append(pairs, y&(1<<31-1)<<32|uint64(uint32(x)))
					}
				}
			}
		}
		crowded.CompareAndSwap(false, len(pairs) > len(entries))
		piles[p].entries = entries[:copy(entries, pairs)]
	})
	if err == nil && crowded.Load() {
		err = first.notRandom()
	}
	if err != nil {
		return nil, err
	}
	total := 0
	for p := range piles {
		total += len(piles[p].entries)
	}
	pairs := memory.Make[uint64](pool.Space, total)[:0]
	for p := range piles {
		pairs = append(pairs, piles[p].entries...)
	}
	pairs = order.Distinct(order.ByHighHalf(pool.Space, pairs))
	edges := memory.Make[model.Edge](pool.Space, len(pairs))
	for e, pair := range pairs {
		edges[e] = model.Edge{X: uint32(pair), Y: uint32(pair >> 32)}
	}
	return edges, nil
}
