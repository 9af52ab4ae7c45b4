package main

import (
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
		{snakeCase("FalseLinks"), "false_links"},
		{snakeCase("IDColumns"), "id_columns"},
		{snakeCase("RetiredIDs"), "retired_ids"},
		{pace(0, 10, "rows", time.Second), ""},
		{pace(3000, 9000, "rows", 2*time.Second), "1.5k rows/s, 4s left"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
