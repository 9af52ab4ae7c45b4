package shard

import (
	"encoding/json"
	"fmt"

	"github.com/bloomlink/bloomlink/internal/private/pairs"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/private/sealedv1"
	"github.com/bloomlink/bloomlink/internal/source"
)

// notes is what a part says beside its rows and edges.
type notes struct {
	Sources []source.Summary `json:"Files"`
	// Held is the place of the held source.
	Held int `json:"HeldSide"`
	// Usable counts the usable rows of the held source, and of the part's stretch of the probing one.
	Usable [2]int `json:"Usable"`
	// Compared counts the pairs, hopeless ones included.
	Compared int `json:"Compared"`
	// Modified stands for when each source was last written. It decides only whether a part is made again.
	Modified [2]int64 `json:"Saved"`
	// Model is in the first part alone.
	Model     []byte       `json:"Model,omitempty"`
	Nicknames [][]string   `json:"Nicknames,omitempty"`
	Sealed    *sealedNotes `json:"Sealed,omitempty"`
	// Pairs is set if the part holds pairs of slots, in place of rows and edges.
	Pairs *pairs.Header `json:"Pairs,omitempty"`
}

// sealedNotes lets a merge check the larger sealed file of version 1, of which no shard reads all.
type sealedNotes struct {
	Whole   uint32            `json:"Whole"`
	Stretch sealedv1.Checksum `json:"Stretch"`
}

// ends returns the held source and the probing one.
func (n *notes) ends() [2]source.Summary {
	return [2]source.Summary{n.Sources[n.Held], n.Sources[1-n.Held]}
}

// fit reports whether a part's notes agree with its header.
func (n *notes) fit(h *Header) bool {
	if len(n.Sources) != 2 || n.Held != 0 && n.Held != 1 {
		return false
	}
	if p := n.Pairs; p != nil && (len(p.Files) != 2 || !p.CouplesFit() || p.Couples[0].Pairs != h.Edges) {
		return false
	}
	for end, s := range n.ends() {
		if len(s.Kept) != h.Kept[end] || n.Usable[end] < 0 || n.Usable[end] > s.Rows || s.Rows > source.MaxRows {
			return false
		}
	}
	return n.Usable[1] <= h.Spans[1]
}

// sumNotes returns the notes of the first part, with the counts of all.
func sumNotes(parts []*File) (all notes, err error) {
	for p, part := range parts {
		var own notes
		if json.Unmarshal(part.Notes, &own) != nil || !own.fit(&part.Header) {
			return all, part.damaged()
		}
		if p == 0 {
			all = own
			continue
		}
		if (own.Sealed == nil) != (all.Sealed == nil) || (own.Pairs == nil) != (all.Pairs == nil) ||
			part.Kept != parts[0].Kept {
			return all, part.damaged()
		}
		all.Usable[1] += own.Usable[1]
		all.Compared += own.Compared
		columns, more := all.ends()[1].Columns, own.ends()[1].Columns
		for i := range min(len(columns), len(more)) {
			columns[i].Unread += more[i].Unread
		}
		if all.Pairs != nil {
			all.Pairs.Couples[0].Pairs += own.Pairs.Couples[0].Pairs
			all.Pairs.Couples[0].Likely += own.Pairs.Couples[0].Likely
			all.Pairs.Couples[0].Shared += own.Pairs.Couples[0].Shared
		}
		if all.Sealed != nil {
			all.Sealed.Stretch.Extend(own.Sealed.Stretch)
		}
	}
	if all.Sealed != nil && all.Sealed.Stretch.Sum != all.Sealed.Whole {
		// A sound copy may bear the same date, and then the shards would be skipped.
		return all, fmt.Errorf("%s: %w; "+
			"get it again from its owner, delete the parts, and run the shards again",
			all.ends()[1].Path, sealed.ErrChecksum)
	}
	return all, nil
}
