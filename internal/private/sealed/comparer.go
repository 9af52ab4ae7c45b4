package sealed

import (
	"cmp"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// Comparer turns agreements into comparison vectors. It is safe for concurrent use.
type Comparer struct {
	*Layout
	Features []compare.Feature
	// Probes counts the random pairs that the two files show, and Unanchored those that lack a piece of every anchor.
	Probes, Unanchored int
	// leading has the anchors that a record of either file has slots for.
	leading []anchor
}

// NewComparer takes u from the probes of two files.
func NewComparer(files [2]*File) (*Comparer, error) {
	xs, errX := files[0].ReadProbes()
	ys, errY := files[1].ReadProbes()
	if err := cmp.Or(errX, errY); err != nil {
		return nil, err
	}
	c := &Comparer{Layout: files[0].Layout, Features: Features(files[0].Fields)}
	c.leading = c.anchors[:min(len(c.anchors), SlotsPerRecord(max(files[0].Records, files[1].Records)))]
	size, vector := len(c.pieces), c.NewVector()
	c.Probes = min(len(xs), len(ys)) / size
	counts, compared := make([][compare.Levels]float32, len(vector)), make([]float32, len(vector))
	for probe := range c.Probes {
		a := c.Agree(xs[probe*size:], ys[probe*size:])
		if c.countAnchors(&a, view.presence) == 0 {
			c.Unanchored++
		}
		c.Levels(vector, &a)
		for i, outcome := range vector {
			if outcome.Level != compare.Missing {
				counts[i][outcome.Level]++
				compared[i]++
			}
		}
	}
	for i := range c.Features {
		f := &c.Features[i]
		for level, guess := range guessU(f) {
			// The guess counts for one pair at its level, so that it decides only where probes are too few to.
			f.U[level] = min(guess*(counts[i][level]+1)/(float32(compared[i]*guess)+1), 1)
		}
	}
	return c, nil
}

// guessU returns how often strangers are taken to reach each level, before any probe is seen.
func guessU(f *compare.Feature) [compare.Levels]float32 {
	u := f.U
	switch {
	case f.Aspect == compare.GivenName, f.Aspect == compare.Surname:
		return [compare.Levels]float32{
			compare.Exact: 0.005, compare.OneEdit: 0.01, compare.TwoEdits: 0.01, compare.Similar: 0.08,
			compare.Initial: 0.005, compare.Moved: 0.02, compare.Swapped: 0.004, compare.Different: 0.87,
		}
	case f.Aspect == compare.MiddleNames:
		return [compare.Levels]float32{compare.Exact: 0.02, compare.Initial: 0.06, compare.Different: 0.92}
	case f.Aspect == compare.Value:
		u[compare.Exact] = cmp.Or(u[compare.Exact], float32(f.Kind.Spec().Collision))
	}
	const least = 1e-4
	for level := range u {
		u[level] = cmp.Or(u[level], least)
	}
	return u
}

// NewVector returns room for a comparison vector.
func (c *Comparer) NewVector() compare.Vector { return make(compare.Vector, len(c.Features)) }

// Compare fills in the comparison vector of an agreement.
func (c *Comparer) Compare(vector compare.Vector, a *Agreement) compare.Stage {
	stage := c.Levels(vector, a)
	kin := c.Fields[0].Kind == kind.Name && vector[compare.Surname].Level.Agrees()
	for i := range vector {
		f, outcome := &c.Features[i], &vector[i]
		outcome.U = f.U[outcome.Level]
		if kin && f.Kind == kind.ParentName && f.Aspect == compare.Surname && outcome.Level.Agrees() {
			// Strangers who share a surname mostly have it from their parents.
			const inherited = 0.3
			outcome.U = max(outcome.U, inherited)
		}
	}
	return stage
}

// SharedAnchors returns about how many tags a pair shares: the leading anchors that it agrees on, or one.
func (c *Comparer) SharedAnchors(a *Agreement) int {
	return max(c.countAnchors(a, func(v view) view { return v }), 1)
}

// countAnchors counts those of the leading anchors that agree in a view of each piece.
func (c *Comparer) countAnchors(a *Agreement, viewOf func(view) view) (n int) {
	for _, anchor := range c.leading {
		agrees := true
		for _, p := range anchor {
			agrees = agrees && a[c.pieces[p].field].has(viewOf(c.pieces[p].view))
		}
		if agrees {
			n++
		}
	}
	return n
}
