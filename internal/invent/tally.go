package invent

import "fmt"

// Tally compares a result with the truth. A link is a pair of rows.
type Tally struct {
	// Right, Made and Wanted count the true links that were made, all that were made, and all that are true.
	Right, Made, Wanted int
	// False counts the wrong links, or the rows in a wrong cluster. Promised is what the probabilities expect.
	False    int
	Promised float64
	// Sure and SureFalse count those with a probability of 0.99 or more.
	Sure, SureFalse int
}

// NewTally returns an empty tally for linking two tables.
func NewTally(a, b Table) *Tally {
	t, rows := new(Tally), map[string]int{}
	for _, id := range a.IDs() {
		rows[PersonOf(id)]++
	}
	for _, id := range b.IDs() {
		t.Wanted += rows[PersonOf(id)]
	}
	return t
}

// Link counts a link between two ids.
func (t *Tally) Link(a, b string, probability float64) {
	right := SamePerson(a, b)
	if t.Made++; right {
		t.Right++
	}
	t.judge(right, probability)
}

// Member is a row of a deduplicated table.
type Member struct {
	ID, Cluster string
	Probability float64
}

// TallyClusters judges every row of a table. A row with company is rightly placed if
// at least half of that is its own person.
func TallyClusters(members []Member) *Tally {
	t := new(Tally)
	inCluster, ofPerson, both := map[string]int{}, map[string]int{}, map[[2]string]int{}
	for _, m := range members {
		who := PersonOf(m.ID)
		key := [2]string{who, m.Cluster}
		t.Right, t.Made, t.Wanted = t.Right+both[key], t.Made+inCluster[m.Cluster], t.Wanted+ofPerson[who]
		both[key]++
		inCluster[m.Cluster]++
		ofPerson[who]++
	}
	for _, m := range members {
		if company := inCluster[m.Cluster] - 1; company > 0 {
			own := both[[2]string{PersonOf(m.ID), m.Cluster}] - 1
			t.judge(2*own >= company, m.Probability)
		}
	}
	return t
}

func (t *Tally) judge(right bool, probability float64) {
	wrong := 1
	if right {
		wrong = 0
	}
	t.False, t.Promised = t.False+wrong, t.Promised+1-probability
	if probability >= 0.99 {
		t.Sure, t.SureFalse = t.Sure+1, t.SureFalse+wrong
	}
}

// F1 returns the harmonic mean of precision and recall.
func (t *Tally) F1() float64 { return f1(t.Right, t.Made, t.Wanted) }

// Honest reports whether the errors are between a third of those promised and twice them, and
// at most 0.5% of the links at 0.99 or more. Small counts get some slack.
func (t *Tally) Honest() bool {
	made := float64(t.False)
	return made <= 2*t.Promised+20 && t.Promised <= 3*made+50 && t.SureFalse <= t.Sure/200+3
}

func (t *Tally) String() string {
	return fmt.Sprintf("F1 %.4f, %d missed, %d false (%d of them sure), %.1f promised",
		t.F1(), t.Wanted-t.Right, t.False, t.SureFalse, t.Promised)
}
