// Package probabilistic decides candidates by the Fellegi–Sunter model.
//
// It estimates m on a sample of the candidates unless a model was saved (train.go), gives every
// candidate its weight (weigh.go), and resolves those into links (link.go) or clusters (cluster.go).
package probabilistic

import (
	"strings"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Decider is the [engine.Decider] that gives posterior probabilities.
type Decider struct {
	Job    *job.Job
	Cutoff resolve.Cutoff
	// Repeats declares, for each source, whether a person may have several rows there. If nil, it is detected.
	Repeats []resolve.Repeats
	// Labels are decisions of a review, none of them unsure. The result obeys them.
	Labels []linkfile.Label
	// Standing is true if the Labels are for clusters, and may name rows that the job lacks.
	Standing bool
	// Known, if set, takes the place of the Labels and the config in binding clusters.
	Known *resolve.Constraints
	// Population, if set, is the number of rows of which the job's are only some.
	Population int
	// ListRejected adds the best candidate of each unlinked held row to the links.
	ListRejected bool
	// Draws is how many linkages to draw from the posterior, by the Seed.
	Draws int
	Seed  uint64
}

// Request pins the labelled pairs.
func (d *Decider) Request() (request engine.Request) {
	if d.Standing {
		return request
	}
	for _, label := range d.Labels {
		request.Pins = append(request.Pins, engine.Pin{IDs: label.IDs[:], Where: label.Line.String() + ": "})
	}
	return request
}

// Decide implements [engine.Decider].
func (d *Decider) Decide(c *engine.Candidates) (*engine.Result, error) {
	m, r := c.Model, new(engine.Result)
	if m.Weights != nil {
		r.Basis = "saved, "
	}
	if err := d.train(c); err != nil {
		return nil, err
	}
	r.Basis += m.Basis()
	if len(d.Labels) > 0 {
		r.Basis = strings.Replace(r.Basis, "without labels", "on the data", 1) + ", then corrected by the labels"
	}
	r.Objection = m.Objection
	decide := d.decideLinks
	if c.Within() {
		decide = d.decideClusters
	}
	if err := decide(c, r); err != nil {
		return nil, err
	}
	r.Warnings = warnings(r)
	return r, nil
}

// Train returns the model that Decide would use.
func (d *Decider) Train(supplier engine.Supplier) (m *trained.Model, err error) {
	err = engine.Supply(d.Job, supplier, engine.Request{TrainingOnly: true}, func(c *engine.Candidates) error {
		m = c.Model
		return d.train(c)
	})
	return m, err
}
