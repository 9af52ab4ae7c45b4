package table

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
)

// MaxParts is the most files that a folder may hold.
const MaxParts = 1_000_000

// part is one file of a table.
type part struct {
	*input.Input
	number int
	// folders is the way to it from the table's folder.
	folders string
	// constants holds the values that the names of its folders give, such as BA for uf=BA, and partition their columns.
	constants [][]byte
	partition []string
	// format is set when the part is first read, unless it is empty.
	format format.Format
	names  []string
	// headerLine is zero in a format that has none.
	headerLine int
}

// findParts lists a file, or the files in a folder as Spark and Hive write them.
func findParts(path string) (parts []*part, err error) {
	if info, statErr := os.Stat(path); path != "-" && statErr == nil && info.IsDir() {
		if err = addFolder(&parts, path, part{}); err == nil && len(parts) == 0 {
			err = fmt.Errorf("%s: this folder holds no table; name a file, or a folder of parts", path)
		}
	} else {
		var in *input.Input
		in, err = input.Open(path)
		parts = []*part{{Input: in}}
	}
	if err != nil {
		return nil, err
	}
	// Each kept copy is an open file.
	const mostKept = 256
	for _, p := range parts {
		if len(parts) <= mostKept {
			p.KeepBytes = input.MaxKeptBytes / int64(len(parts))
		}
	}
	return parts, nil
}

func addFolder(parts *[]*part, folder string, above part) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return input.ReadError(folder, err)
	}
	if kind := versionedKind(entries); kind != "" {
		return fmt.Errorf("%s: this is %s, whose files include deleted and superseded rows; export it as plain Parquet",
			folder, kind)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		column, value, partitions := strings.Cut(entry.Name(), "=")
		// Such are Spark's markers and checksums, and the lock files of open workbooks.
		if strings.ContainsAny(entry.Name()[:1], "._~") && !(partitions && entry.IsDir()) {
			continue
		}
		p := above
		switch info, err := os.Stat(path); {
		case err != nil:
			return input.ReadError(path, err)
		case entry.IsDir() && partitions:
			p.partition = append(slices.Clip(p.partition), unescapeName(column))
			p.constants = append(slices.Clip(p.constants), []byte(unescapeName(value)))
			p.folders += "/" + entry.Name()
			if err := addFolder(parts, path, p); err != nil {
				return err
			}
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s: this folder is not one table, since it holds %s; "+
				"name a file inside it, or a folder of parts", folder, entry.Name())
		case len(*parts) == MaxParts:
			return fmt.Errorf("%s: the folder has more files than the limit of %d; write it as fewer parts",
				folder, MaxParts)
		default:
			p.Input, p.number = input.InFolder(path, info), len(*parts)
			*parts = append(*parts, &p)
		}
	}
	return nil
}

// versionedKind names the kind of a table whose log says which of its files are current, or returns "".
func versionedKind(entries []os.DirEntry) string {
	has := func(prefix string) bool {
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), prefix) })
	}
	hasFolder := func(name string) bool {
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.IsDir() && e.Name() == name })
	}
	switch {
	case has("_delta_log"):
		return "a Delta table"
	case has(".hoodie"): // each partition has a .hoodie_partition_metadata too
		return "a Hudi table"
	case hasFolder("metadata") && hasFolder("data"):
		return "an Iceberg table"
	}
	return ""
}

func unescapeName(name string) string {
	if name == "__HIVE_DEFAULT_PARTITION__" {
		return ""
	}
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.TrimSpace(strings.ToValidUTF8(name, "\ufffd"))
}

// load finds a part's format and header, unless they are known. The first part to have a header sets the table's.
func (f *File) load(p *part) error {
	f.loading.Lock()
	defer f.loading.Unlock()
	if p.format != nil {
		return nil
	}
	rows, h, err := openFormat(p.Input, f.options, &f.keys)
	if errors.Is(err, format.ErrEmpty) && len(f.parts) > 1 {
		return nil
	} else if err != nil {
		return err
	}
	if p.names, err = distinct(h, p.Input); err != nil {
		return err
	}
	// Some writers keep the column of a partition in the files too.
	for i, column := range slices.Backward(p.partition) {
		if slices.Contains(p.names, column) {
			p.partition = slices.Delete(slices.Clone(p.partition), i, i+1)
			p.constants = slices.Delete(slices.Clone(p.constants), i, i+1)
		}
	}
	if f.first == nil {
		f.first = p
	}
	if !slices.EqualFunc(p.columns(), f.first.columns(), strings.EqualFold) {
		return p.Fault(h.Line, "its columns are not those of %s; "+
			"the files of a folder must each have the same header, in the same order, "+
			"so name one file or move the others away", f.first.Name)
	}
	p.format, p.headerLine = rows, h.Line
	return nil
}

func (p *part) columns() []string { return slices.Concat(p.names, p.partition) }
