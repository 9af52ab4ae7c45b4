package jsonl

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// A FHIR bulk export has one Patient resource on each line (https://hl7.org/fhir/R4/patient.html).
// What a name or a number is depends on a code beside it, so each resource is first made a flat object.

var (
	startsAsPatient = regexp.MustCompile(`^\s*\{[^\n]*"resourceType"\s*:\s*"Patient"`)
	errNoPatient    = errors.New("the line is not a FHIR Patient resource, as the first is; " +
		"export the patients to a file of their own")
)

// holdsPatients reports whether the first line is a Patient resource, and does not merely contain one.
func holdsPatients(head []byte) bool {
	if !startsAsPatient.Match(head) {
		return false
	}
	r := newObjectReader(func(name string) (int, error) {
		if name == "resourceType" {
			return 0, nil
		}
		return noColumn, nil
	})
	r.cells = make([]span, 1)
	_ = r.read(head) // the head may end within the line, or go on past it
	return string(r.values[r.cells[0].start:r.cells[0].end]) == "Patient"
}

type patient struct {
	ResourceType, ID, Gender, BirthDate, DeceasedDateTime string
	Name                                                  []humanName
	Address                                               []address
	Telecom                                               []struct{ System, Value string }
	Identifier                                            []identifier
	Extension                                             []struct{ URL, ValueString string }
}

type humanName struct {
	standing
	Text, Family  string
	Given, Suffix []string
}

type address struct {
	standing
	Text, City, State, PostalCode string
	Line                          []string
}

type identifier struct {
	System, Value string
	Type          struct{ Coding []struct{ Code string } }
}

// flatPatient gives the columns.
type flatPatient struct {
	ID                 string `json:"id"`
	Given              string `json:"given_name"`
	Family             string `json:"family_name"`
	Suffix             string `json:"name_suffix"`
	Name               string `json:"full_name,omitempty"`
	FormerNames        string `json:"former_names"`
	Gender             string `json:"gender"`
	BirthDate          string `json:"birthDate"`
	Deceased           string `json:"deceasedDateTime"`
	MothersMaidenName  string `json:"mothers_maiden_name"`
	Phone              string `json:"phone"`
	Email              string `json:"email"`
	Address            string `json:"address"`
	City               string `json:"city"`
	State              string `json:"state"`
	PostalCode         string `json:"postal_code"`
	PreviousAddress    string `json:"previous_address"`
	PreviousCity       string `json:"previous_city"`
	PreviousState      string `json:"previous_state"`
	PreviousPostalCode string `json:"previous_postal_code"`
	SSN                string `json:"ssn"`
	NHS                string `json:"nhs_number"`
	MRN                string `json:"mrn"`
	Passport           string `json:"passport"`
	License            string `json:"license_number"`
}

// flattenPatient returns the flat object for a line.
func flattenPatient(line []byte) ([]byte, error) {
	var p patient
	if len(line) > format.MaxRowBytes {
		return nil, errTooLong
	}
	err := json.Unmarshal(line, &p)
	if _, invalid := errors.AsType[*json.SyntaxError](err); invalid {
		return nil, errInvalid
	}
	if err != nil || p.ResourceType != "Patient" {
		return nil, errNoPatient
	}
	flat := flatPatient{ID: p.ID, Gender: p.Gender, BirthDate: p.BirthDate, Deceased: p.DeceasedDateTime}
	flat.setNames(p.Name)
	flat.setAddresses(p.Address)
	for _, point := range p.Telecom {
		switch point.System {
		case "phone", "sms":
			addItem(&flat.Phone, point.Value)
		case "email":
			addItem(&flat.Email, point.Value)
		}
	}
	for _, id := range p.Identifier {
		flat.addIdentifier(id)
	}
	for _, extension := range p.Extension {
		if extension.URL == "http://hl7.org/fhir/StructureDefinition/patient-mothersMaidenName" {
			flat.MothersMaidenName = extension.ValueString
		}
	}
	return json.Marshal(flat)
}

func addItem(list *string, item string) {
	if item != "" && *list != "" {
		*list += format.ListSeparator
	}
	*list += item
}

// standing is what a name or an address is used for, and until when.
type standing struct {
	Use    string
	Period struct{ End string }
}

// uses is in the order of preference.
var uses = []string{
	"official", "home", "usual", "", "work", "billing", "nickname", "temp", "maiden", "old", "anonymous",
}

func (s standing) rank() int {
	if s.Period.End != "" {
		return len(uses)
	}
	return slices.Index(uses, s.Use)
}

func (f *flatPatient) setNames(names []humanName) {
	slices.SortStableFunc(names, func(x, y humanName) int { return x.rank() - y.rank() })
	for i, name := range names {
		given := strings.Join(name.Given, " ")
		switch {
		case i > 0 && name.Use != "anonymous":
			addItem(&f.FormerNames, cmp.Or(strings.TrimSpace(given+" "+name.Family), name.Text))
		case i == 0 && given+name.Family == "":
			f.Name = name.Text
		case i == 0:
			f.Given, f.Family, f.Suffix = given, name.Family, strings.Join(name.Suffix, " ")
		}
	}
}

func (f *flatPatient) setAddresses(all []address) {
	slices.SortStableFunc(all, func(x, y address) int { return x.rank() - y.rank() })
	for i, a := range all {
		street := cmp.Or(strings.Join(a.Line, " "), a.Text)
		if i == 0 {
			f.Address, f.City, f.State, f.PostalCode = street, a.City, a.State, a.PostalCode
			continue
		}
		addItem(&f.PreviousAddress, street)
		addItem(&f.PreviousCity, a.City)
		addItem(&f.PreviousState, a.State)
		addItem(&f.PreviousPostalCode, a.PostalCode)
	}
}

// addIdentifier knows a number by its system, or by its type in HL7's table 0203.
func (f *flatPatient) addIdentifier(id identifier) {
	is := func(code string) bool {
		return slices.ContainsFunc(id.Type.Coding, func(c struct{ Code string }) bool { return c.Code == code })
	}
	switch {
	case id.System == "http://hl7.org/fhir/sid/us-ssn" || is("SS"):
		addItem(&f.SSN, id.Value)
	case id.System == "https://fhir.nhs.uk/Id/nhs-number":
		addItem(&f.NHS, id.Value)
	case is("MR"):
		addItem(&f.MRN, id.Value)
	case is("PPN"):
		addItem(&f.Passport, id.Value)
	case is("DL"):
		addItem(&f.License, id.Value)
	}
}
