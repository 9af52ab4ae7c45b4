package gather

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/names"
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
		variables = append(variables, columnVariable(header, column))
	}
	return variables, nil
}

var personalRoles = []schema.Role{
	schema.RoleID, schema.RoleFullName, schema.RoleGivenName, schema.RoleMiddleName, schema.RoleSurname,
	schema.RoleBirthDate, schema.RoleAddress, schema.RoleNumber, schema.RoleContact,
}

func pointsToPeople(r *rows.Reader, sample schema.Sample, column int) bool {
	role := r.Schema.Files[r.Side].Columns[column].Role
	if role != schema.RoleCategory && holdsNames(sample, column) {
		return true
	}
	if role == schema.RoleIgnore {
		// It may hold names that the config left out, or that the other file lacks.
		if alone, err := schema.Infer([]schema.Sample{sample}, new(schema.Config)); err == nil {
			role = alone.Files[0].Columns[column].Role
		}
	}
	return slices.Contains(personalRoles, role)
}

// holdsNames reports whether many cells begin with a common name, and with
// more different ones than groups such as White, Black and Brown would.
func holdsNames(sample schema.Sample, column int) bool {
	const leastNames = 10
	filled, named, seen := 0, 0, map[string]bool{}
	for _, row := range sample.Rows {
		first, _, _ := strings.Cut(row[column], " ")
		word := text.Key(first)
		if !text.IsPlaceholder([]byte(word)) {
			filled++
		}
		if names.IsGiven(word) || names.IsSurname(word) {
			named, seen[word] = named+1, true
		}
	}
	return len(seen) >= leastNames && 3*named > filled
}

func columnVariable(name string, column int) variable {
	const longest = 120
	return variable{name, func(label []byte, _ clean.Record, cells [][]byte) []byte {
		if cell := cells[column]; len(cell) > longest {
			return append(label, strings.ToValidUTF8(string(cell[:longest]), "")+"…"...)
		}
		return append(label, cells[column]...)
	}}
}

// prefixVariable groups rows by the first characters of a field.
func prefixVariable(name string, field, length int) variable {
	return variable{name, func(label []byte, record clean.Record, _ [][]byte) []byte {
		value := clean.Text(record.Field(field))
		return append(label, value[:min(len(value), length)]...)
	}}
}

func decadeVariable(field int) variable {
	return variable{"Decade of birth", func(label []byte, record clean.Record, _ [][]byte) []byte {
		value := record.Field(field)
		if len(value) == 0 || clean.Date(value[0]).Year() == 0 {
			return label
		}
		decade := clean.Date(value[0]).Year() / 10 * 10
		return append(strconv.AppendInt(label, int64(decade), 10), 's')
	}}
}

// regionHeaders are the keys of headers that name a place, the widest first.
var regionHeaders = strings.Fields(`REGION REGIAO STATE UF ESTADO BUNDESLAND PROVINCE PROVINCIA DEPARTEMENT
	COUNTY DISTRICT CITY TOWN CIDADE CIUDAD STADT ORT VILLE MUNICIPALITY MUNICIPIO COMMUNE`)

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
	for _, key := range regionHeaders {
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
