package schema

import (
	_ "embed"
	"strings"

	"github.com/bloomlink/bloomlink/internal/names"
)

// tag is a set of things that the words of a header can say.
type tag uint64

const (
	tFiller tag = 1 << iota // known, and of no consequence
	tAlone                  // means something only as the whole header
	tID
	tGroup // identifies more than one row
	tNumber
	tCode
	tName
	tGiven
	tMiddle
	tSurname
	tSuffix
	tAlias
	tMother
	tFather
	tOther // someone or something else
	tBirth
	tDate
	tYear
	tMonth
	tDay
	tAge
	tEvent
	tUpkeep // when the row was touched
	tSex
	tHome
	tPlace
	tAddress
	tStreet
	tHouse
	tUnit
	tPostcode
	tPersonal // a number issued to a person
	tContact
	tAmount
	tNotes
	tDerived
	tPerson // the one whom a row describes
)

type meaning struct {
	tags  tag
	topic string
}

// tagsByLabel gives the tag that each label in headers.txt stands for.
var tagsByLabel = map[string]tag{
	"filler": tFiller, "alone": tAlone, "id": tID, "group": tGroup, "number": tNumber,
	"code": tCode, "name": tName, "given": tGiven, "middle": tMiddle, "surname": tSurname,
	"suffix": tSuffix, "alias": tAlias, "mother": tMother, "father": tFather, "other": tOther,
	"birth": tBirth, "date": tDate, "year": tYear, "month": tMonth, "day": tDay,
	"age": tAge, "event": tEvent, "upkeep": tUpkeep, "sex": tSex, "home": tHome,
	"place": tPlace, "address": tAddress, "street": tStreet, "house": tHouse, "unit": tUnit,
	"postcode": tPostcode, "personal": tPersonal, "contact": tContact, "amount": tAmount, "notes": tNotes,
	"derived": tDerived, "person": tPerson,
}

//go:embed headers.txt
var headerWords string

// vocabulary holds the meaning of each word that headers are known to use.
var vocabulary = func() map[string]meaning {
	meanings := map[string]meaning{}
	for labels, words := range names.Entries(headerWords) {
		labels, topic, _ := strings.Cut(labels, " = ")
		m := meaning{topic: topic}
		for label := range strings.FieldsSeq(labels) {
			if tagsByLabel[label] == 0 {
				panic("headers.txt has the unknown label " + label)
			}
			m.tags |= tagsByLabel[label]
		}
		for _, word := range words {
			meanings[word] = m
		}
	}
	return meanings
}()
