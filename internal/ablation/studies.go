package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/mechanism"
	"github.com/bloomlink/bloomlink/internal/trial"
)

// study is files whose truth is known.
type study struct {
	name  string
	files func() trial.Files
	// needs is a mechanism that invented files were made to need.
	needs mechanism.Mechanism
}

// people is the size of an invented file.
const people = 4000

type table = invent.Table

func pair(plan invent.Plan, columns ...string) trial.Files {
	plan.Seed, plan.People = 1, people
	files := trial.Two(plan.Tables())
	if columns == nil {
		return files
	}
	return files.Each(func(t table) table { return t.Select(columns...) })
}

// pooled returns two files as one to deduplicate.
func pooled(files trial.Files) trial.Files {
	return trial.Files{{Header: files[0].Header, Rows: slices.Concat(files[0].Rows, files[1].Rows)}}
}

// oneIn reports whether a row's person is among a share 1/n of the people.
func oneIn(n int, row invent.Row) bool {
	who, _ := strconv.Atoi(invent.PersonOf(row("id")))
	return who%n == 0
}

// renamed gives one person in n the given name of another of their sex.
func renamed(t table, n int) table {
	last := map[string]string{}
	return t.Set("name", func(row invent.Row) string {
		given, rest, _ := strings.Cut(row("name"), " ")
		other := cmp.Or(last[row("sex")], given)
		if last[row("sex")] = given; oneIn(n, row) {
			given = other
		}
		return given + " " + rest
	})
}

var invented = []study{
	{"one file without birth dates", func() trial.Files {
		return trial.Files{invent.Duplicated(1, people).Table().Drop("birth_date")}
	}, mechanism.Relatives},
	{"one file, surname first", func() trial.Files {
		return trial.Files{invent.Duplicated(1, people).Table().SurnameFirst("name")}
	}, mechanism.Family},
	{"borrowed numbers", func() trial.Files {
		files := pair(invent.Plan{Overlap: 0.5, Noise: 3}, "name", "birth_date")
		return trial.Two(files[0].Numbers("cpf", 0.6), files[1].Numbers("cpf", 0))
	}, mechanism.Borrowers},
	{"borrowed numbers2", func() trial.Files {
		files := pair(invent.Plan{Overlap: 0.5}, "name")
		return trial.Two(files[0].Numbers("cpf", 0.3), files[1].Numbers("cpf", 0))
	}, mechanism.Borrowers},
	{"surname first, without birth dates", func() trial.Files {
		return pair(invent.Plan{Overlap: 0.3}, "name", "sex", "mother_name", "city").Each(
			func(t table) table { return t.SurnameFirst("name") })
	}, mechanism.LookAlikes},
	{"surname first, many twins", func() trial.Files {
		return pair(invent.Plan{Overlap: 0.3, Twins: 0.3}).Each(func(t table) table { return t.SurnameFirst("name") })
	}, mechanism.LookAlikes},
	{"many twins", func() trial.Files {
		return pair(invent.Plan{Overlap: 0.1, Twins: 0.6})
	}, mechanism.LookAlikes},
	{"careless files", func() trial.Files {
		files := pair(invent.Plan{Overlap: 0.9, Noise: 4})
		return trial.Two(files[0], renamed(files[1], 8))
	}, mechanism.TwinLimit},
	{"one careless file", func() trial.Files {
		files := pair(invent.Plan{Overlap: 0.9, Noise: 4})
		return pooled(trial.Two(files[0], renamed(files[1], 8)))
	}, mechanism.TwinLimit},
	{"careless files2", func() trial.Files {
		files := pair(invent.Plan{Overlap: 0.8, Noise: 3})
		return trial.Two(files[0], renamed(files[1], 30))
	}, mechanism.Carelessness},
	{"one careless file2", func() trial.Files {
		files := pair(invent.Plan{Overlap: 0.8, Noise: 3})
		return pooled(trial.Two(files[0], renamed(files[1], 30)))
	}, mechanism.Carelessness},
	{"nearly all in both files, but for lone twins", func() trial.Files {
		const rarity = 100
		files := pair(invent.Plan{Overlap: 0.98})
		twins := renamed(files[1], rarity).Set("id", func(row invent.Row) string {
			if oneIn(rarity, row) {
				return "b99999" + row("id")[1:]
			}
			return row("id")
		})
		return trial.Two(files[0], twins)
	}, mechanism.LoneTwins},
	{"a cohort of old men in a census", func() trial.Files {
		files := pair(invent.Plan{Overlap: 1, Noise: 3}, "name", "sex", "birth_date")
		files = files.Each(func(t table) table {
			return t.Set("name", func(row invent.Row) string {
				words := strings.Fields(row("name"))
				return words[0] + " " + words[len(words)-1]
			})
		})
		cohort := files[0].Where(func(row invent.Row) bool { return row("sex") == "M" && row("birth_date") < "1965" })
		return trial.Two(cohort.Set("birth_date", func(row invent.Row) string {
			if oneIn(3, row) {
				return row("birth_date")
			}
			return ""
		}), files[1])
	}, mechanism.Propensities},
	{"all in both files, by name alone", func() trial.Files {
		return pair(invent.Plan{Overlap: 1}, "name", "sex")
	}, mechanism.Competition},
	{"repeats in both files", func() trial.Files {
		return pair(invent.Plan{Overlap: 0.5, Repeats: [2]float64{0.2, 0.2}})
	}, mechanism.Repeats},
	{"a person with 1,000 rows", func() trial.Files {
		return pair(invent.Plan{Overlap: 0.5, Noise: 2, Frequent: [2]int{0, 999}})
	}, mechanism.Crowds},
}
