package output

import (
	"fmt"
	"os"
	"path/filepath"
)

// Check reports an output that cannot be written, or that would overwrite an input, another output,
// a key or a lookup file. Among outputs, "" and "-" mean standard output, so list only those that
// will be written. Among inputs, "-" means standard input.
func Check(outputs, inputs []string) error {
	var earlier []target
	for _, path := range outputs {
		t, err := locate(path)
		if err != nil {
			return err
		}
		for _, input := range inputs {
			if t.holds(input) {
				return fmt.Errorf("cannot write %s: it is also the input %s; choose another file for the output",
					t.name, input)
			}
			if t.liesIn(input) {
				return fmt.Errorf("cannot write %s: it lies in the input folder %s; choose a file outside it",
					t.name, input)
			}
		}
		for _, other := range earlier {
			if t.collides(other) {
				return fmt.Errorf("cannot write %s: another output goes to the same place (%s); give each its own file",
					t.name, other.name)
			}
		}
		if t.isReplaced() {
			// Only trying tells whether the folder takes a new file.
			trial, err := Create(path, 0o600)
			if err != nil {
				return err
			}
			trial.Abort()
		}
		earlier = append(earlier, t)
	}
	return nil
}

// holds reports whether the target is an input. A missing input is left for its reader to report.
func (t target) holds(input string) bool {
	info, err := os.Stat(input)
	if input == "-" {
		info, err = os.Stdin.Stat()
	}
	return err == nil && info.Mode().IsRegular() && os.SameFile(info, t.info)
}

func (t target) liesIn(input string) bool {
	info, err := os.Stat(input)
	folder, folderErr := os.Stat(filepath.Dir(t.path))
	return t.isReplaced() && err == nil && folderErr == nil && os.SameFile(info, folder)
}
