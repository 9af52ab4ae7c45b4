package bloomlink_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/bloomlink/bloomlink/internal/browsertest"
)

// reviewPage is a review that is open in a browser.
type reviewPage struct {
	*reviewRun
	tab context.Context
}

func openPage(r *reviewRun) reviewPage {
	p := reviewPage{r, browsertest.Start(r.T)}
	p.do(chromedp.EmulateViewport(1280, 600), chromedp.Navigate(r.start().url))
	return p
}

func (p reviewPage) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.must(chromedp.Do(p.tab, actions...))
}

func (p reviewPage) value(script string) string {
	p.Helper()
	text, err := chromedp.Run(p.tab, chromedp.Evaluate[string]("String(("+script+"))"))
	p.must(err)
	return text
}

// await returns once the elements show a text. Polling in the page would need eval, which its policy forbids.
func (p reviewPage) await(selector, want string) {
	p.Helper()
	script := fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent).join('|')", selector)
	for !strings.Contains(p.value(script), want) {
	}
}

// press presses keys once the page takes a decision.
func (p reviewPage) press(keys string) {
	p.Helper()
	p.await("#unsure:enabled", "Unsure")
	p.do(chromedp.KeyEvent(keys))
}

func TestReviewInABrowser(t *testing.T) {
	p := openPage(newReviewRun(t))
	p.await("#fields .value", "Zuleide <script>alert(1)</script> Quaresma")
	p.await("#fields mark", "s|Z")
	if scripts := p.value("document.scripts.length"); scripts != "1" {
		t.Errorf("the page has %s scripts", scripts)
	}

	// A second M comes in the very moment that the next pair shows.
	p.value(`new MutationObserver((_, observer) => {
		observer.disconnect();
		setTimeout(() => dispatchEvent(new KeyboardEvent("keydown", { key: "m", code: "KeyM" })));
	}).observe(byId("count"), { childList: true })`)
	p.press("m")
	p.await("#last", "Last saved: match (left1, right1)")
	p.await("#unsure:enabled", "Unsure")
	p.wantLabels(firstLabel)

	p.do(chromedp.Click(chromedp.ID("unsure")))
	p.await("#count", "2 of 3")
	p.press(" \r")
	p.do(chromedp.KeyEvent("z"))
	p.await("#count", "1 of 3")

	p.await("#unsure:enabled", "Unsure")
	p.value(`dispatchEvent(new KeyboardEvent("keydown", { key: "т", code: "KeyN" }))`)
	p.await("#precision", "50.0%")
	p.wantLabels(firstLabel + secondLabel)

	p.act("not")
	p.press("m")
	p.await("#problem", "out of date")
	p.await("#question", "All pairs are judged")
	p.stop()
	p.do(chromedp.KeyEvent("z"))
	p.await("#problem", "has stopped")
}

func TestReviewOfManyFieldsKeepsItsControlsInPlace(t *testing.T) {
	r := newReviewRun(t)
	table := "id,name,mother_name,father_name,birth_date,sex,address,postcode,ssn,phone,email,city,occupation\n"
	for i, name := range []string{"Ana Lima", strings.Repeat("Bartolomeu Figueira ", 9), "Rui Sá"} {
		table += fmt.Sprintf("r%d,%s,Rosa Lima,Ivo Lima,198%[1]d-03-25,F,%[1]d1 Main St,1002%[1]d,671-78-104%[1]d,"+
			"555-014%[1]d,x%[1]d@example.org,Recife,cook\n", i, name)
	}
	r.sources = []string{r.write("a.csv", table), r.write("b.csv", table)}
	r.result = r.write("links.csv", "id_a,id_b,probability\nr0,r0,0.999\nr1,r1,0.97\nr2,r2,0.6\n")
	p := openPage(r)
	const places = `[...document.querySelectorAll("button")].map(b => JSON.stringify(b.getBoundingClientRect()))`
	p.await("#question", "Pair 1")
	before := p.value(places)
	if p.value(`byId("case").scrollTop = 9999, byId("case").scrollTop > 0`) != "true" {
		t.Fatal("the pair is too short to scroll")
	}
	p.press("m")
	p.await("#question", "Pair 2")
	if scrolled := p.value(`byId("case").scrollTop + scrollY`); scrolled != "0" {
		t.Errorf("the next pair opens scrolled by %s", scrolled)
	}
	r.write("labels.csv", "")
	p.press("m")
	p.await("#problem", "Not saved")
	const inView = `(box => box.top >= 0 && box.bottom <= innerHeight)(byId("problem").getBoundingClientRect())`
	if after := p.value(places); after != before || p.value(inView) != "true" {
		t.Errorf("the message is out of view, or the buttons moved from %s to %s", before, after)
	}
}

func TestReviewOfPeopleInABrowser(t *testing.T) {
	p := openPage(reviewOfClinic(t))
	p.await("#fields th", "Now taken for one person|1clinicid\u00a0c1|2clinicid\u00a0c2|3clinicid\u00a0c3|"+
		"Now taken for someone else|4clinicid\u00a0c4")
	p.await("#fields td.differs", "Camila Duarte Nogeira|Beatriz") // the first only lacks a letter
	p.press("3js")
	p.await("#last", "Last saved: changed")
	p.wantLabels(clinicLabels)
}
