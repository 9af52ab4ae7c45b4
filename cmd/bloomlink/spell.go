package main

import "strings"

// inFlags spells the library's names for options, calls and arguments as the
// command line does. Where one name begins another, the longer comes first.
var inFlags = strings.NewReplacer(
	"DecideOptions.Replace", "--replace",
	"Options.BiasBy", "--bias-by",
	"Options.Candidates", "--candidates",
	"Options.Cardinality", "--cardinality",
	"Options.Config", "--config",
	"Options.Draws", "--draws",
	"Options.EncodingB", "a second --encoding",
	"Options.Encoding", "--encoding",
	"Options.Keep", "--keep",
	"ReviewOptions.Labels", "--labels",
	"Options.Labels", "--labels",
	"Options.Memory", "--memory",
	"Options.Method", "--method",
	"Options.Model", "--model",
	"Options.Precision", "--precision",
	"Options.Report", "--report",
	"Options.Seed", "--seed",
	"Options.SheetB", "a second --sheet",
	"Options.Sheet", "--sheet",
	"Options.SourceNames", "--source",
	"Options.Threshold", "--threshold",
	"Options.Unlinked", "--unlinked",
	"Reference.Labels", "--labels",
	"Reference.Truth", "--truth",
	"bloomlink.AddToIndex", "index FILE --add DIR",
	"bloomlink.AddToRegister", "register add",
	"bloomlink.BuildIndex", "index FILE -o DIR",
	"bloomlink.LinkShard", "link --shard",
	"bloomlink.RemoveFromIndex", "index FILE --remove DIR",
	"`keyPath`", "--key",
	"`output`", "-o",
	"`part`", "-o",
	"`port`", "--port",
	"`source`", "--source",
)
