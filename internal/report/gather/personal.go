package gather

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/text"
)

var personalRoles = []schema.Role{
	schema.RoleID, schema.RolePersonID, schema.RoleFullName, schema.RoleGivenName, schema.RoleMiddleName,
	schema.RoleSurname, schema.RoleBirthDate, schema.RoleAddress, schema.RoleNumber, schema.RoleSharedNumber,
	schema.RoleContact,
}

// headerWords has the words of each label in the list.
var headerWords = sync.OnceValue(func() map[string][]string {
	words := map[string][]string{}
	for label, line := range names.List("group_headers.txt") {
		words[label] = append(words[label], line...)
	}
	return words
})

// wordPattern finds the words of physician_name, PhysicianName and PHYSICIAN NAME alike.
var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Lu}*\p{Ll}+|\p{Lu}+`) })

// headerHas reports whether a header has a word with one of the labels.
func headerHas(header string, labels ...string) bool {
	for _, word := range wordPattern().FindAllString(header, -1) {
		for _, label := range labels {
			if slices.Contains(headerWords()[label], text.Key(word)) {
				return true
			}
		}
	}
	return false
}

func namesPlaces(header string) bool {
	return headerHas(header, "region", "place") && !headerHas(header, "people")
}

// declaredCategory reports whether the config says that a column holds groups. A guess that it does is not
// enough, since the names of a few doctors look like any other category.
func declaredCategory(r *rows.Reader, column int) bool {
	c := r.Schema.Files[r.Side].Columns[column]
	return c.Role == schema.RoleCategory && c.Reason == schema.ByConfig
}

// pointsToPeople reports whether a column's header, role or values show it to hold names or ids.
func pointsToPeople(r *rows.Reader, sample schema.Sample, column int) bool {
	if declaredCategory(r, column) {
		return false
	}
	header, role := r.File.Header[column], r.Schema.Files[r.Side].Columns[column].Role
	if role == schema.RoleIgnore {
		// It may hold names that the config left out, or that the other file lacks.
		if alone, err := schema.Infer([]schema.Sample{sample}, new(schema.Config)); err == nil {
			role = alone.Files[0].Columns[column].Role
		}
	}
	switch {
	case slices.Contains(personalRoles, role):
		return true
	case namesPlaces(header): // which are often called after people
		return false
	case headerHas(header, "naming"), headerHas(header, "people") && !headerHas(header, "trait"):
		return true
	}
	return holdsNames(sample, column)
}

// holdsNames reports whether many cells look like names. Groups such as White, Black and Brown
// are surnames too, so single words count only if there are many different ones.
func holdsNames(sample schema.Sample, column int) bool {
	const leastNames = 10
	filled, whole, single, seen := 0, 0, 0, map[string]bool{}
	isName := func(word string) bool { return names.IsGiven(word) || names.IsSurname(word) }
	for _, row := range sample.Rows {
		if text.IsPlaceholder([]byte(text.Key(row[column]))) {
			continue
		}
		filled++
		words := strings.FieldsFunc(row[column], func(r rune) bool { return strings.ContainsRune(" ,._^", r) })
		for i, word := range words {
			words[i] = text.Key(word)
		}
		if len(words) > 1 && (slices.ContainsFunc(words, names.IsGiven) || words[0] == "DR" || words[0] == "DRA") {
			whole++
		}
		if at := slices.IndexFunc(words, isName); at >= 0 {
			single, seen[words[at]] = single+1, true
		}
	}
	return 3*whole > filled || len(seen) >= leastNames && 3*single > filled
}
