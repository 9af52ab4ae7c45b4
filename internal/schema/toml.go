package schema

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"
)

var isBareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`).MatchString

// TOML returns the schema as a config that reproduces it, with the reasons as
// comments.
func (s *Schema) TOML() []byte {
	var out bytes.Buffer
	out.WriteString("# Edit this file and pass it to --config. Any line may be left out.\n")
	for _, field := range s.Fields {
		fmt.Fprintf(&out, "# Compared: %s (%s)\n", quote(field.Name), field.Kind)
	}
	if len(s.Missing) > 0 {
		fmt.Fprintf(&out, "\nmissing = %s\n", array(s.Missing, quote))
	}
	if len(s.Nicknames) > 0 {
		quoteGroup := func(group []string) string { return array(group, quote) }
		fmt.Fprintf(&out, "\nnicknames = %s\n", array(s.Nicknames, quoteGroup))
	}
	if s.Files[0].Source != "" {
		var single []string
		for _, layout := range s.Files {
			if layout.OneRowPerPerson {
				single = append(single, layout.Source)
			}
		}
		out.WriteString("\n# List the sources in which no person has two rows.\n")
		fmt.Fprintf(&out, "%s = %s\n", oneRowKey, array(single, quote))
	}
	for i, layout := range s.Files {
		fmt.Fprintf(&out, "\n[%s]\n", layout.title(i))
		aligned := tabwriter.NewWriter(&out, 0, 0, 1, ' ', 0)
		for j, c := range layout.Columns {
			fmt.Fprintf(aligned, "%s\t= { %s }\t# %s\n", layout.key(j), c.settings(), c.Reason)
		}
		aligned.Flush()
	}
	return out.Bytes()
}

// title returns the name of the table for the layout of file i.
func (l Layout) title(i int) string {
	switch {
	case l.Source == "":
		return tables[i]
	case slices.Contains(reservedKeys, strings.ToLower(l.Source)):
		return quote(sourceMark + l.Source)
	case isBareKey(l.Source):
		return l.Source
	}
	return quote(l.Source)
}

// key returns the header of column i, or its position if the header will not do.
func (l Layout) key(i int) string {
	name := l.Columns[i].Header
	usable := name != "" && name[0] != '#' && name == strings.ToValidUTF8(name, "")
	for j, other := range l.Columns {
		usable = usable && (j == i || !matches(name, other.Header))
	}
	if !usable {
		return quote(positionKey(i))
	}
	if isBareKey(name) {
		return name
	}
	return quote(name)
}

func (c Column) settings() string {
	settings := "role = " + quote(string(c.Role))
	for _, setting := range [][2]string{{"field", c.Field}, {"date_order", string(c.DateOrder)}, {"female", c.Female}} {
		if setting[1] != "" {
			settings += ", " + setting[0] + " = " + quote(setting[1])
		}
	}
	if c.Further > 0 {
		settings += fmt.Sprint(", further = ", c.Further)
	}
	if c.List || c.Further > 0 {
		settings += fmt.Sprint(", list = ", c.List)
	}
	if c.Role == RoleFullName {
		settings += fmt.Sprint(", surname_first = ", c.SurnameFirst)
	}
	return settings + c.Reading.settings()
}

// quote writes a TOML string, whose escapes differ from Go's.
func quote(s string) string {
	var out strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

func array[T any](items []T, format func(T) string) string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = format(item)
	}
	return "[" + strings.Join(list, ", ") + "]"
}
