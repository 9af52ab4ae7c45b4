package bloomlink

import (
	"context"
	"slices"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/model"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Train learns the model that [Dedupe] would for one file, or [Link] for two, which may be sealed.
func Train(ctx context.Context, paths []string, options Options) (_ *Model, err error) {
	if len(paths) == 2 && slices.ContainsFunc(paths, sealed.Is) {
		return trainSealed(ctx, [2]string(paths), options)
	}
	j, err := open(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	defer j.budget()(&err)
	j.onlyTrains = true
	m, _, err := j.learn()
	if err != nil {
		return nil, err
	}
	m.source = nil // that of a given model may not go with the new plan
	// The checksum of a few rows would confirm a guess at them.
	if !j.within() && j.held.Rows >= frequency.MinCount {
		m.source, err = j.source()
	}
	return m, err
}

// learn finds the candidates, and trains a model on them unless one was given.
func (j *job) learn() (*Model, *candidates, error) {
	m, err := j.prepare()
	if err != nil {
		return nil, nil, err
	}
	c, err := j.search(m)
	if err != nil || j.Model != nil {
		return m, c, err
	}
	if err = j.train(m, c); err == nil && j.within() {
		err = j.retrainOnPeople(m, c)
	}
	return m, c, err
}

// trainingEdges is about how many candidates a model is trained on.
const trainingEdges = 60_000

// newSample takes the edges of the first held records, of which there may be so
// many. Those are in an order as good as random, so they are a fair sample.
func newSample(features []compare.Feature, edges []model.Edge, first int, sizes model.Sizes) *model.Sample {
	n := 0
	for _, edge := range edges {
		if int(edge.X) < first {
			n++
		}
	}
	if n > trainingEdges {
		first = max(1, first*trainingEdges/n)
	}
	sizes.X = min(sizes.X, first)
	sample := &model.Sample{Features: features, Sizes: sizes}
	for _, edge := range edges {
		if int(edge.X) < first {
			sample.Edges = append(sample.Edges, edge)
		}
	}
	sample.Outcomes = make([]compare.Outcome, len(sample.Edges)*len(features))
	return sample
}

func (j *job) train(m *Model, c *candidates) error {
	sample := newSample(m.rules.Features, c.edges, min(c.sets[0].Len(), blocking.TrainingRows), model.Sizes{X: c.usable[0], Y: c.usable[1], Within: j.within()})
	m.weights = model.Prior(m.rules.Features)
	judge := m.judges(j.pool, c.usable[1])
	err := j.eachPair(c, sample.Edges, func(worker, e int, x, y clean.Record) {
		pattern := judge(worker).Compare(x, y)
		copy(sample.Vector(e), pattern)
		sample.Edges[e].Net = model.Narrow(judge(worker).Weigh(pattern).Net)
	}, j.step("training", "pairs", len(sample.Edges)))
	if err != nil {
		return err
	}
	if !j.within() {
		sides := j.sides(c)
		resolve.GroupRepeats(judge(0), sides, sample.Edges)
		sample.Keep(func(e int) bool { return resolve.Representative(sides, sample.Edges[e]) })
	}
	return m.fit(j.pool, sample)
}

// fit trains the weights, or leaves the priors if the result offends common sense.
func (m *Model) fit(pool parallel.Pool, sample *model.Sample) (err error) {
	if m.weights, err = model.Train(pool, sample); err != nil {
		return err
	}
	if m.objection = m.weights.Objection(sample); m.objection != "" {
		m.weights = model.Prior(sample.Features)
	}
	return nil
}

// manyDuplicates is the number of true pairs for each row at which they distort the frequencies.
const manyDuplicates = 0.05

// retrainOnPeople counts the frequencies again, by cluster, and trains anew if
// the file has so many duplicates that they made rare values look common.
func (j *job) retrainOnPeople(m *Model, c *candidates) error {
	set := c.sets[0]
	// U agreement is judged within a sample, where a duplicate is as rare as the sample is small.
	if m.weights.Duplicates*float64(min(sampleSize(j.held.Rows), j.held.Rows))/float64(j.held.Rows) < manyDuplicates {
		return nil
	}
	edges, judge, err := j.weigh(c, m)
	if err != nil {
		return err
	}
	clusters, err := resolve.Cluster(j.pool, judge, set, edges, resolve.Cutoff{Threshold: 0.5})
	if err != nil {
		return err
	}
	var people []frequency.Person
	for d := uint32(0); d < uint32(set.Len()) && len(people) < sampleSize(j.held.Rows); d++ {
		if clusters.Of(d) == d {
			var person frequency.Person
			for record := range clusters.Records(d) {
				person = append(person, set.Record(record))
			}
			people = append(people, person)
		}
	}
	if err := j.recount(m, [][]frequency.Person{people}); err != nil {
		return err
	}
	return j.train(m, c)
}
