package schema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/text"
)

// Config overrides what Infer would work out. Every part is optional.
type Config struct {
	// Fields, if any are listed, are the only ones compared. Owners who encode their files apart agree on them.
	Fields    []string   `json:"Fields"`
	Missing   []string   `json:"Missing"`
	Nicknames [][]string `json:"Nicknames"`
	// Files holds the settings of A and of B by header, in any letter case, or
	// by position, as in "#3".
	Files [2]map[string]Setting `json:"Files"`
	// Pooled is true if the rows of several files are compared all with all, and not just across two.
	Pooled bool `json:"-"`
	// OneRowPerPerson names the sources in which no person has two rows.
	OneRowPerPerson []string `json:"OneRowPerPerson,omitzero"`
	// Standing is true of a config that may speak of sources that the job lacks.
	Standing bool `json:"-"`
	// EncodedAlone is true for a file that is encoded without the other owner's file in view.
	// Its JSON name is part of a stored digest.
	EncodedAlone bool `json:"Apart"`
	// FirstValuesOnly is true if the encoding cannot hold further values, so that none are looked for.
	FirstValuesOnly bool `json:"-"`
	// Training is set if a saved model is to compare the files.
	Training Training `json:"-"`

	// more goes on from Files, and named holds the tables that go by the names of sources until they are bound.
	more  []map[string]Setting
	named map[string]map[string]Setting
	// names are those of the job's sources, and titles those of the tables that were bound to them.
	names  []string
	titles map[int]string

	weights map[string]any // the [cidacs] table
	path    string
	lines   map[string]int // where each "table.key" is
}

// Setting is what a config says of one column. Zero values say nothing.
type Setting struct {
	Role         Role       `json:"Role"`
	Field        string     `json:"Field"`
	DateOrder    date.Order `json:"DateOrder"`
	SurnameFirst *bool      `json:"SurnameFirst"`
	Female       string     `json:"Female"`
	Further      int        `json:"Further,omitzero"`
	List         *bool      `json:"List,omitzero"`
	Reading
}

var (
	tables   = [2]string{"a", "b"}
	allRoles = slices.Concat(
		[]Role{RoleIgnore, RoleID, RolePersonID}, nameRoles, birthRoles, eventRoles,
		slices.Sorted(maps.Keys(otherKinds)),
	)
	shorthand = map[Role]string{"mother_name": fieldMother, "father_name": fieldFather}
)

// LoadConfig reads a TOML file such as Schema.TOML writes.
func LoadConfig(path string) (*Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var document struct {
		Fields    []string       `toml:"fields"`
		Missing   []string       `toml:"missing"`
		Nicknames [][]string     `toml:"nicknames"`
		OneRow    []string       `toml:"one_row_per_person"`
		CIDACS    map[string]any `toml:"cidacs"`
	}
	var entries map[string]any
	err = cmp.Or(toml.Unmarshal(data, &entries), toml.Unmarshal(data, &document))
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		return nil, fmt.Errorf("%s:%d: %s; inspect prints a config to start from", path, line, cause)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}

	config := &Config{
		Fields: document.Fields, Missing: document.Missing, Nicknames: document.Nicknames,
		weights: document.CIDACS, path: path, lines: keyLines(data), OneRowPerPerson: document.OneRow,
		Files: [2]map[string]Setting{{}, {}},
	}
	for _, title := range slices.Sorted(maps.Keys(entries)) {
		if slices.Contains(reservedKeys, strings.ToLower(title)) {
			continue
		}
		if err := config.readTable(title, entries[title]); err != nil {
			return nil, err
		}
	}
	return config, nil
}

// readTable takes in the settings of one source.
func (c *Config) readTable(title string, entry any) (err error) {
	table, ok := entry.(map[string]any)
	if !ok {
		return fmt.Errorf("%s: unknown key %q; use fields, missing, nicknames, %s, "+
			"or a table: [a], [b], [cidacs] or one named after a source", c.place(title), title, oneRowKey)
	}
	settings := map[string]Setting{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if settings[key], err = readSetting(table[key]); err != nil {
			return c.errorAt(title, key, err)
		}
	}
	if i := slices.Index(tables[:], strings.ToLower(title)); i >= 0 {
		c.Files[i] = settings
	} else {
		c.Name(title, settings)
	}
	return nil
}

// keyLines finds the line of each column's entry, which decoding does not keep.
func keyLines(data []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	var table []string
	line, offset := 1, 0
	for parser.Reset(data); parser.NextExpression(); {
		expression := parser.Expression()
		var path []string
		if expression.Kind == unstable.KeyValue {
			path = slices.Clone(table)
		}
		for keys := expression.Key(); keys.Next(); {
			path = append(path, string(keys.Node().Data))
			start := max(offset, int(keys.Node().Raw.Offset))
			line, offset = line+bytes.Count(data[offset:start], []byte("\n")), start
		}
		if expression.Kind != unstable.KeyValue {
			table = path
		}
		for depth := range min(len(path), 2) {
			entry := strings.Join(path[:depth+1], ".")
			lines[entry] = cmp.Or(lines[entry], line)
		}
	}
	return lines
}

// place names where an entry such as "a.name" stands, for a message.
func (c *Config) place(entry string) string {
	if c.path == "" {
		return "config"
	}
	if line := c.lines[entry]; line > 0 {
		return fmt.Sprint(c.path, ":", line)
	}
	return c.path
}

func (c *Config) errorAt(title, key string, err error) error {
	return fmt.Errorf("%s: column %q in [%s]: %w", c.place(title+"."+key), key, title, err)
}

// readSetting reads a column's entry: a table, or just a role.
func readSetting(entry any) (s Setting, err error) {
	table, ok := entry.(map[string]any)
	if !ok {
		table = map[string]any{"role": entry}
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		value := fmt.Sprint(table[key])
		switch key {
		case "role":
			s.Role = Role(strings.ToLower(value))
		case "field":
			s.Field = value
		case "date_order":
			s.DateOrder = date.Order(strings.ToLower(value))
		case "female":
			s.Female = value
		case "epoch", "recode", "tolerance":
			if err := s.Reading.set(key, value); err != nil {
				return s, err
			}
		case "further":
			number, ok := table[key].(int64)
			if s.Further = int(number); !ok {
				return s, fmt.Errorf("further is %q; use a number from 1, without quotes", value)
			}
		case "surname_first", "list":
			on, ok := table[key].(bool)
			if !ok {
				return s, fmt.Errorf("%s is %q; use true or false, without quotes", key, value)
			}
			if key == "list" {
				s.List = &on
			} else {
				s.SurnameFirst = &on
			}
		default:
			return s, fmt.Errorf("unknown key %q; use role, field, further, list, date_order, "+
				"epoch, tolerance, recode, "+
				"surname_first or female", key)
		}
	}
	s = s.Expanded()
	return s, s.check()
}

// Expanded spells out a role that stands for a role and a field, such as mother_name.
func (s Setting) Expanded() Setting {
	if field, ok := shorthand[s.Role]; ok {
		s.Role, s.Field = RoleFullName, field
	}
	return s
}

func (s Setting) check() error {
	switch {
	case s.Role != "" && !slices.Contains(allRoles, s.Role):
		return fmt.Errorf("unknown role %q; use %s", s.Role, choices(allRoles))
	case s.DateOrder != "" && !slices.Contains(orders, s.DateOrder):
		return fmt.Errorf("unknown date_order %q; use %s", s.DateOrder, choices(orders))
	case s.Female != "" && !between(0, 9)(s.Female):
		return fmt.Errorf("female is %q; give the digit that stands for women", s.Female)
	case s.Further < 0 || s.Further > mostFurtherColumns:
		return fmt.Errorf("further is %d; use a number from 1 to %d", s.Further, mostFurtherColumns)
	case s.Further > 0 && !s.Role.feeds():
		return errors.New("further needs the role of a value that is compared, such as surname or contact")
	case s.Field == "":
	case slices.Contains(nameRoles, s.Role) && !slices.Contains(nameFields, s.Field):
		return fmt.Errorf("a name cannot feed the field %q; use %s", s.Field, choices(nameFields))
	case slices.Contains(birthRoles, s.Role) && s.Field != fieldBirthDate:
		return fmt.Errorf("the role %s cannot feed the field %q; use %s", s.Role, s.Field, fieldBirthDate)
	}
	return s.Reading.check()
}

func choices[S ~string](words []S) string {
	list := make([]string, len(words))
	for i, word := range words {
		list[i] = string(word)
	}
	return strings.Join(list[:len(list)-1], ", ") + " or " + list[len(list)-1]
}

// matches reports whether a key of the config stands for a header.
func matches(key, header string) bool {
	return strings.EqualFold(text.Tidy(key), text.Tidy(header))
}

func positionKey(index int) string { return fmt.Sprint("#", index+1) }

// columnFinder returns a function that gives the columns that a key of the config names, by position or by header.
func (f *file) columnFinder() func(key string) []*column {
	fold := func(name string) string { return strings.ToLower(strings.ToUpper(text.Tidy(name))) }
	byPosition, byHeader := map[string]*column{}, map[string][]*column{}
	for _, c := range f.columns {
		byPosition[positionKey(c.index)] = c
		byHeader[fold(c.Header)] = append(byHeader[fold(c.Header)], c)
	}
	return func(key string) []*column {
		if c := byPosition[key]; c != nil {
			return []*column{c}
		}
		differs := func(c *column) bool { return !matches(key, c.Header) }
		return slices.DeleteFunc(slices.Clone(byHeader[fold(key)]), differs)
	}
}

// tableFor returns which table of the config speaks of a lone file: [b] if
// that alone fits its columns, so that two owners can share one config.
func (c *Config) tableFor(f *file) int {
	if !f.fits(c.Files[0]) && f.fits(c.Files[1]) {
		return 1
	}
	return 0
}

// fits reports whether a table of a config names some of the file's columns, and no others.
func (f *file) fits(table map[string]Setting) bool {
	named := f.columnFinder()
	for key := range table {
		if len(named(key)) == 0 {
			return false
		}
	}
	return len(table) > 0
}

// keepListed leaves out the columns of the fields that the config does not list, if it lists any.
// Each of those must be in one of the files.
func (c *Config) keepListed(files ...*file) error {
	var own, paths []string
	var fed []*column
	for _, f := range files {
		f.listed, paths = c.Fields, append(paths, f.path)
		unmentioned := func(name string) bool { return !f.mentions(name) }
		own = append(own, slices.DeleteFunc(slices.Clone(c.Fields), unmentioned)...)
		fed = append(fed, f.where(func(column *column) bool { return column.Field != "" && len(c.Fields) > 0 })...)
	}
	for _, column := range fed {
		own = append(own, column.Field)
		if slices.ContainsFunc(c.Fields, func(name string) bool { return matches(name, column.Field) }) {
			column.setting.Role = column.Role // so that it stays, whatever its values
		} else {
			column.drop("not among the config's fields")
		}
	}
	for _, name := range c.Fields {
		if !slices.ContainsFunc(own, func(field string) bool { return matches(name, field) }) {
			return fmt.Errorf("%s has no field %q, which the config lists; it has %s; "+
				"give a column that field in the config, or take it off the list",
				strings.Join(paths, " with "), name,
				strings.Join(slices.Compact(slices.Sorted(slices.Values(own))), ", "))
		}
	}
	return nil
}

// apply hands the settings for file number i to its columns.
func (c *Config) apply(i int, f *file) error {
	named := f.columnFinder()
	for _, key := range slices.Sorted(maps.Keys(c.settingsOf(i))) {
		setting := c.settingsOf(i)[key]
		columns := named(key)
		var rivals []*column
		if setting.Role.single() && setting.Further == 0 {
			rivals = f.where(func(c *column) bool { return c.setting.Role == setting.Role && c.setting.Further == 0 })
		}
		err := setting.check()
		switch {
		case err != nil:
		case len(columns) == 0:
			err = fmt.Errorf("%s has no such column; it has %s", f.path, ListHeader(f.headers()))
		case len(columns) > 1:
			err = fmt.Errorf("%s has several such columns; name one by its position, as in %q",
				f.path, positionKey(columns[0].index))
		case columns[0].setting != Setting{}:
			err = errors.New("the column is named twice; keep one entry")
		case len(rivals) > 0:
			err = fmt.Errorf("%s has the role %s too; give it to one column", rivals[0].label(), setting.Role)
		}
		if err != nil {
			return c.errorAt(c.title(i), key, err)
		}
		columns[0].setting, columns[0].Reading = setting, setting.Reading
	}
	return nil
}
