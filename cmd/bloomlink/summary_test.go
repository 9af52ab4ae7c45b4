package main

import (
	"strings"
	"testing"
	"time"
)

func TestFormats(t *testing.T) {
	for _, test := range [][2]string{
		{count(999), "999"},
		{count(1234567), "1,234,567"},
		{estimate(0.26), "0.3"},
		{estimate(1233.7), "1,234"},
		{duration(1500 * time.Millisecond), "1.50s"},
		{duration(90 * time.Second), "1m30s"},
		{printable("nome da mãe"), "nome da mãe"},
		{printable("date\nof birth"), `"date\nof birth"`},
		{pace(0, 10, time.Second), ""},
		{pace(3000, 9000, 2*time.Second), "1.5k/s, 4s left"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestQuietWarnsOnlyOfFailedTraining(t *testing.T) {
	for basis, warns := range map[string]bool{
		"trained without labels": false,
		"built-in priors, because there were too few matches to train on": false,
		"built-in priors, because training went wrong: a reason":          true,
	} {
		var text strings.Builder
		report{basis: basis, summary: "summary"}.print(&text, true)
		if (text.Len() > 0) != warns {
			t.Errorf("%q prints %q", basis, text.String())
		}
	}
}
