package bloomlink_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
)

// In the clinic's clusters, Camila has her twin's row, and lacks one of her own.
const (
	clinic = `id,name,birth_date,sex,mother_name
c1,Camila Duarte Nogueira,2001-09-18,F,Sueli Duarte
c2,Camila Duarte Nogeira,2001-09-18,F,Sueli Duarte
c3,Beatriz Duarte Nogueira,2001-09-18,F,Sueli Duarte
c4,Camila Duarte Prado,2001-09-18,F,Sueli Duarte
c5,Renato Vilela Sampaio,1978-01-30,M,Dalva Vilela
c6,Renato Vilela Sampaio,1978-01-30,M,Dalva Vilela
c7,Marta Queiroz Valente,1959-12-27,F,Alzira Queiroz
`
	clinicClusters = "id,cluster,probability\n" +
		"c1,c1,0.99\nc2,c1,0.98\nc3,c1,0.55\nc4,c4,0.6\nc5,c5,1\nc6,c5,1\nc7,c7,1\n"
	clinicLabels = "c1,c2,match,,,clinic,clinic\nc1,c3,not,,,clinic,clinic\nc1,c4,match,,,clinic,clinic\n"
)

func reviewOfClinic(t *testing.T) *reviewRun {
	r := newReviewRun(t)
	r.result, r.sources = r.write("clusters.csv", clinicClusters), []string{r.write("clinic.csv", clinic)}
	r.Doubtful = true
	return r
}

// shownIDs lists the rows of the next case, with a + before those of someone else.
func (r *reviewRun) shownIDs() (ids string) {
	state, _ := r.state()
	for _, row := range state.Rows {
		ids += map[bool]string{true: " ", false: " +"}[row.Own] + row.ID
	}
	return strings.TrimSpace(ids)
}

func (r *reviewRun) wantShown(want string) {
	if r.Helper(); r.shownIDs() != want {
		r.Fatalf("the page shows %q, want %q", r.shownIDs(), want)
	}
}

func TestReviewOfPeopleResumesAndUndoesWholeDecisions(t *testing.T) {
	r := reviewOfClinic(t).start()
	r.wantShown("c1 c2 c3 +c4")
	r.post(1, "save?same=0000", http.StatusBadRequest)
	r.post(1, "match", http.StatusNotFound)
	r.act("save?same=0110")
	r.wantLabels("c1,c2,not,,,clinic,clinic\nc2,c3,match,,,clinic,clinic\nc2,c4,not,,,clinic,clinic\n")
	r.start().wantShown("c5 c6")
	r.act("unsure", "undo", "undo", "save?same=1101")
	r.wantLabels(clinicLabels)
	r.act("save?same=11")
	if got := r.start().review.Summary(); got.People != 2 || got.Match != 1 || got.Not != 1 || r.shownIDs() != "" {
		t.Errorf("got %+v", got)
	}
}

func TestStoredChecksStillPass(t *testing.T) {
	r := reviewOfClinic(t)
	const stored = "id_a,id_b,label,stratum,stratum_size,source_a,source_b,check_a,check_b\n" +
		"c5,c6,not,,,clinic,clinic,czamiibfr,wgppgukvh\n"
	r.write("labels.csv", stored)
	if got := r.start().review.Summary(); got.Not != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestReviewOfPeopleGoesByRowNumbers(t *testing.T) {
	r, numbered := reviewOfClinic(t), strings.NewReplacer("\nc", "\n", ",c1", ",1", ",c4", ",4", ",c5", ",5")
	var table string
	for line := range strings.Lines(clinic) {
		table += line[len("id,"):]
	}
	r.write("clinic.csv", table)
	r.write("clusters.csv", numbered.Replace(clinicClusters))
	r.start().wantShown("1 2 3 +4")
}

func TestMaskedReviewOfPeopleSendsNoIDsOrNames(t *testing.T) {
	r := reviewOfClinic(t)
	r.Masked = true
	r.start().act("save?same=1110", "undo")
	_, body := r.state()
	for _, secret := range []string{"c1", "Cam", "Bea", "Duarte", "2001"} {
		if strings.Contains(body, secret) {
			t.Errorf("%q is in %s", secret, body)
		}
	}
}

func TestDecisionsOnPeopleFeedADeduplication(t *testing.T) {
	r := reviewOfClinic(t)
	r.sources = append(r.sources, r.write("school.csv", "id;surname;given_name;birth_date\n"+
		"c1;Sampaio;Renato;30/01/1978\nc2;Valente;Marta;27/12/1959\n"))
	dedupe := func(labels string) string {
		clusters, err := bloomlink.DedupeSources(t.Context(), r.sources, bloomlink.Options{Labels: labels})
		r.must(err)
		var table strings.Builder
		r.must(clusters.WriteCSV(&table))
		return table.String()
	}
	r.write("clusters.csv", dedupe(""))
	r.start().keepOnlyFirstRows()
	r.write("clusters.csv", dedupe(r.Labels))
	e, err := bloomlink.EvaluateResult(t.Context(), r.result, r.sources, bloomlink.Reference{Labels: r.Labels},
		bloomlink.Options{})
	r.must(err)
	if e.ByPerson.WronglyMerged != 0 || !strings.Contains(r.labels(), ",not,,,clinic,school,") {
		t.Errorf("got %+v from %s", e.ByPerson, r.labels())
	}
}

func TestDecisionsOnARegisterFeedIt(t *testing.T) {
	r := reviewOfClinic(t)
	registerOf := func(table string) string {
		dir := filepath.Join(t.TempDir(), "cohort")
		batches := []bloomlink.Batch{{Path: r.write("clinic.csv", table)}}
		_, err := bloomlink.AddToRegister(t.Context(), dir, batches, bloomlink.Options{})
		r.must(err)
		return dir
	}
	r.result, r.sources = registerOf(clinic), nil
	r.start().keepOnlyFirstRows()
	_, err := bloomlink.DecideInRegister(t.Context(), r.result, r.Labels, bloomlink.DecideOptions{})
	r.must(err)
	register, err := bloomlink.OpenRegister(r.result)
	r.must(err)
	defer register.Close()
	people := map[string]string{}
	for row, err := range register.Members(t.Context(), bloomlink.ExportOptions{}) {
		r.must(err)
		people[row.ID] = row.Person
	}
	if people["c5"] == people["c6"] {
		t.Errorf("the people are %v after %s", people, r.labels())
	}

	other := registerOf(strings.NewReplacer("Renato", "Otavio", "1978", "1964").Replace(clinic))
	_, err = bloomlink.DecideInRegister(t.Context(), other, r.Labels, bloomlink.DecideOptions{})
	r.wantError(err, "is not the one that was judged")
}

// keepOnlyFirstRows takes every row but the first out of each person.
func (r *reviewRun) keepOnlyFirstRows() {
	for state, _ := r.state(); state.Rows != nil; state, _ = r.state() {
		r.act("save?same=1" + strings.Repeat("0", len(state.Rows)-1))
	}
}
