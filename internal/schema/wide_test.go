package schema

import (
	"fmt"
	"strings"
	"testing"
)

func wideSample(columns int, header string) Sample {
	s := Sample{Path: "wide.csv", Header: []string{"name"}, Rows: make([][]string, 12)}
	for k := 1; k < columns; k++ {
		s.Header = append(s.Header, fmt.Sprintf(header, k))
	}
	for r := range s.Rows {
		s.Rows[r] = []string{"MARIA SILVA"}
		for k := 1; k < columns; k++ {
			s.Rows[r] = append(s.Rows[r], fmt.Sprint((r*r+k)%7))
		}
	}
	return s
}

// Allocations stand in for time, which a test cannot rely on.
func TestWorkGrowsLinearlyWithColumns(t *testing.T) {
	for _, header := range []string{"answer%d", "V%d", "phone%d", "city%d", "address%d", "name%d"} {
		work := func(columns int) float64 {
			s := wideSample(columns, header)
			return testing.AllocsPerRun(1, func() {
				if _, err := Infer([]Sample{s, s}, nil); err != nil {
					t.Fatal(err)
				}
			})
		}
		if narrow, wide := work(520), work(2080); wide > 5*narrow {
			t.Errorf("%s: four times the columns take %.0f times the allocations", header, wide/narrow)
		}
	}
}

func TestListHeaderShowsNoPerson(t *testing.T) {
	for row, shown := range map[string]bool{
		"id,name,odd": true, "id_a,id_b": true, "V1,V2": true,
		"b1,Sarah Nelson,F": false, "Maria Nascimento": false, "r_1,Emeka Okafor,1991-07-14": false,
	} {
		names := strings.Split(row, ",")
		if got := ListHeader(names); (got == strings.Join(names, ", ")) != shown {
			t.Errorf("%s gives %q", row, got)
		}
	}
}
