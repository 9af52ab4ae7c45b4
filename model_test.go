package bloomlink_test

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/sys/framing"
	"github.com/bloomlink/bloomlink/internal/trial"
)

// The golden models were trained on invent.Pair(1, 500, 0.5). They stand for the models
// that users have saved, so they are never written anew.
const goldenModel, goldenModel2 = "testdata/model-v1", "testdata/model-v2"

var modelFormat = framing.Format{Name: "model", Version: 2}

func readGoldenModel(t testing.TB) (file, content []byte) {
	file, err := os.ReadFile(goldenModel)
	if err == nil {
		content, err = modelFormat.Unwrap(file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file, content
}

func TestGoldenModelsLink(t *testing.T) {
	files := trial.Two(invent.Plan{Seed: 3, People: 500, Overlap: 0.5}.Tables())
	for _, path := range []string{goldenModel, goldenModel2} {
		model, err := bloomlink.LoadModel(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := tally(t, files, bloomlink.Options{Model: model}); got.F1() < 0.97 || !got.Honest() {
			t.Errorf("%s: %v", path, got)
		}
	}
}

// With so many rows, training alone looks up only those that it will see.
func TestTrainLearnsWhatLinkDoes(t *testing.T) {
	x, y := invent.Pair(4, 140_000, 0.5)
	a, b := saveRegister(t, x), saveRegister(t, y)
	sameLinkage(t, link(t, a, b, bloomlink.Options{Model: train(t, a, b, bloomlink.Options{})}),
		link(t, a, b, bloomlink.Options{}))
}

func TestDamagedModelsAreErrors(t *testing.T) {
	file, content := readGoldenModel(t)
	edited := func(pattern, with string) []byte {
		return modelFormat.Wrap(regexp.MustCompile(pattern).ReplaceAll(content, []byte(with)))
	}
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "not a bloomlink model"},
		{file[:len(file)/2], "cut short or damaged"},
		{file[:len(file)-1], "cut short or damaged"},
		{bytes.Replace(file, []byte("0."), []byte("1."), 1), "cut short or damaged"},
		{modelFormat.Wrap([]byte("{}")), "do not fit together"},
		{edited(`"Rare":[^}]+`, `"Rare":0`), "do not fit together"},
		{edited(`"Shares":"[^"]+`, `"Shares":"AACAvw==`), "do not fit together"},
		{edited(`"Lane":\d+`, `"Lane":16`), "do not fit together"},
		{edited(`"Keys":\[`, `"Keys":[`+strings.Repeat("[],", 100)), "do not fit together"},
	} {
		if _, err := bloomlink.LoadModel(save(t, c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.file, err, c.want)
		}
	}
}

// FuzzModel replaces one value of a sound model and mends the checksum, so that the damage gets past it.
func FuzzModel(f *testing.F) {
	_, content := readGoldenModel(f)
	values := regexp.MustCompile(`"(\w+)":\[*([^\[\]{},]+)`).FindAllSubmatchIndex(content, -1)
	seen := map[string]bool{}
	for i, at := range values {
		if key := string(content[at[2]:at[3]]); !seen[key] {
			seen[key] = true
			for _, with := range []string{"0", "-1", "9", "255", "1e38"} {
				f.Add(uint(i), with)
			}
		}
	}
	first, second := invent.Pair(1, 300, 0.5)
	a, b := saveRegister(f, first), saveRegister(f, second)
	f.Fuzz(func(t *testing.T, which uint, with string) {
		at := values[which%uint(len(values))]
		edited := slices.Concat(content[:at[4]], []byte(with), content[at[5]:])
		model, err := bloomlink.LoadModel(save(t, modelFormat.Wrap(edited)))
		if err != nil {
			return
		}
		if linkage, err := bloomlink.Link(t.Context(), a, b, bloomlink.Options{Model: model}); err == nil {
			for pair := range linkage.Pairs() {
				if !(pair.Probability >= 0.5 && pair.Probability <= 1) {
					t.Fatalf("linked %v", pair)
				}
			}
		}
		_, _ = bloomlink.Dedupe(t.Context(), a, bloomlink.Options{Model: model}) // only a panic is wrong
	})
}
