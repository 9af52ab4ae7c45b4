package register

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/register/people"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// Counts says what was done to a register, and what it holds now.
type Counts struct {
	Added, Replaced, Unchanged, Removed int
	Decided, Waiting                    int
	NewPeople, Merges, Splits           int
	Sources, Rows, People               int
}

// Update is the outcome of a change.
type Update struct {
	Counts
	// Saved is false if the register is as it was.
	Saved bool
	// Model says what the weights rest on, if they were trained anew.
	Model    string
	Warnings []string
	NotFound []string
	Changes  []Change
	// IDColumns has the header of each batch's column of ids.
	IDColumns []string
	// Listed is the rows of the batches.
	Listed Members
}

// change is one edit of a register by its only writer.
type change struct {
	Register
	job       *job.Job
	writer    *store.Writer
	decisions decisions
	// line has what all the change's lines of the log share.
	line people.Change
	// loose has the people whose rows are grouped anew.
	loose map[people.ID]bool
	// firstNew has, for each source that there was, the serial from which its rows are this change's.
	firstNew []uint32
	// heirs has the old person of each row that replaced another.
	heirs  map[people.Place]people.ID
	update Update
}

// commit takes a register, edits it, and commits the edit if that sets Saved.
func commit(j *job.Job, dir string, cause people.Cause, edit func(*change) error) (*Update, error) {
	c := &change{job: j, line: people.Change{Time: time.Now().Unix(), Cause: cause}}
	c.loose, c.heirs = map[people.ID]bool{}, map[people.Place]people.ID{}
	c.update.Listed = func(func(*Member) error) error { return nil }
	if err := c.begin(dir); err != nil {
		return nil, err
	}
	err := c.load()
	if err == nil {
		err = cmp.Or(edit(c), j.Pool.Context.Err())
	}
	if err == nil && c.update.Saved {
		if c.writer.Register, err = json.Marshal(c.state); err == nil {
			err = c.writer.Commit()
		}
	}
	closing := c.writer.Close()
	if err != nil {
		return nil, err
	}
	if closing != nil {
		return nil, fmt.Errorf("%w; the change was made, but old files may remain until the next one", closing)
	}
	c.update.Sources, c.update.Rows, c.update.People = len(c.files.Sources), c.Rows(), c.People
	return &c.update, nil
}

// begin takes the lock. Only a batch may start a register.
func (c *change) begin(dir string) (err error) {
	switch {
	case store.Exists(dir):
		c.writer, err = store.Update(dir)
	case c.line.Cause == people.ByBatch:
		secret := make([]byte, sha256.Size)
		rand.Read(secret)
		var m store.Manifest
		if m.Register, err = json.Marshal(state{Version: version, Secret: secret}); err == nil {
			c.writer, err = store.CreateWith(dir, m)
		}
	default:
		err = errNoRegister(dir)
	}
	return err
}

func (c *change) load() error {
	c.files = &c.writer.Index
	if c.files.Attached == nil {
		c.files.Attached = map[string][]*store.Segment{}
	}
	if err := c.readState(); err != nil {
		return err
	}
	return c.loadDecisions()
}

// loadDecisions reads the decisions, and notes that no row is new yet.
func (c *change) loadDecisions() error {
	for _, t := range c.files.Sources {
		c.firstNew = append(c.firstNew, t.NextSerial)
	}
	sections, err := c.attachment(decisionsFile)
	if len(sections) > 0 && json.Unmarshal(sections[0], &c.decisions) != nil {
		return c.damaged()
	}
	return err
}

func (c *change) warn(format string, values ...any) {
	c.update.Warnings = append(c.update.Warnings, fmt.Sprintf(format, values...))
}

// attach replaces an attached file.
func (c *change) attach(name string, sections ...[]byte) error {
	file, err := c.writer.Write(0, sections)
	c.files.Attached[name] = []*store.Segment{file}
	return err
}

func (c *change) saveDecisions() error {
	content, err := json.Marshal(c.decisions)
	if err != nil {
		return err
	}
	return c.attach(decisionsFile, content)
}

// settle gives ids to rows that were grouped anew, and records the people who changed.
func (c *change) settle(rows []people.Row, placings []engine.Placing) error {
	if len(rows) > int(people.LastID-c.LastPerson) {
		return fmt.Errorf("%s: the register has used up its ids; start another", c.files.Dir)
	}
	now, changes, last := people.Inherit(rows, func(i int) uint32 { return placings[i].Leader }, c.LastPerson)
	c.update.NewPeople, c.LastPerson = int(last-c.LastPerson), last
	changes = append(changes, c.emptied(rows)...)
	c.count(changes)
	changed := c.changed(rows, now, placings)
	log := make([]people.Change, len(changes))
	for i, made := range changes {
		log[i] = c.line
		log[i].Kind, log[i].Person, log[i].Into = made.Kind, made.Person, made.Into
	}
	c.update.Changes = c.describe(log, "")
	if !c.update.Saved {
		return nil
	}
	return c.files.Guard(func() (err error) {
		table := c.people()
		if len(changed) == c.Rows() { // nothing of the old runs is in force but their log
			table, log = nil, append(table.Log(), log...)
		}
		c.files.Attached[peopleFiles], err = table.Append(c.writer.Write, changed, log)
		return err
	})
}

// emptied retires the loose people who have none of the rows.
func (c *change) emptied(rows []people.Row) (changes []people.Change) {
	empty := maps.Clone(c.loose)
	for i := 0; i < len(rows) && len(empty) > 0; i++ {
		delete(empty, rows[i].Person)
	}
	for _, person := range slices.Sorted(maps.Keys(empty)) {
		changes = append(changes, people.Change{Kind: people.Removed, Person: person})
	}
	return changes
}

func (c *change) count(changes []people.Change) {
	c.People += c.update.NewPeople
	for _, made := range changes {
		switch made.Kind {
		case people.Split:
			c.update.Splits++
		case people.Merged:
			c.update.Merges++
			c.People--
		case people.Removed:
			c.People--
		}
	}
}

// changed overwrites rows with those of the people who gained a row or were grouped anew, and returns them.
func (c *change) changed(rows []people.Row, now []people.ID, placings []engine.Placing) []people.Row {
	touched := make([]bool, len(rows))
	for i, row := range rows {
		if c.settled(row) != now[i] {
			touched[placings[i].Leader] = true
		}
	}
	sizes := map[people.ID]int{}
	for i, row := range rows {
		if touched[placings[i].Leader] && c.settled(row) != 0 {
			sizes[row.Person]++
		}
	}
	kept := rows[:0]
	for i, row := range rows {
		if !touched[placings[i].Leader] {
			continue
		}
		// A settled row keeps the probability with which it joined, unless it was alone.
		if sizes[row.Person] <= 1 {
			row.Probability = placings[i].Probability
		}
		row.Person = now[i]
		kept = append(kept, row)
	}
	return kept
}

// settled returns the person that a row stays with, or zero if it is free to go anywhere.
func (c *change) settled(row people.Row) people.ID {
	if c.line.Cause == people.ByRebuild || c.loose[row.Person] {
		return 0
	}
	return row.Person
}
