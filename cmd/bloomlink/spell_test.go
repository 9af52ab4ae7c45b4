package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// eachLibraryString calls do with the value of every string literal in the library.
func eachLibraryString(t *testing.T, do func(path, value string)) {
	const module = "../../"
	paths, _ := filepath.Glob(module + "*.go")
	err := filepath.WalkDir(module+"internal", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				value, _ := strconv.Unquote(literal.Value)
				do(strings.TrimPrefix(filepath.ToSlash(path), module), value)
			}
		}
	}
}

func hasFlag(command *cobra.Command, name string) bool {
	return command.Flag(name) != nil ||
		slices.ContainsFunc(command.Commands(), func(sub *cobra.Command) bool { return hasFlag(sub, name) })
}

var flagName = regexp.MustCompile(`(?:^| )--([a-z][a-z-]*)`)

func TestLibraryErrorsNameNoFlags(t *testing.T) {
	// These write the text of a result, which is the same from Go and from the command.
	resultWriters := []string{
		"internal/schema/toml.go", "internal/evaluate/", "internal/report/bias.go", "internal/private/audit/",
	}
	root := rootCommand()
	eachLibraryString(t, func(path, value string) {
		if slices.ContainsFunc(resultWriters, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			return
		}
		for _, match := range flagName.FindAllStringSubmatch(value, -1) {
			if hasFlag(root, match[1]) {
				t.Errorf("%s names the flag --%s; name the option, and spell it in inFlags", path, match[1])
			}
		}
	})
}

func TestEveryOptionInAMessageHasItsFlag(t *testing.T) {
	goName := regexp.MustCompile("(\\w*Options|Reference|bloomlink)\\.[A-Z]\\w*|`[a-z]\\w+`")
	root, spelled := rootCommand(), 0
	eachLibraryString(t, func(path, value string) {
		for _, name := range goName.FindAllString(value, -1) {
			if name == "Options.InlineConfig" { // the command never sets it
				continue
			}
			spelled++
			words := inFlags.Replace(name)
			if command, rest, _ := root.Find(strings.Fields(words)); command != root && len(rest) == 0 {
				continue // a call that is a whole command, and needs no flag
			}
			match := flagName.FindStringSubmatch(words)
			if !strings.Contains(" "+words, " -o") && (match == nil || !hasFlag(root, match[1])) {
				t.Errorf("%s names %s, which the command spells as %q", path, name, words)
			}
		}
	})
	if spelled == 0 {
		t.Error("no message names an option")
	}
}
