package bloomlink

import (
	"context"
	"io"
	"maps"
	"slices"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/jobkind"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/table"
)

// MaxRows, which is a billion, is the most rows that one table may have.
const MaxRows = source.MaxRows

// Source is a table that is not a file. Put it in [Options.Sources], and give its name in place of a path.
type Source struct{ open source.Opener }

// FromReader returns a source that reads a table in any format that a file may have. The table is
// kept in a nameless temporary file while the job runs. A reader is used up, so the source serves once.
func FromReader(r io.Reader) Source { return Source{source.FromReader(r)} }

// FromRows returns a source of rows in memory, each with one cell of UTF-8 for each name in the header.
// It may serve any number of jobs, during which the rows must not change. Errors count the header as line 1.
func FromRows(header []string, rows [][]string) Source { return Source{source.FromRows(header, rows)} }

// Config overrides what is made of the columns, as a TOML config does. Every part is optional.
type Config struct {
	// Fields, if any are listed, are the only ones compared.
	Fields []string
	// Missing adds to the values that mean "unknown".
	Missing []string
	// Nicknames adds groups of a name and its short forms.
	Nicknames [][]string
	// Columns has the settings of each table, in the order of the call.
	// A key is a header in any letter case, or a position, as in "#3".
	Columns []map[string]ColumnConfig
	// Sources has the settings of tables by the names of their sources, in place of Columns.
	Sources map[string]map[string]ColumnConfig
	// OneRowPerPerson names the sources in which no person has two rows. [DedupeSources] never joins two of those.
	OneRowPerPerson []string
	// CIDACSWeights replaces the weights of fields under [CIDACS].
	CIDACSWeights map[string]float64
}

// ColumnConfig is what a [Config] says of one column. Zero values say nothing.
type ColumnConfig struct {
	// Role is what the column holds, such as "id", "surname", "mother_name", "birth_date" or "ignore".
	Role string
	// Field is what it is compared as. Columns of two tables correspond if they have the same.
	Field string
	// Further is 1 or more for a further value of the field, such as a former name. Parts of one value share a number.
	Further int
	// List says whether a cell may hold several values, as in "555-0141; 555-0178".
	List *bool
	// DateOrder is "dmy", "mdy" or "ymd".
	DateOrder string
	// SurnameFirst says whether full names are written as in "SILVA Maria".
	SurnameFirst *bool
	// Female is the digit that stands for women.
	Female string
	// Epoch is "excel", "excel1904", "sas" or "unix", for dates that are counts of days.
	Epoch string
	// Recode lists codes and what they stand for, as in "E=M K=F".
	Recode string
	// Tolerance is the gap within which two amounts agree.
	Tolerance float64
}

// Inspect returns what is made of each column of some files, as a TOML file that can be edited and
// given as [Options.Config]. Two files are read as [Link] reads them, and more as [DedupeSources] does.
func Inspect(ctx context.Context, paths []string, options Options) ([]byte, error) {
	t, err := options.open(ctx, paths, jobkind.PooledIf(len(paths) > 2)...)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return t.Schema.TOML(), nil
}

// open starts a job on some tables, and works out their schema. The caller must close them.
func (o *Options) open(ctx context.Context, paths []string, kinds ...jobkind.Kind) (*source.Tables, error) {
	j, spec, err := o.startOnTables(ctx, paths, kinds...)
	if err != nil {
		return nil, err
	}
	return source.Open(j, spec)
}

// openResult opens a file of links or clusters, and the tables of the job that wrote it. The caller must close both.
func (o *Options) openResult(ctx context.Context, result string, paths []string) (*table.File, *source.Tables, error) {
	file, err := linkfile.OpenTable(result, table.Options{}) // results are UTF-8, whatever the inputs were
	if err != nil {
		return nil, nil, err
	}
	several := len(paths) > 2 || len(paths) == 2 && linkfile.ClustersOf(file) != nil
	t, err := o.open(ctx, paths, jobkind.PooledIf(several)...)
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, t, nil
}

// startOnTables starts a job, and says how its tables are to be read.
func (o *Options) startOnTables(
	ctx context.Context, paths []string, kinds ...jobkind.Kind,
) (*job.Job, source.Spec, error) {
	spec := source.Spec{Paths: paths, Openers: map[string]source.Opener{}, Reading: o.reading(), Keep: o.Keep}
	spec.Names = o.SourceNames
	spec.Unseeded = o.Method == CIDACS // its fields are the published method's
	for name, s := range o.Sources {
		spec.Openers[name] = s.open
	}
	j, err := o.start(ctx, kinds...)
	if err == nil {
		spec.Config, err = o.config()
	}
	if err == nil {
		spec.Config.Training = o.Model.unwrap().Training()
		spec.Config.Pooled = slices.Contains(kinds, jobkind.Pooled)
	}
	return j, spec, err
}

func (o *Options) reading() source.Reading {
	return source.Reading{Encoding: o.Encoding, EncodingB: o.EncodingB, Sheet: o.Sheet, SheetB: o.SheetB}
}

func (o *Options) config() (*schema.Config, error) {
	switch {
	case o.Config != "":
		return schema.LoadConfig(o.Config)
	case o.InlineConfig != nil:
		return o.InlineConfig.convert(), nil
	}
	return new(schema.Config), nil
}

// convert copies the config, since a job adds to its own.
func (c *Config) convert() *schema.Config {
	converted := &schema.Config{Fields: c.Fields}
	converted.Missing, converted.Nicknames = slices.Clone(c.Missing), slices.Clone(c.Nicknames)
	converted.OneRowPerPerson = c.OneRowPerPerson
	converted.SetWeights(c.CIDACSWeights)
	converted.Files = [2]map[string]schema.Setting{{}, {}}
	for i, columns := range c.Columns {
		maps.Copy(converted.Table(i), convertColumns(columns))
	}
	for name, columns := range c.Sources {
		converted.Name(name, convertColumns(columns))
	}
	return converted
}

func convertColumns(columns map[string]ColumnConfig) map[string]schema.Setting {
	settings := map[string]schema.Setting{}
	for key, column := range columns {
		settings[key] = schema.Setting{
			Role: schema.Role(column.Role), Field: column.Field, DateOrder: date.Order(column.DateOrder),
			SurnameFirst: column.SurnameFirst, Female: column.Female, Further: column.Further, List: column.List,
			Reading: schema.Reading{
				Epoch: date.Epoch(column.Epoch), Recode: schema.Recoding(column.Recode), Tolerance: column.Tolerance,
			},
		}.Expanded()
	}
	return settings
}

// anySealed reports whether one of the paths names a sealed file.
func (o *Options) anySealed(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool {
		_, inMemory := o.Sources[path]
		return !inMemory && sealed.Is(path)
	})
}
