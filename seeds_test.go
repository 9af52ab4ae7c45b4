package bloomlink_test

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/trial"
)

// trait is a number below n that the rows of one person share, and accident one that they do not.
func trait(row invent.Row, name string, n int) int {
	who, _, _ := strings.Cut(row("id")[1:], "-")
	return scatter(name+who, n)
}

func accident(row invent.Row, name string, n int) int { return scatter(name+row("id"), n) }

func scatter(text string, n int) int {
	return int(uint64(crc32.ChecksumIEEE([]byte(text))) * 0x9E3779B97F4A7C15 >> 33 % uint64(n))
}

func daysSince(year int) func(invent.Row) string {
	return func(row invent.Row) string {
		birth, err := time.Parse(time.DateOnly, row("birth_date"))
		if err != nil {
			return ""
		}
		return fmt.Sprint(int(birth.Sub(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)).Hours()) / 24)
	}
}

func weighed(t invent.Table) invent.Table {
	return t.Set("weight", func(row invent.Row) string {
		return fmt.Sprint(2000 + trait(row, "weight", 2000) + accident(row, "scale", 40))
	})
}

func inspectFiles(t *testing.T, files trial.Files, options bloomlink.Options) string {
	t.Helper()
	config, err := bloomlink.Inspect(t.Context(), []string{"a", "b"}[:len(files)], files.Options(options))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.FieldsFunc(string(config), func(r rune) bool { return r == ' ' }), " ")
}

func TestSeedPairsJudgeTheColumns(t *testing.T) {
	a, b := invent.Plan{Seed: 5, People: 1200, Overlap: 0.7}.Tables()
	plain := trial.Two(a, b)
	with := func(column string, cell func(invent.Row) string) trial.Files {
		return plain.Each(func(t invent.Table) invent.Table { return t.Set(column, cell) })
	}
	died := func(row invent.Row) string {
		return time.Date(2015, 1, trait(row, "death", 3000), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	ward := func(row invent.Row) string { return fmt.Sprint("1000000", accident(row, "ward", 30)) }
	region := func(format string, step int) func(invent.Row) string {
		return func(row invent.Row) string { return fmt.Sprintf(format, step*(1+trait(row, "region", 25))) }
	}
	turkish := func(t invent.Table) invent.Table {
		return t.Drop("mother_name").Rename("name", "isim").Rename("birth_date", "dogum").Rename("city", "ilce").
			Rename("sex", "cinsiyet")
	}
	part := func(from, to int) func(invent.Row) string {
		return func(row invent.Row) string { return (row("birth_date") + "          ")[from:to] }
	}
	turkishSex := func(row invent.Row) string { return map[string]string{"M": "E", "F": "K"}[row("sex")] }
	count := 0
	rowNumber := func(row invent.Row) string { count++; return fmt.Sprint(100000 + count%1200) }
	for name, c := range map[string]struct {
		files trial.Files
		want  []string
	}{
		"a date of death": {with("date_of_death", died), []string{`date_of_death = { role = "other_date"`}},
		"a weight":        {plain.Each(weighed), []string{`weight = { role = "amount"`, `tolerance = `}},
		"a ward":          {with("ward", ward), []string{`ward = { role = "ignore" } # says little of the person`}},
		"a ward in a file": {
			trial.Files{invent.Duplicated(3, 4000).Table().Set("ward", ward)}, []string{`# says little`},
		},
		"the row number": {
			plain.Each(func(t invent.Table) invent.Table { count = -1; return t.Set("lfd", rowNumber) }),
			[]string{`lfd = { role = "ignore"`},
		},
		"a copy of a part": {with("census_year", part(0, 4)), []string{`census_year = { role = "ignore"`}},
		"SAS days": {
			trial.Two(a, b.Set("birth_date", daysSince(1960))), []string{`epoch = "sas"`},
		},
		"R days under any header": {
			trial.Two(a.Set("x7", daysSince(1970)).Drop("birth_date"), b),
			[]string{`x7 = { role = "birth_date"`, `epoch = "unix"`},
		},
		"a birth date in parts": {
			trial.Two(a, b.Set("q1", part(8, 10)).Set("q2", part(0, 4)).Set("q3", part(5, 7)).Drop("birth_date")),
			[]string{`q1 = { role = "birth_day"`, `q2 = { role = "birth_year"`, `q3 = { role = "birth_month"`},
		},
		"labels for sex": {
			trial.Two(a, b.Set("sex", turkishSex)),
			[]string{`recode = "E=M K=F"`},
		},
		"two codings": {
			trial.Two(a.Set("zone", region("Z%d", 1)), b.Set("bolge", region("B%d", 7))),
			[]string{`B14=Z2 `},
		},
		"an unknown language in B": {
			trial.Two(a, turkish(b)), []string{`isim = { role = "name"`, `dogum = { role = "birth_date"`},
		},
		"an unknown language in both": {
			plain.Each(turkish), []string{`isim = { role = "name"`, `dogum = { role = "birth_date"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			config := inspectFiles(t, c.files, bloomlink.Options{})
			for _, want := range c.want {
				if !strings.Contains(config, want) {
					t.Errorf("no %s in\n%s", want, config)
				}
			}
			path := filepath.Join(t.TempDir(), "job.toml")
			if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
				t.Fatal(err)
			}
			reasons := regexp.MustCompile(`\} #.*`)
			again := inspectFiles(t, c.files, bloomlink.Options{Config: path})
			if reasons.ReplaceAllString(again, "") != reasons.ReplaceAllString(config, "") {
				t.Errorf("the config\n%s\ngives\n%s", config, again)
			}
		})
	}
}

func TestWhatSeedPairsShowIsTheSameInAnyOrderOfRows(t *testing.T) {
	files := trial.Two(invent.Plan{Seed: 6, People: 900, Overlap: 0.7}.Tables()).Each(weighed)
	first := inspectFiles(t, files, bloomlink.Options{Threads: 1})
	slices.Reverse(files[0].Rows)
	if second := inspectFiles(t, files, bloomlink.Options{Threads: 3}); first != second {
		t.Errorf("got\n%s\nthen\n%s", first, second)
	}
}

func TestAModelKeepsItsFieldsWhateverTheFilesShow(t *testing.T) {
	a, b := invent.Plan{Seed: 7, People: 1200, Overlap: 0.7}.Tables()
	plain, rich := trial.Two(a, b), trial.Two(a, b.Set("birth_date", daysSince(1960))).Each(weighed)
	few := rich.Each(func(t invent.Table) invent.Table {
		return t.Where(func(row invent.Row) bool { return trait(row, "few", 100) == 0 })
	})
	for name, c := range map[string]struct{ trained, linked trial.Files }{
		"a field more": {plain, rich}, "too few seeds": {rich, few},
	} {
		model, err := bloomlink.Train(t.Context(), []string{"a", "b"}, c.trained.Options(bloomlink.Options{}))
		if err != nil {
			t.Fatal(err)
		}
		var file strings.Builder
		path := filepath.Join(t.TempDir(), "model")
		if _, err := model.WriteTo(&file); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		if model, err = bloomlink.LoadModel(path); err != nil {
			t.Fatal(err)
		}
		tally, err := c.linked.Run(t.Context(), bloomlink.Options{Model: model})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if tally.F1() < 0.9 {
			t.Errorf("%s: F1 is %.3f", name, tally.F1())
		}
	}
}

func TestAMeasurementLinksRowsWhoseNamesAreMissing(t *testing.T) {
	a, b := invent.Plan{Seed: 8, People: 1200, Overlap: 0.9}.Tables()
	blank := func(t invent.Table, column string) invent.Table {
		return t.Set(column, func(row invent.Row) string {
			if trait(row, "unnamed", 3) == 0 {
				return ""
			}
			return row(column)
		})
	}
	a, b = blank(a, "name"), blank(b, "mother_name")
	tally, err := trial.Two(a, b).Each(weighed).Run(t.Context(), bloomlink.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if tally.F1() < 0.92 {
		t.Errorf("F1 is %.3f", tally.F1())
	}
}
