package invent

import (
	"fmt"
	"math/rand/v2"
	"strconv"
)

// SurveyWaves returns two waves of a survey of so many people each, of whom some are in both. It has no
// names, and its codes depend on each other: a district lies in a region, and a trade in a sector.
func SurveyWaves(seed uint64, rows, shared int) (a, b Table) {
	random := rand.New(rand.NewPCG(seed, 5))
	header := []string{
		"id", "birth_year", "sex", "district", "region", "birthplace", "trade", "sector", "grade", "tenure",
	}
	a.Header, b.Header = header, header
	for who := range 2*rows - shared {
		codes := respondent(random)
		if who < rows {
			a.Rows = append(a.Rows, interview(random, fmt.Sprintf("a%d-0", who), codes))
		}
		if who >= rows-shared {
			b.Rows = append(b.Rows, interview(random, fmt.Sprintf("b%d-0", who), codes))
		}
	}
	return a, b
}

// respondent returns the true codes of a person, in the order of the survey's columns.
func respondent(random *rand.Rand) []int {
	mostly := func(code, choices int) int {
		if random.IntN(10) == 0 {
			return random.IntN(choices)
		}
		return code
	}
	year, district, trade := 1940+random.IntN(60), random.IntN(36), random.IntN(30)
	region, sector := district/3, trade/3
	return []int{
		year, random.IntN(2), district, region, mostly(region, 12), trade, sector, mostly(trade%6, 6), random.IntN(12),
	}
}

// interview writes a person's codes down. Now and then an answer is somebody else's.
func interview(random *rand.Rand, id string, codes []int) []string {
	row, stranger := []string{id}, respondent(random)
	for i, code := range codes {
		if i > 1 && random.IntN(100) == 0 {
			code = stranger[i]
		}
		row = append(row, strconv.Itoa(code+1))
	}
	return row
}

// Recode gives new numbers to all but the first four codes of a column.
func (t Table) Recode(column string) Table {
	return t.Set(column, func(row Row) string {
		if code, _ := strconv.Atoi(row(column)); code > 4 {
			return strconv.Itoa(code + 20)
		}
		return row(column)
	})
}
