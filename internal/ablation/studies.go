package main

import (
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/trial"
)

// study is files whose truth is known.
type study struct {
	name  string
	files func() trial.Files
}

// people is the size of an invented file.
const people = 4000

type table = invent.Table

func pair(plan invent.Plan) trial.Files {
	plan.Seed, plan.People = 1, people
	return trial.Two(plan.Tables())
}

func ordinary() trial.Files { return pair(invent.Plan{Overlap: 0.5}) }

func changed(change func(table) table) func() trial.Files {
	return func() trial.Files { return ordinary().Each(change) }
}

func planned(plan invent.Plan) func() trial.Files { return func() trial.Files { return pair(plan) } }

var invented = []study{
	{"ordinary", ordinary},
	{"careless", planned(invent.Plan{Overlap: 0.9, Noise: 5})},
	{"many twins", planned(invent.Plan{Overlap: 0.5, Twins: 0.3})},
	{"many twins, nearly all in both files", planned(invent.Plan{Overlap: 0.97, Twins: 0.3})},
	{"repeats", planned(invent.Plan{Overlap: 0.5, Repeats: [2]float64{0.2, 0.2}})},
	{"no own name", changed(func(t table) table { return t.Drop("name") })},
	{"surname first", changed(func(t table) table { return t.SurnameFirst("name") })},
	{"names alone", changed(func(t table) table { return t.Select("name") })},
	{"no birth date", changed(func(t table) table { return t.Drop("birth_date") })},
	{"the mother's number", changed(func(t table) table { return t.Numbers("cpf", 1) })},
	{"borrowed numbers", func() trial.Files {
		files := ordinary()
		return trial.Two(files[0].Numbers("cpf", 0.1), files[1].Numbers("cpf", 0)).Each(
			func(t table) table { return t.Select("name", "birth_date", "cpf") })
	}},
	{"a cohort in a census", func() trial.Files {
		files := pair(invent.Plan{Overlap: 1})
		files[0] = files[0].Where(func(row invent.Row) bool { return row("sex") == "M" && row("birth_date") < "1965" })
		return trial.Two(files[0].Select("name", "sex"), files[1].Select("name", "sex"))
	}},
	{"words that echo the name", changed(func(t table) table { return t.Select("name", "sex").Echo("name") })},
	{"a survey", func() trial.Files { return trial.Two(invent.SurveyWaves(1, people, people/2)) }},
	{"a survey with changed codes", func() trial.Files {
		a, b := invent.SurveyWaves(1, people, people/2)
		return trial.Two(a, b.Recode("tenure").Recode("grade").Recode("sector"))
	}},
	{"one file", func() trial.Files { return trial.Files{invent.Duplicated(1, people).Table()} }},
	{"one file, surname first", func() trial.Files {
		return trial.Files{invent.Duplicated(1, people).Table().SurnameFirst("name")}
	}},
}
