package schema

import "slices"

// Training is what a saved model knows of the columns that it was trained on.
type Training struct {
	Fields  []Field
	Learned Learned
	// Sources names the files that were pooled, in the order of Learned.
	Sources []string
}

// Learned holds what seed pairs showed of the columns of each file, by header.
// A model keeps it, since later files may be too small to show it again.
type Learned []map[string]Setting

func learnedIn(files []*file) (learned Learned) {
	for i, f := range files {
		for _, c := range f.where(func(c *column) bool { return c.learned && c.Field != "" }) {
			if learned == nil {
				learned = make(Learned, max(len(files), 2))
			}
			if learned[i] == nil {
				learned[i] = map[string]Setting{}
			}
			learned[i][c.Header] = Setting{Role: c.Role, Field: c.Field, Reading: c.Reading}
		}
	}
	return learned
}

// learn gives the column a role that seed pairs showed.
func (c *column) learn(role Role, field, reason string) {
	c.assign(role, field, reason)
	c.learned = true
}

// recall gives the columns of a file what was learned of their namesakes, unless the config speaks of them.
func (t Training) recall(side int, source string, f *file) {
	if t.Sources != nil {
		side = slices.Index(t.Sources, source)
	}
	if side < 0 || side >= len(t.Learned) {
		return
	}
	for _, c := range f.columns {
		setting, found := t.Learned[side][c.Header]
		meanings := setting.Recode.Meanings()
		recoded := func(value string) bool { return meanings[codeOf(value)] != "" }
		fits := meanings == nil || slices.ContainsFunc(c.values, recoded)
		rival := func(c *column) bool { return c.setting.Role == setting.Role }
		taken := setting.Role.single() && slices.ContainsFunc(f.columns, rival)
		if found && fits && !taken && c.setting == (Setting{}) && setting.check() == nil {
			c.setting, c.Reading, c.learned = setting, setting.Reading, true
		}
	}
}

// conform makes the files feed the model's fields and no others. It changes nothing if
// they lack one, unless they are pooled.
func (t Training) conform(files []*file) {
	chosen := map[*column]Field{}
	for _, field := range t.Fields {
		for _, f := range files {
			columns := t.columnsFor(field, f)
			// A field is named after the column of either file, so the other file's may lead to this one's.
			for k := 0; k < len(files) && len(columns) == 0; k++ {
				if twins := t.columnsFor(field, files[k]); len(twins) > 0 {
					columns = f.where(func(c *column) bool { return c.loose() && c.Field == twins[0].Field })
				}
			}
			if len(columns) == 0 && !field.Incidental && !f.pooled {
				return
			}
			for _, c := range columns {
				chosen[c] = field
			}
		}
	}
	for _, f := range files {
		for _, c := range f.columns {
			field, found := chosen[c]
			switch {
			case found && (c.Field == "" || c.kind() != field.Kind):
				c.Role, c.Reason = Role(field.Kind.Spec().Role), "as in training"
			case !found && c.Field != "" && len(t.Fields) > 0:
				c.drop("the model does not compare it")
			}
			if found {
				c.Field, c.Tolerance, c.setting.Role = field.Name, field.Tolerance, c.Role
			}
		}
	}
}

// columnsFor returns the columns that feed a model's field, or failing those one that is named after it.
func (t Training) columnsFor(field Field, f *file) []*column {
	columns := f.feeding(field.Name)
	if len(columns) > 0 && columns[0].kind() == field.Kind {
		return columns
	}
	role := Role(field.Kind.Spec().Role)
	named := f.where(func(c *column) bool {
		fed := func(other Field) bool { return other.Name == c.Field && other != field }
		needed := slices.ContainsFunc(t.Fields, fed)
		open := role != "" && !c.fixed() && c.Role != RoleID && c.filled > 0 && !needed
		return open && (c.fieldFor(RoleText) == field.Name || c.unsteadyField == field.Name)
	})
	return named[:min(len(named), 1)]
}
