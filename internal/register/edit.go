package register

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/register/people"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// Decide adds the decisions in a file of labels. With replace, those overrule earlier ones on the same pairs.
func Decide(j *job.Job, path string, replace bool, dir string) (*Update, error) {
	labels, err := linkfile.ReadLabels(j.Pool.Context, path)
	if err != nil {
		return nil, err
	}
	return commit(j, dir, people.ByDecision, func(c *change) error {
		if err := c.takeLabels(labels, replace); err != nil || !c.update.Saved {
			return err
		}
		if err := cmp.Or(c.decisions.check(), c.saveDecisions()); err != nil {
			return err
		}
		return c.regroup(false)
	})
}

func (c *change) takeLabels(labels []linkfile.Label, replace bool) error {
	// standing is true of a match, and false of its opposite.
	standing, overruled := map[[2]rowName]bool{}, map[[2]rowName]bool{}
	for _, d := range c.decisions {
		standing[d.Rows] = d.Match
	}
	var added decisions
	var taken []linkfile.Label
	var homeless []linkfile.Label
	readers, lacking := c.readers(), map[string]bool{}
	for _, label := range labels {
		rows, present, err := c.rowsOfLabel(label, readers)
		if err != nil {
			return err
		}
		match, sure := label.Decision == linkfile.Match, label.Decision != linkfile.Unsure
		was, decided := standing[rows]
		if rows[0].Source == "" {
			homeless = append(homeless, label)
			continue
		}
		if sure && !present {
			c.update.Waiting++
			for _, row := range rows {
				if c.sourceNamed(row.Source) < 0 {
					lacking[row.Source] = true
				}
			}
		}
		if sure && decided && was == match {
			continue
		}
		if decided && replace {
			overruled[rows] = true
		}
		if sure {
			added = append(added, decision{rows, match, filepath.Base(label.Line.String())})
			taken = append(taken, label)
		}
	}
	if err := c.checkLabels(taken, readers); err != nil {
		return err
	}
	c.warnOfLabels(homeless, slices.Sorted(maps.Keys(lacking)))
	c.decisions = slices.DeleteFunc(c.decisions, func(d decision) bool { return overruled[d.Rows] })
	c.decisions = append(c.decisions, added...)
	c.update.Decided, c.update.Saved = len(added), len(added)+len(overruled) > 0
	// What an overruled decision joined or parted is judged again.
	for pair := range overruled {
		for _, name := range pair {
			row, err := c.rowNamed(name, readers)
			if err != nil {
				return err
			}
			if row != nil {
				c.loose[row.Person] = true
			}
		}
	}
	return nil
}

// warnOfLabels speaks of the labels that cannot wait for their rows, and of the sources that others wait for.
func (c *change) warnOfLabels(homeless []linkfile.Label, lacking []string) {
	if len(homeless) > 0 {
		c.warn("%s: no source has one of these ids, so this label was left out (%d in all); "+
			"to let it wait for its row, add the columns source_a and source_b", homeless[0].Line, len(homeless))
	}
	if len(lacking) > 0 {
		c.warn("some decisions wait for sources that the register lacks: %s; it has %s",
			strings.Join(lacking, ", "), c.listSources())
	}
}

// rowsOfLabel returns the rows that a label names, and whether the register has both.
// If nothing says whose one of the ids is, the first row has no source.
func (c *change) rowsOfLabel(label linkfile.Label, readers []*index.Reader) (_ [2]rowName, present bool, _ error) {
	var names [2]rowName
	present = true
	for end, id := range label.IDs {
		var holders []string
		for _, t := range c.files.Sources {
			if label.Sources[end] != "" && label.Sources[end] != t.Name {
				continue
			}
			row, err := c.rowNamed(rowName{t.Name, id}, readers)
			if err != nil {
				return names, false, err
			}
			if row != nil {
				holders = append(holders, t.Name)
			}
		}
		present = present && len(holders) > 0
		switch {
		case label.Sources[end] != "":
			holders = []string{label.Sources[end]}
		case len(c.files.Sources) == 1:
			holders = []string{c.files.Sources[0].Name}
		case len(holders) == 0:
			holders = []string{""}
		case len(holders) > 1:
			return names, false, fmt.Errorf("%s: both %s and %s have the id %q; "+
				"say which is meant in the columns source_a and source_b", label.Line, holders[0], holders[1], id)
		}
		names[end] = rowName{holders[0], id}
	}
	return pairOf(names[0], names[1]), present, nil
}

// Remove erases some rows of a source from every file, and regroups the people that they leave.
func Remove(j *job.Job, name string, ids []string, dir string) (*Update, error) {
	return commit(j, dir, people.ByRemoval, func(c *change) error {
		number, err := c.Source(name)
		if err != nil {
			return err
		}
		c.line.Source = uint32(number + 1)
		serials, notFound, err := index.NewEditor(j, c.writer, c.files.Sources[number]).Erase(ids)
		if err != nil {
			return err
		}
		c.update.Removed, c.update.NotFound, c.update.Saved = len(serials), notFound, len(serials) > 0
		for _, serial := range serials {
			row, err := c.Find(people.Place{Source: uint32(number), Serial: serial})
			if err != nil {
				return err
			}
			c.loose[row.Person] = true
		}
		if err := c.forgetDecisions(name, ids); err != nil || !c.update.Saved {
			return err
		}
		return c.regroup(false)
	})
}

// forgetDecisions erases the names of some rows from the decisions, even of rows that never came.
func (c *change) forgetDecisions(source string, ids []string) error {
	erased := map[rowName]bool{}
	for _, id := range ids {
		erased[rowName{source, id}] = true
	}
	if !slices.ContainsFunc(c.decisions, func(d decision) bool { return erased[d.Rows[0]] || erased[d.Rows[1]] }) {
		return nil
	}
	c.decisions, c.update.Saved = c.decisions.among(func(row rowName) bool { return !erased[row] }), true
	return c.saveDecisions()
}

// Rebuild trains anew and regroups every row. The config overrules those that the register was given before.
func Rebuild(j *job.Job, config *schema.Config, dryRun bool, dir string) (*Update, error) {
	return commit(j, dir, people.ByRebuild, func(c *change) error {
		c.update.Saved = !dryRun
		if err := c.reconfigure(config); err != nil {
			return err
		}
		return c.regroup(true)
	})
}
