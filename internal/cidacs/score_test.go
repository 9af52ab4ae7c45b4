package cidacs

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

var register = &schema.Schema{
	Fields: []schema.Field{{Name: "name", Kind: kind.Name}, {Name: "mother", Kind: kind.ParentName},
		{Name: "birth_date", Kind: kind.BirthDate}, {Name: "sex", Kind: kind.Sex}, {Name: "municipality",
			Kind: kind.Municipality}},
	Files: []schema.Layout{{Columns: []schema.Column{{Role: schema.RoleFullName, Field: "name"},
		{Role: schema.RoleFullName, Field: "mother"},
		{Role: schema.RoleBirthDate, Field: "birth_date", DateOrder: "dmy"}, {Role: schema.RoleSex,
			Field: "sex"}, {Role: schema.RoleMunicipality, Field: "municipality"}}}},
}

const maria = "MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,1984-03-12,F,292740"

// rate reads two lines of the register, and returns the score and the stage of the second for the first.
func rate(t *testing.T, query, candidate string) (float64, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "people.csv")
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.WriteFile(path, []byte("name,mother,born,sex,town\n"+query+"\n"+candidate+"\n"), 0o600))
	file, err := table.Open(path, table.Options{})
	check(err)
	defer file.Close()
	scorer, err := NewScorer(register.Fields, nil)
	check(err)
	reader := &rows.Reader{File: file, Schema: register}
	speller := scorer.NewSpeller(reader)
	var spelt [2]spelling
	check(reader.Scan(parallel.Pool{Context: t.Context(), Workers: 1}, nil, func(_ int, b *rows.Batch) error {
		for i := range b.Len() {
			speller.spell(&spelt[i], b.Record(i), b.Label(i))
		}
		return nil
	}))
	score := scorer.score(&spelt[0], &spelt[1])
	return float64(score), scorer.stage(&spelt[0], &spelt[1], score).String()
}

// The scores are those that the original program gave, unless a comment gives its own.
func TestWorkedPairs(t *testing.T) {
	for _, c := range []struct {
		query string
		score float64
		stage string
	}{
		{maria, 1, "exact"},
		{"MARIA APARECIDA DA SYLVA,JOSEFA GOMES DA SILVA,1984-03-12,F,292740", 0.998721, "semi-exact"},
		{"MARA APARECIDA DA SILVA,JOSEFA G SILVA,1984-03-12,F,292740", 0.937403, "fuzzy"},
		{"MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,1984-03-13,F,292740", 0.965470, "semi-exact"},
		{"MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,1984-12-03,F,292740", 0.861878, "fuzzy"},
		{"MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,1984-03-12,M,292740", 0.861878, "fuzzy"},
		{"MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,1984-03-12,F,291080", 0.977901, "semi-exact"},
		{"MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,1984-03-12,F,355030", 0.966851, "semi-exact"},
		{"MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,1984-03-12,F,3550308", 0.966851,
			"semi-exact"}, // 1: it skips 7 digits
		{"MARIA APARECIDA DA SILVA,,1984-03-12,F,292740", 0.98, "exact"},
		{"MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,,F,292740", 0.99, "exact"},
		{"MARIA APARECIDA DA SILVA,,,F,292740", 0.94, "fuzzy"},
		{"MARIA EDUARDA DA SILVA,JOSEFA GOMES DA SILVA,1984-03-12,F,292740", 0.958040, "semi-exact"},
		{"MARIA APARECIDA DE SOUZA,JOSEFA PEREIRA DE SOUZA,1981-07-12,F,355030", 0.838372, "fuzzy"},
		{"Maria Aparecida da Silva,Josefa Gomes da Silva,1984-03-12,F,292740", 1,
			"exact"}, // 0.744914: it deletes lower case
		{"MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,12/03/1984,F,292740", 1,
			"exact"}, // 0.758287: it parses no dates
		{"MARIA APARECIDA DA SILVA,IGNORADA,1984-03-12,F,292740", 0.98,
			"exact"}, // 0.876896: it knows no placeholders
		{",,1984-03-12,F,292740", 0.92, "fuzzy"},
		{"MARIA APARECIDA DA SILVA,JOSEFA GOMES DA SILVA,1984,F,292740", 1, "semi-exact"},
		{"PEDRO HENRIQUE LIMA,ANA LUCIA LIMA,2001-11-30,M,431490", 0.314007, "fuzzy"},
	} {
		if score, stage := rate(t, c.query, maria); math.Abs(score-c.score) > 1e-5 || stage != c.stage {
			t.Errorf("%s: %v at the %s stage, want %v at %s", c.query, score, stage, c.score, c.stage)
		}
	}
}

func TestWhatTheExactStepAllows(t *testing.T) {
	for _, c := range []struct{ from, to, stage string }{
		{"MARIA APARECIDA", " MARÍA  APARECIDA.", "exact"},
		{"APARECIDA DA SILVA", "APARECIDA DA", "exact"},
		{"APARECIDA DA SILVA", "APARECIDA DA SILV", "semi-exact"},
		{"APARECIDA DA SILVA", "APARECIDA DA SILVA LIMA", "semi-exact"},
		{"292740", "292741", "exact"},
		{"292740", "292704", "exact"},
		{"292740", "292751", "semi-exact"},
		{"SILVA,1984-03-12", "SYLVA,1984-03-13", "fuzzy"},
	} {
		if _, stage := rate(t, strings.Replace(maria, c.from, c.to, 1), maria); stage != c.stage {
			t.Errorf("%q for %q is found at the %s stage, want %s", c.to, c.from, stage, c.stage)
		}
	}
}

func TestOnlyTheStartOfAVeryLongNameIsCompared(t *testing.T) {
	long := strings.Repeat("MARIA ", 100)
	if score, _ := rate(t, long+maria, long+"ANA "+maria); score != 1 {
		t.Errorf("the score is %v, want 1", score)
	}
}
