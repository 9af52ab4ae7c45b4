package gather

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/text"
)

// variable is a way to group rows when linked ones are set against unlinked.
type variable struct {
	name string
	// appendGroup appends nothing if the value is missing.
	appendGroup func(label []byte, record clean.Record, cells [][]byte) []byte
	// unvetted is true of a column that nothing but its values shows to hold groups.
	unvetted bool
}

// chooseVariables returns the usual variables of a table, and then those of the columns that were asked for.
func chooseVariables(r *rows.Reader, sample schema.Sample, asked []int) ([]variable, error) {
	variables := usualVariables(r, sample, asked)
	for _, column := range asked {
		header := r.File.Header[column]
		if pointsToPeople(r, sample, column) {
			return nil, fmt.Errorf("%s: the column %q points to people, and a report holds no names or ids; "+
				"check for bias by a column of groups, or set this one to \"category\" in Options.Config if it is one",
				r.File.Path, header)
		}
		v := columnVariable(header, column)
		v.unvetted = !declaredCategory(r, column) && !headerHas(header, "region")
		variables = append(variables, v)
	}
	return variables, nil
}

func columnVariable(name string, column int) variable {
	const longest = 120
	return variable{name: name, appendGroup: func(label []byte, _ clean.Record, cells [][]byte) []byte {
		if cell := cells[column]; len(cell) > longest {
			return append(label, strings.ToValidUTF8(string(cell[:longest]), "")+"…"...)
		}
		return append(label, cells[column]...)
	}}
}

// prefixVariable groups rows by the first characters of a field.
func prefixVariable(name string, field, length int) variable {
	return variable{name: name, appendGroup: func(label []byte, record clean.Record, _ [][]byte) []byte {
		value := clean.Text(record.Field(field))
		return append(label, value[:min(len(value), length)]...)
	}}
}

func decadeVariable(field int) variable {
	return variable{name: "Decade of birth", appendGroup: func(label []byte, record clean.Record, _ [][]byte) []byte {
		value := record.Field(field)
		if len(value) == 0 || clean.Date(value[0]).Year() == 0 {
			return label
		}
		decade := clean.Date(value[0]).Year() / 10 * 10
		return append(strconv.AppendInt(label, int64(decade), 10), 's')
	}}
}

// usualVariables returns sex, decade of birth and region, as far as a file has them.
func usualVariables(r *rows.Reader, sample schema.Sample, asked []int) (variables []variable) {
	find := func(k kind.Kind) int {
		return slices.IndexFunc(r.Schema.Fields, func(f schema.Field) bool { return f.Kind == k })
	}
	if f := find(kind.Sex); f >= 0 {
		variables = append(variables, prefixVariable("Sex", f, 1))
	}
	if f := find(kind.BirthDate); f >= 0 {
		variables = append(variables, decadeVariable(f))
	}
	if f := find(kind.Municipality); f >= 0 {
		return append(variables, prefixVariable("Region (IBGE code of the state)", f, 2))
	}
	for _, key := range headerWords()["region"] {
		column := slices.IndexFunc(r.File.Header, func(header string) bool { return text.Key(header) == key })
		if slices.Contains(asked, column) {
			return variables
		}
		if column >= 0 && !pointsToPeople(r, sample, column) {
			return append(variables, columnVariable("Region ("+r.File.Header[column]+")", column))
		}
	}
	if f := find(kind.Postcode); f >= 0 {
		variables = append(variables, prefixVariable("Region (start of the postcode)", f, 1))
	}
	return variables
}
