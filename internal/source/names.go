package source

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/sys/fault"
)

// NameOf returns the name of the source at a path: that of its file, less the extension and any mark of packing.
func NameOf(path string) string {
	if path == "-" {
		return "stdin"
	}
	name := filepath.Base(path)
	if ending := strings.ToLower(filepath.Ext(name)); slices.Contains([]string{".gz", ".zst", ".zip"}, ending) {
		name = name[:len(name)-len(ending)]
	}
	if stem := strings.TrimSuffix(name, filepath.Ext(name)); stem != "" {
		return stem
	}
	return name
}

// Separator stands between the name of a source and an id, where those must be one word.
const Separator = ":"

// names returns the name of each source. Those of pooled sources must tell them apart.
func (s *Spec) names() ([]string, error) {
	const remedy = "give each file a name with Options.SourceNames, in the order of the files"
	names := s.Names
	if len(names) == 0 {
		for _, path := range s.Paths {
			names = append(names, NameOf(path))
		}
	}
	if len(names) != len(s.Paths) {
		return nil, fault.Option("there are %d files and %d names of sources; %s", len(s.Paths), len(names), remedy)
	}
	for i := 0; i < len(names) && s.Config.Pooled; i++ {
		switch first := slices.Index(names, names[i]); {
		case first < i && s.Paths[first] == s.Paths[i]:
			return nil, fault.Option("%s is given twice; give it once", s.Paths[i])
		case first < i:
			return nil, fault.Option("%s and %s would both be the source %q; %s",
				s.Paths[first], s.Paths[i], names[i], remedy)
		case names[i] == "" || strings.Contains(names[i], Separator):
			return nil, fault.Option("%s cannot be the source %q, since a name is not empty and has no colon; %s",
				s.Paths[i], names[i], remedy)
		}
	}
	return names, nil
}
