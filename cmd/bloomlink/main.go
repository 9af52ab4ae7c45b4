// Bloomlink finds the same people in two files, or twice in one.
//
//	bloomlink link a.csv b.csv -o links.csv
//
// Results go to -o or to standard output; progress, the summary and errors go
// to standard error. It exits with 0 on success, 1 on failure and 2 on wrong usage.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func main() {
	signal.Ignore(syscall.SIGPIPE)
	command, err := rootCommand().ExecuteC()
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return
	}
	text := inFlags.Replace(strings.TrimSpace(err.Error()))
	switch {
	case !errors.As(err, new(failure)) || errors.Is(err, bloomlink.ErrOption):
		sayError("usage", text, "see '"+command.CommandPath()+" --help'\n")
		os.Exit(2)
	case errors.Is(err, errInterrupted):
		sayError("interrupted", text, "")
	default:
		sayError("failure", text, "")
	}
	os.Exit(1)
}

// failure marks an error in the work itself. Any other error is wrong usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "bloomlink",
		Long: `  bloomlink link a.csv b.csv -o links.csv

Finds the same people in two files that share no id, or twice in one file.
It needs no rules and no labels.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("bloomlink {{.Version}}\n")
	root.Flags().Bool("version", false, "print the version")
	root.PersistentFlags().Var(&messages, "messages",
		"write errors, warnings and progress in this `FORMAT`: text, or json for programs")
	cobra.EnableCommandSorting = false
	addGroup(root, "Link:", linkCommand(), dedupeCommand(), inspectCommand())
	addGroup(root, "Check the links:", explainCommand(), reviewCommand(), evaluateCommand())
	addGroup(root, "Reuse a model, or split a job:", trainCommand(), mergeCommand())
	addGroup(root, "Keep a register or a set:", registerCommand(), indexCommand(), searchCommand(), filterCommand())
	addGroup(root, "Link without exchanging names:", keygenCommand(), encodeCommand(), auditCommand(), lookupCommand())
	root.AddCommand(completionCommand())
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Long = "  bloomlink help link\n\nPrints what a command does, and its flags."
	completeFlags(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// files accepts from least to most input files, and says what is wanted otherwise.
func files(least, most int, wanted string) cobra.PositionalArgs {
	return func(command *cobra.Command, paths []string) error {
		switch {
		case len(paths) < least || len(paths) > most:
			return fmt.Errorf("%s takes %s, but was given %d", command.Name(), wanted, len(paths))
		case slices.Contains(paths, "-") && slices.Contains(paths[slices.Index(paths, "-")+1:], "-"):
			return errors.New("standard input can be only one of the files")
		}
		return nil
	}
}
