package schema

import (
	"math"
	"slices"
)

const (
	// enoughRows is the fewest values from which to conclude that something
	// never happens in a column.
	enoughRows = 50
	// someRows is the fewest values that can overrule a header.
	someRows = 10
	// mostRows is how many rows of a sample are looked at.
	mostRows = 1000
	// mostSearched is how many columns are weighed against each other, which keeps a wide file's cost linear.
	mostSearched = 500
	// probeRows is how many values a costly test looks at.
	probeRows = 200
)

// column is a Column while it is being worked out.
type column struct {
	Column
	header
	index         int
	setting       Setting // what the config says of it
	vague         bool    // its role is only a guess from its values
	counting      bool    // its values could be counts of days
	learned       bool    // seed pairs gave it its role
	unsteadyField string  // the field that it fed until seed pairs spoke against it

	cells   []string       // by row; "" where missing
	keys    []string       // the cells as text.Key gives them
	values  []string       // up to probeRows cells that are not missing
	counts  map[string]int // by key
	filled  int
	codes   map[string]int // by key, less its leading zeros
	written map[string]int // by cell, exactly as the file has it
}

// fixed reports whether the config gave the column its role.
func (c *column) fixed() bool { return c.setting.Role != "" }

// assign gives the column a role and a field, unless the config has.
func (c *column) assign(role Role, field, reason string) {
	if !c.fixed() {
		c.Role, c.Reason = role, reason
		c.rename(field)
	}
}

func (c *column) rename(field string) {
	if _, feeds := kindOf(c.Role, field); !feeds {
		field = ""
	} else if c.setting.Field != "" {
		field = c.setting.Field
	}
	c.Field = field
}

// leaveOut ignores the column, unless the config gave it a role.
func (c *column) leaveOut(reason string) { c.assign(RoleIgnore, "", reason) }

// drop ignores the column, whatever the config says.
func (c *column) drop(reason string) {
	c.Column = Column{Header: c.Header, Role: RoleIgnore, Reason: reason}
}

// keepBest leaves out all but the column with the highest score, or all but
// those that the config names.
func keepBest(columns []*column, score func(*column) float64) {
	if len(columns) < 2 {
		return
	}
	kept := best(columns, score)
	if i := slices.IndexFunc(columns, (*column).fixed); i >= 0 {
		kept = columns[i]
	}
	for _, c := range columns {
		if c != kept {
			c.leaveOut(kept.label() + " is used in its place")
		}
	}
}

// best returns the first column with the highest score, or nil.
func best[Column any](columns []Column, score func(Column) float64) (top Column) {
	high := math.Inf(-1)
	for _, c := range columns {
		if s := score(c); s > high {
			top, high = c, s
		}
	}
	return top
}

func (c *column) label() string { return quote(c.Header) }
