package bloomlink_test

import (
	"testing"

	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/mechanism"
	"github.com/bloomlink/bloomlink/internal/trial"
)

func translated() trial.Files {
	x, y := invent.Pair(1, 4000, 0.5)
	columns := []string{"name", "sex", "birth_date"}
	return trial.Two(x.Table().Select(columns...), y.Table().Select(columns...).Translate("name"))
}

func TestGivenNamesInAnotherLanguageAreLearned(t *testing.T) {
	checkGain(t, mechanism.Equivalents, 0.95, translated()...)
}
