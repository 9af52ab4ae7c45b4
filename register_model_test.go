package bloomlink_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

var histories = flag.Int("histories", 2, "how many random histories of a register to check")

func TestRegisterKeepsItsPromises(t *testing.T) {
	for seed := range uint64(*histories) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := newHistory(t, seed)
			h.add(1 + 60*int(seed%2))
			steps := []func(){
				func() { h.add(1 + h.rand.IntN(4)) }, func() { h.add(1 + h.rand.IntN(4)) }, func() { h.add(25) },
				h.replace, h.decide, h.decide, h.decide, h.remove, h.rebuild,
			}
			for range 20 {
				steps[h.rand.IntN(len(steps))]()
			}
		})
	}
}

// rowKey is a row's source and its id.
type rowKey [2]string

type ruling struct {
	rows  [2]rowKey
	match bool
}

// history is a register, and a simple model of what it has promised.
type history struct {
	*testing.T
	rand   *rand.Rand
	dir    string
	header []string
	// unused has the rows yet to come, and rows those that are there.
	unused  [][]string
	rows    map[rowKey][]string
	rulings []ruling

	step    int
	people  map[rowKey]string
	born    map[string]int
	retired map[string]string
	log     []bloomlink.Change
}

func newHistory(t *testing.T, seed uint64) *history {
	a, _ := invent.Plan{Seed: seed, People: 150, Repeats: [2]float64{0.6}, Noise: 2}.Tables()
	h := &history{
		T: t, rand: rand.New(rand.NewPCG(seed, 0)), dir: filepath.Join(t.TempDir(), "register"), header: a.Header,
		unused: a.Rows, rows: map[rowKey][]string{}, born: map[string]int{}, retired: map[string]string{},
	}
	h.rand.Shuffle(len(h.unused), func(i, j int) { h.unused[i], h.unused[j] = h.unused[j], h.unused[i] })
	for _, row := range h.unused {
		row[0] += "." // so that no id is the start of another
	}
	return h
}

// keyOf spreads a person's rows over three sources.
func keyOf(row []string) rowKey {
	return rowKey{[]string{"visits", "visits", "tests", "claims"}[(row[0][len(row[0])-2]+row[0][1])%4], row[0]}
}

func (h *history) someRow() rowKey {
	keys := slices.SortedFunc(maps.Keys(h.rows), func(x, y rowKey) int { return slices.Compare(x[:], y[:]) })
	if len(keys) == 0 {
		return keyOf(h.unused[0])
	}
	return keys[h.rand.IntN(len(keys))]
}

// companion returns a row of the same person, if there is one.
func (h *history) companion(of rowKey) rowKey {
	for range 200 {
		if other := h.someRow(); other != of && h.people[other] == h.people[of] {
			return other
		}
	}
	return h.someRow()
}

func (h *history) add(n int) {
	n = min(n, len(h.unused)-3)
	if n > 0 {
		batch := h.unused[:n]
		h.unused = h.unused[n:]
		h.put(batch)
	}
}

// replace gives a row the values of another.
func (h *history) replace() {
	if key := h.someRow(); len(h.rows) > 0 {
		h.put([][]string{append([]string{key[1]}, h.rows[h.someRow()][1:]...)})
	}
}

func (h *history) put(rows [][]string) {
	bySource, causes := map[string][][]string{}, []rowKey{}
	for _, row := range rows {
		key := keyOf(row)
		bySource[key[0]], causes = append(bySource[key[0]], row), append(causes, key)
		h.rows[key] = row
	}
	options := bloomlink.Options{Sources: map[string]bloomlink.Source{}}
	var batches []bloomlink.Batch
	for _, name := range slices.Sorted(maps.Keys(bySource)) {
		options.Sources[name] = bloomlink.FromRows(h.header, bySource[name])
		batches = append(batches, bloomlink.Batch{Path: name})
	}
	update, err := bloomlink.AddToRegister(h.Context(), h.dir, batches, options)
	h.check("add", update, err, causes)
	for row := range update.Members() {
		if h.people[rowKey{row.Source, row.ID}] != row.Person {
			h.Fatalf("step %d: the batch lists %v", h.step, row)
		}
	}
	again := must(bloomlink.AddToRegister(h.Context(), h.dir, batches, options))
	if again.Saved || again.Unchanged != len(rows) {
		h.Fatalf("step %d: the same batch again gives %+v", h.step, again)
	}
}

func (h *history) decide() {
	r := ruling{[2]rowKey{h.someRow(), h.someRow()}, h.rand.IntN(2) == 0}
	switch h.rand.IntN(4) {
	case 0:
		r.rows[1] = keyOf(h.unused[h.rand.IntN(3)])
	case 1:
		r.rows[1], r.match = h.companion(r.rows[0]), false
	case 2:
		if len(h.rulings) > 0 {
			r.rows[1] = h.rulings[h.rand.IntN(len(h.rulings))].rows[0]
			r.rows[0] = h.companion(r.rows[1])
		}
	}
	if h.rows[r.rows[0]] == nil || r.rows[1][0] == "erased" {
		return
	}
	cells := slices.Concat(r.rows[0][:], r.rows[1][:])
	labels := save(h, fmt.Appendf(nil, "source_a,id_a,source_b,id_b,label\n%s,%t\n", strings.Join(cells, ","), r.match))
	update, err := bloomlink.DecideInRegister(h.Context(), h.dir, labels, bloomlink.DecideOptions{})
	h.rulings = append(h.rulings, r)
	classes := h.classes()
	broken := func(r ruling) bool { return !r.match && classes[r.rows[0]] == classes[r.rows[1]] }
	if slices.ContainsFunc(h.rulings, broken) {
		if h.rulings = h.rulings[:len(h.rulings)-1]; err == nil || !strings.Contains(err.Error(), "line 2") {
			h.Fatalf("step %d: a contradiction gives %v", h.step, err)
		}
		return
	}
	h.check("decide", update, err, r.rows[:])
}

// classes numbers the rows that were ruled on, so that matches share a number.
func (h *history) classes() map[rowKey]int {
	classes := map[rowKey]int{}
	for i, r := range h.rulings {
		classes[r.rows[0]], classes[r.rows[1]] = 2*i, 2*i+1
	}
	for range h.rulings {
		for _, r := range h.rulings {
			if least := min(classes[r.rows[0]], classes[r.rows[1]]); r.match {
				classes[r.rows[0]], classes[r.rows[1]] = least, least
			}
		}
	}
	return classes
}

func (h *history) remove() {
	key := h.someRow()
	if len(h.rulings) > 0 && h.rand.IntN(2) == 0 {
		key = h.rulings[h.rand.IntN(len(h.rulings))].rows[0]
	}
	if h.rows[key] == nil {
		return
	}
	delete(h.rows, key)
	for i := range h.rulings {
		for end, row := range h.rulings[i].rows {
			if row == key {
				h.rulings[i].rows[end][0] = "erased"
			}
		}
	}
	update, err := bloomlink.RemoveFromRegister(h.Context(), h.dir, key[0], key[1:], bloomlink.Options{})
	if h.check("remove", update, err, []rowKey{key}); folderHolds(h.dir, key[1]) {
		h.Fatalf("step %d: %v is still in a file", h.step, key)
	}
}

func (h *history) rebuild() {
	dry := must(bloomlink.RebuildRegister(h.Context(), h.dir, bloomlink.RebuildOptions{DryRun: true}))
	update, err := bloomlink.RebuildRegister(h.Context(), h.dir, bloomlink.RebuildOptions{})
	h.check("rebuild", update, err, slices.Collect(maps.Keys(h.rows)))
	same := func(x, y bloomlink.Change) bool { return x.Person == y.Person && x.Into == y.Into }
	if !slices.EqualFunc(dry.Changes(), update.Changes(), same) {
		h.Fatalf("step %d: the dry run foretold %v, not %v", h.step, dry.Changes(), update.Changes())
	}
}

// check holds the register to its promises, after a change that concerned some rows.
func (h *history) check(what string, update *bloomlink.RegisterUpdate, err error, causes []rowKey) {
	h.step++
	require := func(holds bool, promise string, details ...any) {
		if !holds {
			h.Fatalf("step %d, %s: broke the promise that %s: %v", h.step, what, promise, details)
		}
	}
	require(err == nil, "it works", err)
	register := must(bloomlink.OpenRegister(h.dir))
	defer register.Close()
	before, live := h.people, map[string]int{}
	h.people = peopleOf(h.T, register)
	for key, person := range h.people {
		_, retired := h.retired[person]
		require(h.rows[key] != nil && !retired, "only live rows and ids are listed", key, person)
		if live[person]++; h.born[person] == 0 {
			h.born[person] = h.step
		}
	}
	require(len(h.people) == len(h.rows) && len(live) == register.People(), "all are counted")
	for person, rows := range live {
		for _, err := range register.Members(h.Context(), bloomlink.ExportOptions{Person: person}) {
			require(err == nil, "a person can be listed", err)
			rows--
		}
		require(rows == 0, "a person lists all their rows", person)
	}

	h.log = append(h.log, update.Changes()...)
	require(slices.Equal(h.log, must(register.Log(""))), "the log only grows")
	concerned := func(person string) bool {
		has := func(key rowKey) bool { return before[key] == person || h.people[key] == person }
		return slices.ContainsFunc(causes, has)
	}
	logged := map[[2]string]bool{}
	for _, change := range update.Changes() {
		logged[[2]string{change.Person, change.Into}] = true
		// A decision may carry a change on to the people of its other row.
		require(concerned(change.Person) || concerned(change.Into) || len(h.rulings) > 0, "changes have causes", change)
		if change.Kind != "split" {
			h.retired[change.Person] = change.Into
			require(h.born[change.Into] <= h.born[change.Person], "the older id survives", change)
		} else {
			require(what != "add" || update.Replaced+len(h.rulings) > 0, "a new row splits nobody", change)
		}
	}
	for key, was := range before {
		is, there := h.people[key]
		require(!there || is == was || logged[[2]string{was, is}], "each change of id is logged", key, was, is)
	}
	for person := range h.born {
		want := person
		for into, retired := h.retired[want]; retired; into, retired = h.retired[want] {
			want = into
		}
		require(must(register.Resolve(person)) == want && (want == "" || live[want] > 0), "ids resolve", person, want)
	}

	personOf, classes := map[int]string{}, h.classes()
	for key, class := range classes {
		if person, there := h.people[key]; there {
			require(personOf[class] == "" || personOf[class] == person, "matches hold", key)
			personOf[class] = person
		}
	}
	for _, r := range h.rulings {
		x, y := personOf[classes[r.rows[0]]], personOf[classes[r.rows[1]]]
		require(r.match || x == "" || x != y, "different people stay apart", r)
	}
}
