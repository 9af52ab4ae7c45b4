// Package audit tells an owner, without the key, what an encoded file gives away.
package audit

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

// Finding is one result of an audit, in plain words. It holds no name or id.
type Finding struct {
	Topic, Text string
	// Failed is true for a check that a sealed file did not pass.
	Failed bool
}

// Report is all that an audit found.
type Report struct {
	Findings   []Finding
	Conclusion string
}

// Failed reports whether the file failed a check, and must not be sent.
func (r *Report) Failed() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Failed })
}

// String lays the report out for a reader.
func (r *Report) String() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, f := range r.Findings {
		if f.Failed {
			f.Text = "FAILED: " + f.Text
		}
		fmt.Fprintf(w, "%s\t%s\n", f.Topic, strings.ReplaceAll(f.Text, "\n", "\n\t"))
	}
	w.Flush()
	return text.String() + "\n" + r.Conclusion + "\n"
}

func (r *Report) note(topic, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{Topic: topic, Text: fmt.Sprintf(format, args...)})
}

// check notes what holds if the file passed, and the fault otherwise.
func (r *Report) check(topic string, passed bool, holds, fault string, args ...any) {
	if !passed {
		holds = fmt.Sprintf(fault, args...)
	}
	r.Findings = append(r.Findings, Finding{topic, holds, !passed})
}

func (r *Report) fail(topic, text string) {
	r.Findings = append(r.Findings, Finding{topic, text, true})
}

func count(n int) string { return humanize.Comma(int64(n)) }

func percent(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole)) }

func share(part, whole int) string { return count(part) + " (" + percent(part, whole) + ")" }
