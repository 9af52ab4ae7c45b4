// Package xlsx reads one sheet of a workbook.
package xlsx

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
)

// The limits of a workbook, above a full sheet of 1,048,576 rows by 50 columns.
const (
	maxUnpackedBytes = 8 << 30
	// A shared string counts each time it is used.
	maxSheetBytes = 2<<30 - 1
	maxSheetCells = 1 << 27
)

// workbook is what the sheets of an xlsx file (ECMA-376, part 1, section 18) have in common.
type workbook struct {
	*archive
	tabs     []tab
	texts    texts
	shared   int // how many of the texts are shared strings
	styles   []numberFormat
	calendar calendar
}

// tab is a sheet as the workbook lists it.
type tab struct {
	name   string
	hidden bool
	// part is empty for a chart.
	part string
}

// Detect reports whether a file starts as a zip archive does, or as the container of an old or locked workbook.
func Detect(mark []byte) bool {
	return bytes.HasPrefix(mark, []byte("PK\x03\x04")) || bytes.HasPrefix(mark, []byte("\xd0\xcf\x11\xe0"))
}

// Open reads the sheet of that name or number or, if that is empty, the only one that holds a table.
func Open(in *input.Input, sheetName string) (format.Format, format.Header, error) {
	in.Unit = "row"
	a, err := openArchive(in)
	if err != nil {
		return nil, format.Header{}, err
	}
	w := &workbook{archive: a}
	if err := w.read(); err != nil {
		return nil, format.Header{}, err
	}
	var chosen tab
	if sheetName != "" {
		chosen, err = w.namedTab(sheetName)
	} else {
		chosen, err = w.onlyTable()
	}
	if err != nil {
		return nil, format.Header{}, err
	}
	s, err := w.readSheet(chosen, false)
	if err != nil {
		return nil, format.Header{}, err
	}
	return openSheet(s)
}

func (w *workbook) read() error {
	main, err := w.mainPart()
	if err != nil {
		return err
	}
	related, err := w.relations(main)
	if err != nil {
		return err
	}
	if err := w.parse(main, func(x *elements) error { return w.readTabs(x, related) }); err != nil {
		return err
	}
	if part := related.ofKind("styles"); part != "" {
		if err := w.parse(part, w.readStyles); err != nil {
			return err
		}
	}
	if part := related.ofKind("sharedStrings"); part != "" {
		return w.parse(part, w.readSharedStrings)
	}
	return nil
}

func (w *workbook) readTabs(x *elements, related relations) error {
	if !x.is("workbook") {
		return w.Fault(0, "this is a document of another kind, not a workbook; "+
			"copy its table into a spreadsheet and save that as xlsx")
	}
	parts, taken := map[string]string{}, map[string]bool{}
	for _, r := range related {
		if parts[r.id] = ""; r.kind == "worksheet" {
			parts[r.id] = r.part
		}
	}
	for x.child(1) {
		switch string(x.name) {
		case "fileVersion":
			w.calendar.noLeapDay = x.value("appName") == "Calc"
		case "workbookPr":
			w.calendar.from1904 = x.value("date1904") == "1" || x.value("date1904") == "true"
		case "sheets":
			for x.child(2) {
				id := x.value("id")
				part, listed := parts[id]
				if !listed && id != "" || taken[part] || len(w.tabs) == maxListed {
					return errMalformed
				}
				taken[part] = part != ""
				state := x.value("state")
				w.tabs = append(w.tabs, tab{x.value("name"), state != "" && state != "visible", part})
			}
		}
	}
	return nil
}

func (w *workbook) visibleTabs() []tab {
	return slices.DeleteFunc(slices.Clone(w.tabs), func(t tab) bool { return t.hidden })
}

// namedTab refuses an unknown name even where there is only one sheet, since this may be the wrong file.
func (w *workbook) namedTab(name string) (tab, error) {
	for _, same := range []func(tab) bool{
		func(t tab) bool { return t.name == name },
		func(t tab) bool { return strings.EqualFold(strings.TrimSpace(t.name), strings.TrimSpace(name)) },
	} {
		if i := slices.IndexFunc(w.tabs, same); i >= 0 {
			return w.tabs[i], nil
		}
	}
	if n, _ := strconv.Atoi(name); n >= 1 && n <= len(w.visibleTabs()) {
		return w.visibleTabs()[n-1], nil
	}
	return tab{}, w.Fault(0,
		"it has no sheet %.60q, only %s; name one with Options.Sheet, and B's with Options.SheetB",
		name, listTabs(w.tabs))
}

// onlyTable finds the visible sheet that holds a table or, failing that, anything at all.
func (w *workbook) onlyTable() (tab, error) {
	var tables, notes []tab
	visible := w.visibleTabs()
	for _, t := range visible {
		switch s, err := w.readSheet(t, true); {
		case err != nil:
			return tab{}, err
		case s.holdsTable():
			tables = append(tables, t)
		case len(s.rows) > 0:
			notes = append(notes, t)
		}
	}
	if len(tables) == 0 {
		tables = notes
	}
	switch {
	case len(tables) == 1:
		return tables[0], nil
	case len(tables) > 1:
		return tab{}, w.Fault(0, "several sheets hold a table: %s; name one with Options.Sheet", listTabs(tables))
	case len(visible) < len(w.tabs):
		return tab{}, w.Fault(0, "no visible sheet holds a table, of %s; name a hidden one with Options.Sheet",
			listTabs(w.tabs))
	}
	return tab{}, fmt.Errorf("%s: %w", w.Name, format.ErrEmpty)
}

func listTabs(tabs []tab) string {
	const mostListed = 40
	var names []string
	for _, t := range tabs[:min(len(tabs), mostListed)] {
		name := fmt.Sprintf("%.60q", t.name)
		if t.hidden {
			name += " (hidden)"
		}
		names = append(names, name)
	}
	if len(tabs) > mostListed {
		names = append(names, fmt.Sprintf("and %d more", len(tabs)-mostListed))
	}
	return strings.Join(names, ", ")
}
