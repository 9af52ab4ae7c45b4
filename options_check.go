package bloomlink

import (
	"maps"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/fault"
)

// option is one of the [Options], or one of its values, that some job cannot honour.
type option struct {
	name  string
	isSet func(*Options) bool
}

var (
	anyMethod    = option{"Options.Method", func(o *Options) bool { return o.Method != "" }}
	methodCIDACS = option{"Options.Method cidacs", func(o *Options) bool { return o.Method == CIDACS }}
	configFile   = option{"Options.Config", func(o *Options) bool { return o.Config != "" }}
	inlineConfig = option{"Options.InlineConfig", func(o *Options) bool { return o.InlineConfig != nil }}
	encoding     = option{"Options.Encoding", func(o *Options) bool { return o.Encoding+o.EncodingB != "" }}
	sheet        = option{"Options.Sheet", func(o *Options) bool { return o.Sheet+o.SheetB != "" }}
	savedModel   = option{"Options.Model", func(o *Options) bool { return o.Model != nil }}
	threshold    = option{"Options.Threshold", func(o *Options) bool { return o.Threshold != 0 }}
	precision    = option{"Options.Precision", func(o *Options) bool { return o.Precision != 0 }}
	labels       = option{"Options.Labels", func(o *Options) bool { return o.Labels != "" }}
	candidates   = option{"Options.Candidates", func(o *Options) bool { return o.Candidates }}
	draws        = option{"Options.Draws", func(o *Options) bool { return o.Draws != 0 }}
	keep         = option{"Options.Keep", func(o *Options) bool { return len(o.Keep) > 0 }}
	reportPage   = option{"Options.Report", func(o *Options) bool { return o.Report != nil }}
	biasBy       = option{"Options.BiasBy", func(o *Options) bool { return len(o.BiasBy) > 0 }}
	unlinked     = option{"Options.Unlinked", func(o *Options) bool { return o.Unlinked != nil }}
	cardinality  = option{"Options.Cardinality", func(o *Options) bool { return o.Cardinality != "" }}
	// repeats is a cardinality that lets a person have several rows.
	repeats = option{"Options.Cardinality", func(o *Options) bool {
		return o.Cardinality != "" && o.Cardinality != OneToOne
	}}
)

// jobKind is a trait of a job that rules out some options. A job may have several.
type jobKind int

const (
	byModel jobKind = iota
	byCIDACS
	trainingOnOne
	ofSealed
	ofSlots
	ofManyOwners
	ofResolved
	ofCLKs
	byClkhashSchema
	inShards
	oneShard
	merging
	toRegister
	pooled
	readingRegister
	ofRegister
	ofStoredRows
)

// pooledIf returns the kinds of a job whose tables may be pooled.
func pooledIf(several bool, kinds ...jobKind) []jobKind {
	if several {
		return append(kinds, pooled)
	}
	return kinds
}

// unfit says which options each kind of job refuses, and why. A job ignores any other that it has no use for.
var unfit = [...]struct {
	what    string
	options []option
}{
	byModel: {"this job, since that method only links two tables; leave it out",
		[]option{methodCIDACS}},
	byCIDACS: {"the cidacs method, which links one to one by a fixed score; leave it out",
		[]option{savedModel, precision, labels, repeats, draws}},
	trainingOnOne: {"training on one file, since it speaks of two; leave it out",
		[]option{cardinality}},
	ofSealed: {"sealed files, which show no columns and have one record for each person; leave it out",
		[]option{methodCIDACS, configFile, inlineConfig, encoding, sheet, labels, keep, biasBy, repeats}},
	ofSlots: {"the linker of sealed files, which cannot see records; give it to each owner's lookup",
		[]option{unlinked, draws}},
	ofManyOwners: {"three or more sealed files, whose owners each get a person for every row; leave it out",
		[]option{candidates, unlinked, draws, reportPage}},
	ofResolved: {"a table of links, which are decided already; give it with the linker's file of pairs",
		[]option{unlinked, draws}},
	ofCLKs: {"CLK files, which are linked one to one, in memory, by their similarity alone; leave it out",
		[]option{anyMethod, configFile, inlineConfig, encoding, sheet, savedModel, precision, labels, candidates,
			keep, biasBy, unlinked, cardinality, draws}},
	byClkhashSchema: {"a clkhash schema, which says itself what the columns hold; leave it out",
		[]option{configFile, inlineConfig}},
	inShards: {"shards, since it would need the files whole; leave it out, or link without shards",
		[]option{methodCIDACS, labels, reportPage, biasBy, unlinked}},
	oneShard: {"a shard, which makes no links; give it to merge",
		[]option{threshold, precision, cardinality, candidates, draws}},
	toRegister: {"a link to a register, which answers with people; leave it out",
		[]option{methodCIDACS, savedModel, precision, labels, candidates, draws, keep, reportPage, biasBy, unlinked,
			cardinality}},
	merging: {"merge, which reads the parts alone; give it to the shards",
		[]option{savedModel, configFile, inlineConfig, encoding, sheet, keep}},
	ofRegister: {"a register, which trains its own model and holds its own decisions; leave it out",
		[]option{methodCIDACS, savedModel, threshold, precision, labels, cardinality, keep, reportPage}},
	ofStoredRows: {"a register's own rows, which are read as they were added; leave it out",
		[]option{configFile, inlineConfig, encoding, sheet}},
	readingRegister: {"a register as it stands, which has its own model, config and decisions; leave it out",
		[]option{methodCIDACS, configFile, inlineConfig, savedModel, threshold, precision, labels, cardinality}},
	pooled: {"several sources that are grouped into people; leave it out",
		[]option{methodCIDACS, cardinality}},
}

// checkFit refuses the first option that is unfit for a job of these kinds.
func (o *Options) checkFit(kinds ...jobKind) error {
	if o.Method == CIDACS {
		kinds = append(slices.Clip(kinds), byCIDACS)
	}
	for _, k := range kinds {
		for _, option := range unfit[k].options {
			if option.isSet(o) {
				return fault.Option("%s does not apply to %s", option.name, unfit[k].what)
			}
		}
	}
	return nil
}

// checkValues refuses the values that mean nothing.
func (o *Options) checkValues(kinds []jobKind) error {
	measure := o.Method.measure()
	if slices.Contains(kinds, ofCLKs) {
		measure = "Dice similarity"
	}
	switch {
	case !(o.Threshold >= 0 && o.Threshold <= 1):
		return fault.Option("the threshold is a %s, so it must lie between 0 and 1, not at %v", measure, o.Threshold)
	case !(o.Precision >= 0 && o.Precision < 1):
		return fault.Option("the precision must lie between 0 and 1, such as 0.999, not at %v", o.Precision)
	case o.Threshold > 0 && o.Precision > 0:
		return fault.Option("the precision picks the threshold, so give only one of them")
	case o.Memory < 0 || o.Memory > 0 && o.Memory < 1<<20:
		return fault.Option("%d bytes of memory are too few; give at least 1MiB, such as 4GiB", o.Memory)
	case len(o.BiasBy) > 0 && o.Report == nil:
		return fault.Option("the check for bias is part of the report; ask for one with Options.Report")
	case o.Draws < 0 || o.Draws > MaxDraws:
		return fault.Option("the number of draws must lie between 1 and %d, such as 20, not at %d", MaxDraws, o.Draws)
	case o.Seed != 0 && o.Draws == 0:
		return fault.Option("Options.Seed only seeds the draws; ask for some with Options.Draws")
	case o.Threads < 0:
		return fault.Option("the number of threads cannot be negative")
	case o.Config != "" && o.InlineConfig != nil:
		return fault.Option("a job has one config; give either Options.Config or Options.InlineConfig")
	case o.Cardinality != "" && repeatsOf[o.Cardinality] == nil:
		return fault.Option("the cardinality must be 1:1, 1:n, n:1 or n:n, not %q", o.Cardinality)
	case o.Method != "" && o.Method != Probabilistic && o.Method != CIDACS:
		return fault.Option("the method must be %s or %s, not %q", Probabilistic, CIDACS, o.Method)
	case o.Model != nil && o.Model.model == nil:
		return errEmptyModel
	}
	for _, name := range slices.Sorted(maps.Keys(o.Sources)) {
		if o.Sources[name].open == nil {
			return fault.Option("the source %q is empty; make it with FromReader or FromRows", name)
		}
	}
	return nil
}
