package bloomlink

import (
	"cmp"
	"context"
	"io"
	"iter"
	"time"

	"github.com/bloomlink/bloomlink/internal/jobkind"
	"github.com/bloomlink/bloomlink/internal/register"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// Batch is a table to add to a register.
type Batch struct {
	// Path is a file, or one of [Options.Sources].
	Path string
	// Source names the source that the rows belong to. Empty means the file's name, less the extension.
	Source string
}

// RegisterUpdate says what was done to a register, and what it holds now.
type RegisterUpdate struct {
	// Added, Replaced and Unchanged add up to the rows of the batches.
	Added, Replaced, Unchanged, Removed int
	// Decided counts the new decisions, and Waiting those of the file that name a row that has yet to come.
	Decided, Waiting          int
	NewPeople, Merges, Splits int
	Sources, Rows, People     int
	// Saved is false if the register is as it was.
	Saved bool
	// Model says what the weights rest on, if they were trained anew.
	Model    string
	Warnings []string
	// NotFound lists the ids to remove that the source did not have.
	NotFound []string
	// IDColumns has the header of each batch's column of ids.
	IDColumns []string
	update    *register.Update
}

// RegisterRow is a row of a register, and its person.
type RegisterRow struct {
	Source, ID, Person string
	// Probability is how likely the row was to be rightly placed, when it was last judged.
	Probability float64
}

// Change is a line of a register's log.
type Change struct {
	Time time.Time
	// Kind is "merge" if Person was retired in favour of Into, "split" if some
	// of Person's rows went to Into, or "remove" if Person has no rows left.
	Kind, Person, Into, Reason string
}

func newUpdate(u *register.Update, err error) (*RegisterUpdate, error) {
	if err != nil {
		return nil, err
	}
	return &RegisterUpdate{
		u.Added, u.Replaced, u.Unchanged, u.Removed, u.Decided, u.Waiting, u.NewPeople, u.Merges, u.Splits,
		u.Sources, u.Rows, u.People, u.Saved, u.Model, u.Warnings, u.NotFound, u.IDColumns, u,
	}, nil
}

// Members yields the rows of the batches that were given, with their people.
func (u *RegisterUpdate) Members() iter.Seq[RegisterRow] {
	return func(yield func(RegisterRow) bool) {
		u.update.Listed.All(func(row register.Row, _ error) bool { return yield(RegisterRow(row)) }) // none can fail
	}
}

// WriteMembers writes those rows as [Register.WriteTable] does.
func (u *RegisterUpdate) WriteMembers(w io.Writer, format Format) error {
	return u.update.Listed.WriteTable(w, format)
}

// Changes returns the lines that the log gained, or would have in a dry run.
func (u *RegisterUpdate) Changes() []Change { return convert(u.update.Changes, newChange) }

// WriteChanges writes those lines as [Register.WriteLog] does.
func (u *RegisterUpdate) WriteChanges(w io.Writer, format Format) error {
	return register.WriteLog(w, format, u.update.Changes)
}

func newChange(c register.Change) Change { return Change(c) }

// AddToRegister adds rows to the register in a folder, which it makes if need be. Each row joins a person,
// starts one, or shows that two are one. A row whose id its source has already replaces the old one if
// its values differ. Like every change to a register, it is made whole or not at all.
func AddToRegister(ctx context.Context, dir string, batches []Batch, options Options) (*RegisterUpdate, error) {
	paths := convert(batches, func(b Batch) string { return b.Path })
	j, spec, err := options.startOnTables(ctx, paths, jobkind.OfRegister)
	if err != nil {
		return nil, err
	}
	spec.Names = convert(batches, func(b Batch) string { return cmp.Or(b.Source, source.NameOf(b.Path)) })
	return newUpdate(register.Add(j, spec, dir))
}

// DecideOptions adjusts [DecideInRegister].
type DecideOptions struct {
	Options
	// Replace lets the decisions overrule earlier ones on the same pairs. Unsure then withdraws one.
	Replace bool
}

// DecideInRegister binds people by a file of labels, through every later batch and rebuild.
// Decisions that contradict each other are refused.
func DecideInRegister(ctx context.Context, dir, labels string, options DecideOptions) (*RegisterUpdate, error) {
	j, err := options.start(ctx, jobkind.OfRegister)
	if err != nil {
		return nil, err
	}
	return newUpdate(register.Decide(j, labels, options.Replace, dir))
}

// RemoveFromRegister erases some rows of a source from every file, and regroups the people that they leave.
func RemoveFromRegister(
	ctx context.Context, dir, source string, ids []string, options Options,
) (*RegisterUpdate, error) {
	j, err := options.start(ctx, jobkind.OfRegister)
	if err != nil {
		return nil, err
	}
	return newUpdate(register.Remove(j, source, ids, dir))
}

// RebuildOptions adjusts [RebuildRegister].
type RebuildOptions struct {
	Options
	// DryRun leaves the register as it is.
	DryRun bool
}

// RebuildRegister trains anew and regroups every row, under the decisions that stand. It keeps every id that it can.
func RebuildRegister(ctx context.Context, dir string, options RebuildOptions) (*RegisterUpdate, error) {
	j, spec, err := options.startOnTables(ctx, nil, jobkind.OfRegister)
	if err != nil {
		return nil, err
	}
	return newUpdate(register.Rebuild(j, spec.Config, options.DryRun, dir))
}

// Register is a register that is open for reading. It is safe for concurrent
// use until it is closed, and stays as it was when opened, whatever is changed later.
type Register struct{ register *register.Register }

// OpenRegister opens a register that [AddToRegister] made. It maps the files and reads little of them.
func OpenRegister(dir string) (*Register, error) {
	opened, err := register.Open(dir)
	if err != nil {
		return nil, err
	}
	return &Register{opened}, nil
}

// readRegister starts a job that only reads a register. The caller must close that.
func (o *Options) readRegister(ctx context.Context, dir string) (*job.Job, *register.Register, error) {
	j, err := o.start(ctx, jobkind.ReadingRegister)
	if err != nil {
		return nil, nil, err
	}
	r, err := register.Open(dir)
	return j, r, err
}

// Close releases the files.
func (r *Register) Close() error {
	r.register.Close()
	return nil
}

// RegisterSource describes a source of a register.
type RegisterSource struct {
	Name, IDColumn string
	Columns        []string
	Rows           int
}

// Sources returns the sources, oldest first.
func (r *Register) Sources() []RegisterSource {
	return convert(r.register.Sources(), func(s register.Source) RegisterSource { return RegisterSource(s) })
}

// Source returns the source with a name, or an [ErrOption] that lists them.
func (r *Register) Source(name string) (RegisterSource, error) {
	number, err := r.register.Source(name)
	if err != nil {
		return RegisterSource{}, err
	}
	return r.Sources()[number], nil
}

// People counts the people.
func (r *Register) People() int { return r.register.People }

// PersonOf returns the person of a row, or "" if the source has no such id.
func (r *Register) PersonOf(source, id string) (string, error) {
	row, err := r.register.FindID(source, id)
	return row.Person.String(), err
}

// Resolve returns the id that a person's id stands for now: itself, the one
// that it was merged into, or "" if all the person's rows were removed.
func (r *Register) Resolve(person string) (string, error) {
	now, err := r.register.Resolve(person)
	return now.String(), err
}

// ExportOptions says which rows of a register to list, and how. The zero value lists all, with their ids.
type ExportOptions struct {
	// Project gives people pseudonyms that are stable within that project, and unrelated to any other's.
	Project string
	// Person lists only the rows of the person whom this id stands for.
	Person string
}

// Members yields the rows, source by source, in the order that they came. An error ends them.
func (r *Register) Members(ctx context.Context, options ExportOptions) iter.Seq2[RegisterRow, error] {
	members := r.register.Export(ctx, options.Project, options.Person)
	return func(yield func(RegisterRow, error) bool) {
		members.All(func(row register.Row, err error) bool { return yield(RegisterRow(row), err) })
	}
}

// WriteTable writes the rows under the header source,id,person,probability.
func (r *Register) WriteTable(ctx context.Context, w io.Writer, format Format, options ExportOptions) error {
	return r.register.Export(ctx, options.Project, options.Person).WriteTable(w, format)
}

// Log returns every change of id, oldest first. If a project is named, people go by its pseudonyms.
func (r *Register) Log(project string) ([]Change, error) {
	log, err := r.register.Log(project)
	return convert(log, newChange), err
}

// WriteLog writes the log under the header time,change,person,into,reason.
func (r *Register) WriteLog(w io.Writer, format Format, project string) error {
	log, err := r.register.Log(project)
	if err != nil {
		return err
	}
	return register.WriteLog(w, format, log)
}
