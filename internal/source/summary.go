package source

// Summary accounts for the columns and the rows of one source. A shard stores it.
type Summary struct {
	Path    string   `json:"Path"`
	Name    string   `json:"Name,omitzero"`
	Columns []Column `json:"Columns"`
	// OneRowPerPerson is true if the config says that no person has two rows in the source.
	OneRowPerPerson bool `json:"OneRowPerPerson,omitzero"`
	// Kept lists the headers of the columns that are carried into the result.
	Kept      []string `json:"Kept"`
	Rows      int      `json:"Rows"`
	Linked    int      `json:"Linked"`
	Unlinked  int      `json:"Unlinked"`
	Ambiguous int      `json:"Ambiguous"`
	Unusable  int      `json:"Unusable"`
	// Repeats is true if a person may have several rows in the source.
	Repeats bool `json:"Repeats"`
}

// Column says what was made of a column.
type Column struct {
	Header string `json:"Header"`
	Role   string `json:"Role"`
	Field  string `json:"Field"`
	Reason string `json:"Reason"`
	Unread int    `json:"Unread,omitzero"`
}

// Summaries describes the tables, with no row yet accounted for.
func (t *Tables) Summaries() []Summary {
	summaries := make([]Summary, len(t.Readers))
	for i, reader := range t.Readers {
		s := Summary{Path: reader.File.Path, Kept: t.kept[i], Rows: reader.Rows}
		s.Name, s.OneRowPerPerson = t.Names[i], t.Schema.Files[i].OneRowPerPerson
		for k, c := range t.Schema.Files[i].Columns {
			s.Columns = append(s.Columns, Column{c.Header, string(c.Role), c.Field, c.Reason, reader.Unread(k)})
		}
		summaries[i] = s
	}
	return summaries
}
