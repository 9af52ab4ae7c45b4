package bloomlink_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/browsertest"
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
	links, a, b string
	bloomlink.ReviewOptions
	review *bloomlink.Review
	url    string
	stop   func()
}

func newReviewRun(t *testing.T) *reviewRun {
	return &reviewRun{
		T: t, links: save(t, []byte(reviewedLinks)), a: save(t, []byte(reviewedA)), b: save(t, []byte(reviewedB)),
		stop:          func() {},
		ReviewOptions: bloomlink.ReviewOptions{Labels: filepath.Join(t.TempDir(), "labels.csv"), Sample: 10},
	}
}

func (r *reviewRun) open() (*bloomlink.Review, error) {
	return bloomlink.OpenReview(r.Context(), r.links, r.a, r.b, r.ReviewOptions, bloomlink.Options{})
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
	if got, err := os.ReadFile(r.Labels); string(got) != linkfile.LabelsHeader+want {
		r.Fatalf("the labels are %q, %v; want %q", got, err, want)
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
	for _, want := range []string{"sZ", "17", "CloMa"} {
		state, body := r.state()
		var sent string
		for _, field := range state.Fields {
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
	r, whole := newReviewRun(t), linkfile.LabelsHeader+firstLabel
	for cut := range len(whole) {
		r.stop()
		r.must(os.WriteFile(r.Labels, []byte(whole[:cut]), 0o600))
		r.start().act("match")
		r.wantLabels(firstLabel)
	}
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
		"input":                     func(r *reviewRun) { r.Labels = r.a },
		"starts with the line":      func(r *reviewRun) { r.Labels = file("some notes") },
		"ordinary file":             func(r *reviewRun) { r.Labels = "-" },
		"line 2: this pair was draw": func(r *reviewRun) {
			r.Labels = file(linkfile.LabelsHeader + "x,y,not,linked 0.5 to 0.8,7\n")
		},
		"has no row with the id": func(r *reviewRun) { r.a, r.b = r.b, r.a },
		`line 5: the id "left2" is repeated from line 3`: func(r *reviewRun) {
			r.a = file(reviewedA + "left2,Ondina Figueira,1950-02-11,F,\n")
		},
		"from 1 to 10000 pairs":   func(r *reviewRun) { r.Sample = 0 },
		"no pairs to review":      func(r *reviewRun) { r.links = file("id_a,id_b,probability\n") },
		"line 2: the probability": func(r *reviewRun) { r.links = file("id_a,id_b,probability\nleft1,right1,NaN\n") },
	} {
		r := newReviewRun(t)
		change(r)
		if _, err := r.open(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReviewInABrowser(t *testing.T) {
	ctx, r := browsertest.Start(t), newReviewRun(t).start()
	after := func(action chromedp.Action[chromedp.Void], selector, want string) {
		t.Helper()
		r.must(chromedp.Do(ctx, action))
		// Polling in the page would need eval, which its policy forbids.
		for got := ""; !strings.Contains(got, want); {
			script := fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent).join('|')", selector)
			text, err := chromedp.Run(ctx, chromedp.Evaluate[string](script))
			if err != nil {
				t.Fatalf("%s shows %q, want %q: %v", selector, got, want, err)
			}
			got = text
		}
	}
	after(chromedp.Navigate(r.url), "#fields .value", "Zuleide <script>alert(1)</script> Quaresma")
	after(chromedp.Steps(), "#fields mark", "s|Z")
	if scripts, err := chromedp.Run(ctx, chromedp.Evaluate[int]("document.scripts.length")); scripts != 1 {
		t.Errorf("the page has %d scripts, %v", scripts, err)
	}
	after(chromedp.KeyEvent("m"), "#count", "1 of 3")
	after(chromedp.KeyEvent("u"), "#count", "2 of 3")
	after(chromedp.KeyEvent("z"), "#count", "1 of 3")
	after(chromedp.KeyEvent("n"), "#precision", "50.0%")
	r.wantLabels(firstLabel + secondLabel)
	r.act("not")
	after(chromedp.Click(chromedp.ID("match")), "#problem", "out of date")
	after(chromedp.Steps(), "#done:not([hidden])", "All pairs are judged")
	r.stop()
	after(chromedp.KeyEvent("z"), "#problem", "has stopped")
}
