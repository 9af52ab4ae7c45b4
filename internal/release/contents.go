package main

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type file struct {
	name string
	mode os.FileMode
	data []byte
}

// contents returns what an archive holds, in the order of the names.
func contents(binary string, env []string) ([]file, error) {
	sources, err := linkedLicences(env)
	if err != nil {
		return nil, err
	}
	// Only tracked files, so that data left among the examples is never shipped.
	tracked, err := run(nil, "git", "-c", "core.quotePath=false", "ls-files", "CHANGELOG.md", "LICENSE", "README.md",
		"docs", "examples", "spark/link.py")
	if err != nil {
		return nil, err
	}
	for _, name := range tracked {
		sources[name] = name
	}
	sources[filepath.Base(binary)] = binary
	return readFiles(sources, binary)
}

// readFiles reads the file for each name, in the order of the names. Only the binary is executable.
func readFiles(sources map[string]string, binary string) (files []file, err error) {
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		f := file{name: name, mode: 0o644}
		if sources[name] == binary {
			f.mode = 0o755
		}
		if f.data, err = os.ReadFile(sources[name]); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// linkedLicences maps names in the archive to the licences of Go and of the packages that are linked in.
func linkedLicences(env []string) (map[string]string, error) {
	goroot, err := run(env, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	sources := map[string]string{}
	if err := addLicences(sources, "go", goroot[0], goroot[0]); err != nil {
		return nil, err
	}
	const format = "{{if and .Module (not .Module.Main)}}{{.Module.Path}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	packages, err := run(env, "go", "list", "-deps", "-f", format, program)
	if err != nil {
		return nil, err
	}
	for _, line := range packages {
		fields := strings.Split(line, "\t")
		if err := addLicences(sources, fields[0], fields[1], fields[2]); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)([-_]\w+)?(\.(txt|md))?$`)

// addLicences looks in a package's folder and each above it in the module,
// since code that a module has borrowed keeps its own licence beside it.
func addLicences(sources map[string]string, module, root, dir string) error {
	found := false
	for ; len(dir) >= len(root); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if !entry.IsDir() && licenceName.MatchString(entry.Name()) {
				name := path.Join("licenses", module, filepath.ToSlash(dir[len(root):]), entry.Name())
				sources[name] = filepath.Join(dir, entry.Name())
				found = true
			}
		}
	}
	if !found {
		return fmt.Errorf("%s has no licence file in %s; it cannot be shipped without one", module, root)
	}
	return nil
}
