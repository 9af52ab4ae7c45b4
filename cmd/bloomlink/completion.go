package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bloomlink/bloomlink"
)

func completionCommand() *cobra.Command {
	const wanted = "bash, zsh, fish or powershell"
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Set up Tab completion in bash, zsh, fish or PowerShell",
		Long: `  source <(bloomlink completion bash)
  source <(bloomlink completion zsh)
  bloomlink completion fish | source
  bloomlink completion powershell | Out-String | Invoke-Expression

Prints a script that completes commands, flags, their values and files. Put
your shell's line in its start-up file. bash needs the package bash-completion,
and zsh needs compinit to have run.`,
		Args:      files(1, 1, "one of "+wanted),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(command *cobra.Command, args []string) (err error) {
			switch root := command.Root(); args[0] {
			case "bash":
				err = root.GenBashCompletionV2(os.Stdout, true)
			case "zsh":
				err = root.GenZshCompletion(os.Stdout)
			case "fish":
				err = root.GenFishCompletion(os.Stdout, true)
			case "powershell":
				err = root.GenPowerShellCompletionWithDesc(os.Stdout)
			default:
				return fmt.Errorf("unknown shell %q; give %s", args[0], wanted)
			}
			if err != nil {
				return failure{err}
			}
			return nil
		},
	}
}

// flagValues is what the shell offers for a flag. Only the encodings are not a full list.
var flagValues = map[string][]string{
	"method": {string(bloomlink.Probabilistic), string(bloomlink.CIDACS)},
	"cardinality": {string(bloomlink.OneToOne), string(bloomlink.OneToMany), string(bloomlink.ManyToOne),
		string(bloomlink.ManyToMany)},
	"messages": {"text", "json"},
	"encoding": {"utf-8", "utf-16le", "utf-16be", "windows-1250", "windows-1252", "iso-8859-1", "iso-8859-15"},
}

// completeFlags tells the shell what the flags of a command and its subcommands take.
// Paths are known by the word that stands for the value in the help.
func completeFlags(command *cobra.Command) {
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		offer := cobra.ShellCompDirectiveNoFileComp
		switch value, _ := pflag.UnquoteUsage(flag); value {
		case "FILE":
			offer = cobra.ShellCompDirectiveDefault
		case "DIR":
			offer = cobra.ShellCompDirectiveFilterDirs
		}
		complete := cobra.FixedCompletions(flagValues[flag.Name], offer)
		_ = command.RegisterFlagCompletionFunc(flag.Name, complete) // fails only if done twice
	})
	for _, subcommand := range command.Commands() {
		completeFlags(subcommand)
	}
}

// completePaths offers paths for a command's first arguments, and nothing for the rest.
func completePaths(first int, offer cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) < first {
			return nil, offer
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}
