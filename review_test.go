package bloomlink_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/review"
)

const (
	reviewedA = `id,name,birth_date,sex,mother_name
left1,Zuleide <script>alert(1)</script> Quaresma,1984-03-25,F,Hermengarda Xavier
left2,Bartolomeu Figueira,1971-11-30,M,Ondina Figueira
left3,Clotilde Vasques,1990-01-17,F,Iolanda Vasques
`
	reviewedB = `id;given_name;surname;birth_date;sex;mother_name
right1;ZULEIDE <script>alert(1)</script>;QUAREZMA;25/03/1984;female;
right2;Bartolomeu;Figueira;30/11/1977;male;Ondina Figueira
right3;Matilde;Vasques;17/01/1990;female;Iolanda Vasques
`
	reviewedLinks = "id_a,id_b,probability,linked\nleft1,right1,0.9971,true\nleft2,right2,0.6,true\n" +
		"left3,right3,0.3,false\n"

	firstLabel  = "left1,right1,match,linked 0.99 and over,1\n"
	secondLabel = "left2,right2,not,linked 0.5 to 0.8,1\n"
)

type reviewRun struct {
	*testing.T
	// result is links, clusters or a register, and sources are the files that it was made from.
	result  string
	sources []string
	bloomlink.ReviewOptions
	review *bloomlink.Review
	url    string
	stop   func()
}

func newReviewRun(t *testing.T) *reviewRun {
	return &reviewRun{
		T: t, result: save(t, []byte(reviewedLinks)),
		sources:       []string{save(t, []byte(reviewedA)), save(t, []byte(reviewedB))},
		stop:          func() {},
		ReviewOptions: bloomlink.ReviewOptions{Labels: filepath.Join(t.TempDir(), "labels.csv"), Sample: 10},
	}
}

func (r *reviewRun) open() (*bloomlink.Review, error) {
	if r.sources == nil {
		return bloomlink.OpenRegisterReview(r.Context(), r.result, r.ReviewOptions, bloomlink.Options{})
	}
	return bloomlink.OpenReviewOf(r.Context(), r.result, r.sources, r.ReviewOptions, bloomlink.Options{})
}

func (r *reviewRun) must(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

// start ends the review that is running, if one is, and serves a new one.
func (r *reviewRun) start() *reviewRun {
	r.stop()
	opened, err := r.open()
	r.must(err)
	ctx, cancel := context.WithCancel(r.Context())
	ready, done := make(chan string, 1), make(chan struct{})
	go func() {
		defer close(done)
		defer close(ready)
		if err := opened.Serve(ctx, 0, func(url string) { ready <- url }); err != nil {
			r.Error(err)
		}
	}()
	r.review, r.url, r.stop = opened, <-ready, func() { cancel(); <-done; opened.Close() }
	r.Cleanup(r.stop)
	return r
}

func (r *reviewRun) send(method, url string, change func(*http.Request)) (*http.Response, string) {
	request, err := http.NewRequest(method, url, nil)
	r.must(err)
	change(request)
	response, err := http.DefaultClient.Do(request)
	r.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	r.must(err)
	return response, string(body)
}

func asIs(*http.Request) {}

func (r *reviewRun) state() (state review.State, body string) {
	_, body = r.send("GET", r.url+"state", asIs)
	r.must(json.Unmarshal([]byte(body), &state))
	return state, body
}

func (r *reviewRun) post(turn int, action string, want int) {
	r.Helper()
	response, body := r.send("POST", fmt.Sprintf("%sturns/%d/%s", r.url, turn, action), asIs)
	if response.StatusCode != want {
		r.Fatalf("%s at turn %d: got %s, want %d: %s", action, turn, response.Status, want, body)
	}
}

func (r *reviewRun) act(actions ...string) {
	r.Helper()
	for _, action := range actions {
		state, _ := r.state()
		r.post(state.Turn, action, http.StatusOK)
	}
}

func (r *reviewRun) wantLabels(want string) {
	r.Helper()
	_, lines, _ := strings.Cut(r.labels(), "\n")
	if got := checks.ReplaceAllString(lines, "\n"); got != want {
		r.Fatalf("the labels are %q; want %q", got, want)
	}
}

var checks = regexp.MustCompile(",[a-z]{9},[a-z]{9}\n")

func (r *reviewRun) labels() string {
	content, err := os.ReadFile(r.Labels)
	r.must(err)
	return string(content)
}

// write saves a file under a name of its own, beside the labels.
func (r *reviewRun) write(name, content string) string {
	path := filepath.Join(filepath.Dir(r.Labels), name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// link makes the links of the sources, as link --candidates does.
func (r *reviewRun) link() {
	var links strings.Builder
	r.must(link(r.T, r.sources[0], r.sources[1], bloomlink.Options{Candidates: true}).WriteCSV(&links))
	r.result = r.write("links.csv", links.String())
}

func (r *reviewRun) evaluate() (*bloomlink.Evaluation, error) {
	reference := bloomlink.Reference{Labels: r.Labels}
	return bloomlink.Evaluate(r.Context(), r.result, r.sources[0], r.sources[1], reference, bloomlink.Options{})
}

func (r *reviewRun) wantError(err error, want string) {
	if r.Helper(); err == nil || !strings.Contains(err.Error(), want) {
		r.Errorf("got %v, want %q", err, want)
	}
}

func TestReviewAdmitsOnlyItsOwnPage(t *testing.T) {
	r := newReviewRun(t).start()
	root := r.url[:strings.LastIndex(r.url[:len(r.url)-1], "/")+1]
	for _, test := range []struct {
		method, url string
		change      func(*http.Request)
		want        int
	}{
		{"GET", r.url, asIs, 200},
		{"GET", strings.TrimSuffix(r.url, "/"), asIs, 200},
		{"GET", r.url, func(r *http.Request) { r.Host = "localhost:" + r.URL.Port() }, 200},
		{"GET", r.url, func(r *http.Request) { r.Host = "other.example:" + r.URL.Port() }, 403},
		{"GET", root, asIs, 403},
		{"GET", root + "state", asIs, 403},
		{"POST", root + "WRONG/turns/1/match", asIs, 403},
		{"POST", r.url + "turns/1/match", func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "cross-site") }, 403},
		{"GET", r.url + "turns/1/match", asIs, 405},
		{"POST", r.url + "turns/1/maybe", asIs, 404},
	} {
		response, _ := r.send(test.method, test.url, test.change)
		h := response.Header
		if response.StatusCode != test.want || h.Get("Cache-Control") != "no-store" ||
			h.Get("Referrer-Policy") != "no-referrer" ||
			!strings.HasPrefix(h.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s %s: got %s with %v, want %d", test.method, test.url, response.Status, h, test.want)
		}
	}
	if r.wantLabels(""); !strings.HasPrefix(r.url, "http://127.0.0.1:") {
		t.Errorf("serves at %s", r.url)
	}
}

func TestMaskedReviewSendsOnlyWhatDiffers(t *testing.T) {
	r := newReviewRun(t)
	r.Masked = true
	r.start()
	for _, want := range []string{"sZ", "17", "Ma"} {
		state, body := r.state()
		var sent string
		for _, field := range state.Rows[1].Fields {
			for _, run := range append(field.Sides[0].Runs, field.Sides[1].Runs...) {
				sent += strings.Trim(run.Text, "•- ")
			}
		}
		if sent != want || strings.Contains(body, "left") || strings.Contains(body, "right") ||
			strings.Contains(body, "0.9971") {
			t.Errorf("sent %q, want %q, in %s", sent, want, body)
		}
		r.act("match")
	}
}

func TestStaleRequestsLabelNothing(t *testing.T) {
	r := newReviewRun(t).start()
	r.post(1, "undo", http.StatusConflict)
	r.post(1, "match", http.StatusOK)
	r.post(1, "match", http.StatusConflict)
	r.post(1, "undo", http.StatusConflict)
	r.wantLabels(firstLabel)
	r.act("not", "unsure")
	r.post(4, "match", http.StatusConflict)
	want := bloomlink.ReviewSummary{Pairs: 3, Match: 1, Not: 1, Unsure: 1, Estimated: true, Precision: 0.5}
	got := r.review.Summary()
	if want.Low, want.High = got.Low, got.High; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestReviewResumes(t *testing.T) {
	r := newReviewRun(t).start()
	r.act("match", "match", "undo")
	r.start().act("not")
	r.wantLabels(firstLabel + secondLabel)
	r.start().act("undo", "undo")
	r.wantLabels("")
	if info, err := os.Stat(r.Labels); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the labels are %v, %v", info.Mode(), err)
	}
}

func TestReviewResumesAfterACrashAtAnyByte(t *testing.T) {
	r := newReviewRun(t).start()
	r.act("match")
	whole := r.labels()
	for cut := range len(whole) {
		r.stop()
		r.write("labels.csv", whole[:cut])
		if r.start().review.Summary().Match == 0 {
			r.act("match")
		}
		r.act("not")
		if got := r.start().review.Summary(); got.Match != 1 || got.Not != 1 {
			t.Fatalf("cut at %d: got %+v from %q", cut, got, r.labels())
		}
	}
}

func TestReviewKeepsALastLineWithNoBreak(t *testing.T) {
	r := newReviewRun(t)
	for _, end := range []string{strings.TrimSpace(firstLabel), firstLabel + "left2,ri"} {
		r.stop()
		r.write("labels.csv", linkfile.LabelsHeader+end)
		slices.Reverse(r.sources)
		if _, err := r.open(); err == nil || r.labels() != linkfile.LabelsHeader+end {
			t.Fatalf("a start that ended in %v left %q", err, r.labels())
		}
		slices.Reverse(r.sources)
		r.start().act("not")
		r.wantLabels(firstLabel + secondLabel)
	}
}

// reviewOfInvented links two invented files that have no ids.
func reviewOfInvented(t *testing.T, seed uint64) *reviewRun {
	r := newReviewRun(t)
	a, b := invent.Pair(seed, 1500, 0.5)
	for i, register := range []invent.Register{a, b} {
		table := regexp.MustCompile("(?m)^[^,\n]*,").ReplaceAll(register.AppendCSV([]byte(invent.Header)), nil)
		r.sources[i] = r.write(fmt.Sprint(i, "/data.csv"), string(table))
	}
	r.link()
	return r
}

func TestReviewAndEvaluateGiveOneInterval(t *testing.T) {
	r := reviewOfInvented(t, 1)
	r.Sample = 20
	r.start()
	for turn := range r.Sample {
		r.act([]string{"match", "match", "not", "unsure", "match"}[turn%5])
		e, err := r.evaluate()
		r.must(err)
		s := r.review.Summary()
		got := [3]float64{float64(e.PPV.Value), float64(e.PPV.Low), float64(e.PPV.High)}
		if want := [3]float64{s.Precision, s.Low, s.High}; got != want {
			t.Fatalf("after %d decisions evaluate gives %v, and the page %v", turn+1, got, want)
		}
	}
}

func TestUnsurePairIsReplacedFromItsStratum(t *testing.T) {
	r := reviewOfInvented(t, 1)
	r.Sample = 1
	r.start().act("unsure", "unsure")
	r.start().act("match")
	got := r.review.Summary()
	if got.Pairs != 3 || !got.Estimated || strings.Count(r.labels(), "linked 0.99 and over") != 3 {
		t.Errorf("got %+v from %s", got, r.labels())
	}
	if r.act("undo", "undo"); r.review.Summary().Pairs != 2 {
		t.Errorf("after undoing: %+v", r.review.Summary())
	}
}

func TestFilesOfOneNameGetTwoHeadings(t *testing.T) {
	state, _ := reviewOfInvented(t, 1).start().state()
	if a, b := state.Rows[0].File, state.Rows[1].File; filepath.ToSlash(a+" "+b) != "0/data.csv 1/data.csv" {
		t.Errorf("the headings are %q and %q", a, b)
	}
}

func TestLinksAndLabelsAreBoundToTheirFiles(t *testing.T) {
	r, other := reviewOfInvented(t, 1), reviewOfInvented(t, 2)
	r.Sample, r.Doubtful, other.Doubtful = 1, true, true
	r.start().act("match")
	r.stop()
	refusedEverywhere := func(want string) {
		t.Helper()
		_, err := other.open()
		other.wantError(err, want)
		_, err = other.evaluate()
		other.wantError(err, want)
		options := bloomlink.Options{Labels: other.Labels}
		_, err = bloomlink.Link(t.Context(), other.sources[0], other.sources[1], options)
		other.wantError(err, want)
	}
	other.write("labels.csv", r.labels())
	refusedEverywhere("is not the one that was judged")

	links, err := os.ReadFile(r.result)
	r.must(err)
	unchecked := linkfile.LabelsHeader
	for _, pair := range regexp.MustCompile(`(?m)^(\d+,\d+),.*true$`).FindAllSubmatch(links, 12) {
		unchecked += string(pair[1]) + ",match,,\n"
	}
	other.write("labels.csv", unchecked)
	refusedEverywhere("seem to be for other files")
	r.write("labels.csv", unchecked)
	r.start().stop()

	slices.Reverse(r.sources)
	_, err = r.open()
	r.wantError(err, "its sure pairs are no more alike than strangers")
	_, err = r.evaluate()
	r.wantError(err, "its sure pairs are no more alike than strangers")
}

func TestLabelsOutliveACorrectionAndANewColumn(t *testing.T) {
	r := newReviewRun(t).start()
	r.act("match", "not")
	corrected := strings.NewReplacer("Bartolomeu", "Bartolomeo", "\n", ",note\n").Replace(reviewedA)
	r.sources[0] = r.write("a.csv", corrected)
	r.start().act("not")
}

func TestReviewResumesLabelsSavedByASpreadsheet(t *testing.T) {
	r := newReviewRun(t)
	saved := "\ufeff" + strings.ReplaceAll(linkfile.LabelsHeader+firstLabel, "\n", "\r\n")
	r.must(os.WriteFile(r.Labels, []byte(saved), 0o600))
	r.start().act("not")
	r.start().act("undo", "undo", "not")
	if got := r.start().review.Summary(); got.Match != 0 || got.Not != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestDoubtfulPairsHaveNoStratum(t *testing.T) {
	r := newReviewRun(t)
	r.Doubtful = true
	r.start().act("match", "not")
	r.wantLabels("left2,right2,match,,\nleft3,right3,not,,\n")
	r.Doubtful = false
	r.start().act("match", "not")
	r.wantLabels("left2,right2,match,,\nleft3,right3,not,,\n" + firstLabel + secondLabel)
}

func TestReviewStopsAtLabelsChangedByAnother(t *testing.T) {
	r := newReviewRun(t).start()
	r.must(os.WriteFile(r.Labels, []byte(linkfile.LabelsHeader+secondLabel), 0o600))
	r.post(1, "match", http.StatusInternalServerError)
	r.wantLabels(secondLabel)
}

func TestReviewRefusals(t *testing.T) {
	file := func(content string) string { return save(t, []byte(content)) }
	for want, change := range map[string]func(*reviewRun){
		"another review is writing": func(r *reviewRun) { r.start() },
		"input":                     func(r *reviewRun) { r.Labels = r.sources[0] },
		"starts with the line":      func(r *reviewRun) { r.Labels = file("some notes") },
		"ordinary file":             func(r *reviewRun) { r.Labels = "-" },
		"line 2: this pair was draw": func(r *reviewRun) {
			r.Labels = file(linkfile.LabelsHeader + "x,y,not,linked 0.5 to 0.8,7\n")
		},
		"line 2: these files lack a row": func(r *reviewRun) {
			r.Doubtful, r.Labels = true, file(linkfile.LabelsHeader+"x,y,match,,\n")
		},
		"has no row with the id": func(r *reviewRun) { slices.Reverse(r.sources) },
		`line 5: the id "left2" is repeated from line 3`: func(r *reviewRun) {
			r.sources[0] = file(reviewedA + "left2,Ondina Figueira,1950-02-11,F,\n")
		},
		"these are links":         func(r *reviewRun) { r.sources = r.sources[:1] },
		"from 1 to 10000 pairs":   func(r *reviewRun) { r.Sample = 0 },
		"no pairs to review":      func(r *reviewRun) { r.result = file("id_a,id_b,probability\n") },
		"line 2: the probability": func(r *reviewRun) { r.result = file("id_a,id_b,probability\nleft1,right1,NaN\n") },
	} {
		r := newReviewRun(t)
		change(r)
		_, err := r.open()
		r.wantError(err, want)
	}
}
