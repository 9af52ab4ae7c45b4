package bloomlink_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
)

// Table 1 of Barbosa et al. 2020 has 3,024 true links, 2 false, 4 missed and 3,428 true non-links.
func TestEvaluateReproducesThePublishedTable(t *testing.T) {
	files := map[string][]byte{
		"a": []byte("id,name\n"), "b": []byte("id,name\n"), "links": []byte("id_a,id_b,score,linked\n"),
		"truth": []byte("id_a,id_b\n"),
	}
	row := 0
	for _, group := range []struct {
		rows          int
		score         float64
		linked, match bool
	}{{3024, 0.97, true, true}, {2, 0.9, true, false}, {4, 0.85, false, true}, {3428, 0.7, false, false}} {
		for range group.rows {
			row++
			files["a"] = fmt.Appendf(files["a"], "left%d,Ana Lima\n", row)
			files["b"] = fmt.Appendf(files["b"], "right%d,Ana Lima\n", row)
			files["links"] = fmt.Appendf(files["links"], "left%d,right%[1]d,%g,%t\n", row, group.score, group.linked)
			if group.match {
				files["truth"] = fmt.Appendf(files["truth"], "left%d,right%[1]d\n", row)
			}
		}
	}
	dir := t.TempDir()
	path := func(name string) string { return filepath.Join(dir, name) }
	for name, content := range files {
		if err := os.WriteFile(path(name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	truth := bloomlink.Reference{Truth: path("truth")}
	e, err := bloomlink.Evaluate(t.Context(), path("links"), path("a"), path("b"), truth, bloomlink.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%v %.2f %.2f %.2f %g",
		e.Outcome, 100*e.Sensitivity.Value, 100*e.Specificity.Value, 100*e.PPV.Value, e.Best.Score)
	if want := "{3024 2 4 3428} 99.87 99.94 99.93 0.85"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	var page strings.Builder
	if err := e.WriteReport(&page); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"<svg":       true,
		"3,024":      true,
		"&lt;10":     true,
		"&gt;99.67%": true,
		"99.87":      false,
		"99.93":      false,
		">2<":        false,
		">4<":        false,
		"left1":      false,
		"Lima":       false,
		"NaN":        false,
		dir:          false,
	} {
		if strings.Contains(page.String(), text) != want {
			t.Errorf("the page holds %q: %t", text, !want)
		}
	}
}
