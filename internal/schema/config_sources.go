package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/sys/fault"
)

const oneRowKey = "one_row_per_person"

// reservedKeys are the keys of a config that cannot name a source's table.
var reservedKeys = []string{"fields", "missing", "nicknames", "cidacs", oneRowKey}

// sourceMark may start the name of a source's table, and must if the name is a reserved key.
const sourceMark = "source:"

// Table returns the settings of a job's file, which the caller may add to.
func (c *Config) Table(file int) map[string]Setting {
	for len(c.Files)+len(c.more) <= file {
		c.more = append(c.more, map[string]Setting{})
	}
	if file >= len(c.Files) {
		return c.more[file-len(c.Files)]
	}
	if c.Files[file] == nil {
		c.Files[file] = map[string]Setting{}
	}
	return c.Files[file]
}

// settingsOf is Table, but leaves the config as it is.
func (c *Config) settingsOf(file int) map[string]Setting {
	if all := append(c.Files[:], c.more...); file < len(all) {
		return all[file]
	}
	return nil
}

// Bind gives the tables that are named after sources to the job's files, which have these names and paths.
// Unless the config is Standing, it may name no other source.
func (c *Config) Bind(names, paths []string) error {
	if given := len(c.Files) + len(c.more); len(c.more) > 0 && given > len(names) {
		return fault.Option("the config has columns for %d tables, and the job has %d", given, len(names))
	}
	c.names = names
	for i, letter := range tables {
		// Among three files or more, [a] is for a file of that name, wherever it stands.
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, letter) })
		if len(names) > len(tables) && at >= 0 && len(c.Files[i]) > 0 {
			c.Name(names[at], c.Files[i])
			c.Files[i] = nil
		}
	}
	c.titles = map[int]string{}
	for _, title := range slices.Sorted(maps.Keys(c.named)) {
		found := false
		for i, name := range names {
			if strings.TrimPrefix(title, sourceMark) != name {
				continue
			}
			if len(c.settingsOf(i)) > 0 {
				return fmt.Errorf("%s: [%s] and [%s] are both for %s; keep one of them",
					c.place(title), title, c.title(i), paths[i])
			}
			maps.Copy(c.Table(i), c.named[title])
			c.titles[i], found = title, true
		}
		if !found && !c.Standing {
			return fmt.Errorf("%s: unknown key %q; name a table [a], [b] or after one of the job's sources: %s",
				c.place(title), title, strings.Join(names, ", "))
		}
	}
	for _, name := range c.OneRowPerPerson {
		if !slices.Contains(names, name) && !c.Standing {
			return fmt.Errorf("%s: %s lists %q, which is none of the job's sources: %s",
				c.place(oneRowKey), oneRowKey, name, strings.Join(names, ", "))
		}
	}
	return nil
}

// Name sets the table of the source with a name.
func (c *Config) Name(source string, table map[string]Setting) {
	if c.named == nil {
		c.named = map[string]map[string]Setting{}
	}
	c.named[source] = table
}

// title returns the name of the table that speaks of a file.
func (c *Config) title(file int) string {
	if title, named := c.titles[file]; named {
		return title
	}
	if file < len(tables) {
		return tables[file]
	}
	return fmt.Sprint("file ", file+1)
}

// name returns the name of a file's source, or "" if the config was not bound.
func (c *Config) name(file int) string {
	if file < len(c.names) {
		return c.names[file]
	}
	return ""
}

// Only returns the config of a job on one of the files that this one was bound to.
func (c *Config) Only(file int) *Config {
	only := *c
	only.Fields, only.Files, only.more, only.named = nil, [2]map[string]Setting{}, nil, nil
	if title, named := c.titles[file]; named {
		only.Name(title, c.named[title])
	} else {
		only.Files[0] = maps.Clone(c.settingsOf(file))
	}
	return &only
}

// CheckColumns refuses settings that do not fit the header of a file.
func (c *Config) CheckColumns(file int, sample Sample) error {
	return c.apply(file, newFile(sample, nil))
}
