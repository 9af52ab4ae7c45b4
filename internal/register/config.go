package register

import (
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/schema"
)

// standingConfig is what configs said of the register as a whole. It holds until another says otherwise.
type standingConfig struct {
	Fields          []string   `json:"Fields"`
	Missing         []string   `json:"Missing"`
	Nicknames       [][]string `json:"Nicknames"`
	OneRowPerPerson []string   `json:"OneRowPerPerson"`
}

// takeIn replaces each list that a config gives, and reports whether that changed anything.
func (s *standingConfig) takeIn(given *schema.Config) (changed bool) {
	take := func(own *[]string, list []string) {
		if list != nil {
			changed, *own = changed || !slices.Equal(*own, list), list
		}
	}
	take(&s.Fields, given.Fields)
	take(&s.Missing, given.Missing)
	take(&s.OneRowPerPerson, given.OneRowPerPerson)
	if given.Nicknames != nil {
		changed = changed || !slices.EqualFunc(s.Nicknames, given.Nicknames, slices.Equal)
		s.Nicknames = given.Nicknames
	}
	return changed
}

// oneRowSource returns the name of a source if it has one row for each person, or else "".
func (c *change) oneRowSource(number uint32) string {
	if name := c.files.Sources[number].Name; slices.Contains(c.Config.OneRowPerPerson, name) {
		return name
	}
	return ""
}

// configOf returns the config of a job on some of the sources.
func (r *Register) configOf(sources []int) *schema.Config {
	s := r.Config
	config := &schema.Config{
		Fields: s.Fields, Missing: s.Missing, Nicknames: s.Nicknames, OneRowPerPerson: s.OneRowPerPerson,
		Pooled: len(sources) > 1, Standing: true,
	}
	for side, number := range sources {
		t := r.files.Sources[number]
		config.Fill(side, t.Header(), t.Settings)
	}
	return config
}

// reconfigure lets a config overrule the settings of the sources.
func (c *change) reconfigure(config *schema.Config) error {
	var names []string
	for _, t := range c.files.Sources {
		names = append(names, t.Name)
	}
	config.Standing = true
	if err := config.Bind(names, names); err != nil {
		return err
	}
	c.Config.takeIn(config)
	for number, t := range c.files.Sources {
		header := t.Header()
		if err := config.CheckColumns(number, schema.Sample{Path: t.Name, Header: header}); err != nil {
			return err
		}
		config.Fill(number, header, t.Settings)
		if t.Settings = config.Settings(number, header); t.Settings[t.ID()].Role != schema.RoleID {
			return fmt.Errorf("%s: the ids of %s are in the column %q, which cannot change; "+
				"correct Options.Config", c.files.Dir, t.Name, header[t.ID()])
		}
	}
	return nil
}
