package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/bloomlink/bloomlink"
)

func (r report) print(quiet bool) {
	if !quiet && r.summary != "" {
		sayNote(r.summary)
	}
	for _, warning := range r.warnings {
		sayWarning(warning)
	}
}

// summarize reports on link or dedupe.
func summarize(s bloomlink.Summary, elapsed time.Duration) report {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, file := range s.Files {
		describeFile(w, file)
	}
	fmt.Fprintf(w, "model\t%s\n", s.Model)
	fmt.Fprintf(w, "threshold\t%.6g\n", s.Threshold)
	if s.Decisions+s.IdleLabels > 0 {
		fmt.Fprintf(w, "labels\t%s obeyed, %s for rows that are not here\n", count(s.Decisions), count(s.IdleLabels))
	}
	if s.Clusters > 0 {
		fmt.Fprintf(w, "clusters\t%s\n", count(s.Clusters))
	} else {
		fmt.Fprintf(w, "links\t%s\n", count(s.Links))
	}
	if s.Method != bloomlink.CIDACS {
		fmt.Fprintf(w, "expected\t%s false links, %s missed (%s of them never found by the search)\n",
			estimate(s.FalseLinks), estimate(s.MissedLinks), estimate(s.UnfoundLinks))
	}
	fmt.Fprintf(w, "time\t%s\n", duration(elapsed))
	w.Flush()
	return report{summary: text.String(), warnings: s.Warnings, details: s}
}

func describeColumns(w io.Writer, file bloomlink.FileSummary) {
	fmt.Fprintln(w, file.Path)
	id := "row numbers"
	if len(file.Columns) == 0 {
		id = "tokens"
	}
	var fields, leftOut, unread []string
	sources := map[string][]string{}
	for _, column := range file.Columns {
		header := printable(column.Header)
		if column.Unread > 0 {
			unread = append(unread, header+": "+count(column.Unread)+" could not be read, and counted as missing")
		}
		switch {
		case column.LeftOut():
			leftOut = append(leftOut, header+": "+printable(column.Reason))
		case column.Field == "":
			id = header
		default:
			if !slices.Contains(fields, column.Field) {
				fields = append(fields, column.Field)
			}
			sources[column.Field] = append(sources[column.Field], header)
		}
	}
	for i, field := range fields {
		fields[i] = printable(field) + " ← " + strings.Join(sources[field], ", ")
	}
	list(w, "id", id)
	list(w, "used", fields...)
	list(w, "left out", leftOut...)
	list(w, "values", unread...)
}

func describeFile(w io.Writer, file bloomlink.FileSummary) {
	describeColumns(w, file)
	list(w, "rows", fmt.Sprintf("%s read: %s linked, %s ambiguous, %s unlinked, %s unusable",
		count(file.Rows), count(file.Linked), count(file.Ambiguous), count(file.Unlinked), count(file.Unusable)))
	if file.Repeats {
		list(w, "repeats", "a person may have several rows")
	}
	fmt.Fprintln(w)
}

// list writes one item a line, with the label beside the first.
func list(w io.Writer, label string, items ...string) {
	for _, item := range items {
		fmt.Fprintf(w, "  %-8s\t%s\n", label, item)
		label = ""
	}
}

// printable keeps a header's line breaks and control codes off the terminal.
func printable(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(s)
	}
	return s
}

func count(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func estimate(n float64) string {
	if n < 9.95 {
		return fmt.Sprintf("%.1f", n)
	}
	return count(int(n + 0.5))
}

func duration(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.2fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}
