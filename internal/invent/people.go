package invent

import (
	"math/rand/v2"
	"time"
)

// person holds a person's true values, before clerical errors.
type person struct {
	given, maternal, paternal string
	birth, sex, mother, town  string
	// own and mothers count the person and their mother among everyone in the world, from 1.
	own, mothers int
}

// world holds the seeded random generator that everything is drawn from.
type world struct {
	*rand.Rand
	female, male, surnames, towns vocabulary
	// twins is the probability that a child is the twin of the one before, and noise scales every error.
	twins, noise float64
	born         int
}

func newWorld(seed uint64) *world {
	random := rand.New(rand.NewPCG(seed, 0))
	return &world{
		Rand:     random,
		female:   newVocabulary(random, 4000, femaleEndings),
		male:     newVocabulary(random, 4000, maleEndings),
		surnames: newVocabulary(random, 20000, surnameEndings),
		towns:    newVocabulary(random, 1500, townEndings),
		twins:    0.03,
		noise:    1,
	}
}

func (w *world) chance(p float64) bool { return w.Float64() < p }

func (w *world) errs(p float64) bool { return w.chance(p * w.noise) }

func (w *world) nextBorn() int {
	w.born++
	return w.born
}

// people returns whole families, in random order.
func (w *world) people(n int) []person {
	people := make([]person, 0, n+8)
	for len(people) < n {
		people = w.appendFamily(people)
	}
	people = people[:n]
	w.Shuffle(n, func(i, j int) { people[i], people[j] = people[j], people[i] })
	return people
}

// appendFamily adds a couple and up to four children, a few of them twins.
func (w *world) appendFamily(people []person) []person {
	town, year := w.towns.draw(), 1930+w.IntN(55)
	mother, father := w.adult("F", year, town), w.adult("M", year-3+w.IntN(6), town)
	people = append(people, mother, father)
	taken := map[string]bool{mother.given: true, father.given: true}
	child := person{maternal: mother.paternal, paternal: father.paternal, mother: mother.name(), town: town}
	year += 18
	for i := range w.IntN(5) {
		if twin := i > 0 && w.chance(w.twins); !twin {
			year += 1 + w.IntN(4)
			child.birth = w.day(year)
		}
		child.sex = pick(w.Rand, []string{"F", "M"})
		for child.given = w.givenName(child.sex); taken[child.given]; {
			child.given = w.givenName(child.sex)
		}
		taken[child.given] = true
		child.own, child.mothers = w.nextBorn(), mother.own
		people = append(people, child)
	}
	return people
}

func (w *world) adult(sex string, year int, town string) person {
	mother := person{given: w.female.draw(), maternal: w.surnames.draw(), paternal: w.surnames.draw()}
	return person{
		given: w.givenName(sex), maternal: mother.paternal, paternal: w.surnames.draw(), birth: w.day(year),
		sex: sex, mother: mother.name(), town: town, own: w.nextBorn(), mothers: w.nextBorn(),
	}
}

func (w *world) givenName(sex string) string {
	if sex == "F" {
		return w.female.draw()
	}
	return w.male.draw()
}

func (w *world) day(year int) string {
	return time.Date(year, time.January, 1+w.IntN(365), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func (p person) name() string {
	if p.maternal == "" {
		return p.given + " " + p.paternal
	}
	return p.given + " " + p.maternal + " " + p.paternal
}
