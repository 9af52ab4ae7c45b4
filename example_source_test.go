package bloomlink_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/bloomlink/bloomlink"
)

func ExampleFromRows() {
	patients := bloomlink.FromRows([]string{"id", "name", "birth_date"}, [][]string{
		{"p1", "Ana Beatriz Lima", "1984-03-27"},
		{"p2", "Rui Costa Prado", "1950-07-25"},
	})
	deaths := bloomlink.FromReader(strings.NewReader("id,name,birth_date\nd1,RUI COSTA PRADO,25/07/1950\n"))
	options := bloomlink.Options{Sources: map[string]bloomlink.Source{"patients": patients, "deaths": deaths}}

	linkage, err := bloomlink.Link(context.Background(), "patients", "deaths", options)
	if err != nil {
		log.Fatal(err)
	}
	for pair := range linkage.Pairs() {
		fmt.Println(pair.A.ID, pair.B.ID)
	}
	// Output: p2 d1
}

func ExampleDedupeSources() {
	options := bloomlink.Options{
		Sources: map[string]bloomlink.Source{
			"births": bloomlink.FromRows([]string{"id", "nome", "nascimento"}, [][]string{
				{"1", "Ana Beatriz Lima", "27/03/1984"},
				{"2", "Rui Costa Prado", "25/07/1950"},
			}),
			"visits": bloomlink.FromRows([]string{"id", "first_name", "last_name", "dob"}, [][]string{
				{"1", "Rui", "Costa Prado", "1950-07-25"},
				{"2", "Rui", "Costa Pardo", "1950-07-25"},
			}),
			"deaths": bloomlink.FromRows([]string{"id", "name", "birth_date"}, [][]string{
				{"1", "LIMA, Ana Beatriz", "19840327"},
			}),
		},
		InlineConfig: &bloomlink.Config{OneRowPerPerson: []string{"births", "deaths"}},
	}
	people, err := bloomlink.DedupeSources(context.Background(), []string{"births", "visits", "deaths"}, options)
	if err != nil {
		log.Fatal(err)
	}
	for member := range people.Members() {
		fmt.Println(member.Source, member.ID, member.Cluster)
	}
	// Output:
	// births 1 births:1
	// births 2 births:2
	// visits 1 births:2
	// visits 2 births:2
	// deaths 1 births:1
}

func ExampleFromReader() {
	file, err := os.Open("examples/vaccinations.csv")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	options := bloomlink.Options{Sources: map[string]bloomlink.Source{"upload": bloomlink.FromReader(file)}}

	clusters, err := bloomlink.Dedupe(context.Background(), "upload", options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(clusters.Summary.Files[0].Linked, "rows share their person with another")
	// Output: 4 rows share their person with another
}

// Nothing in these headers says what the columns hold, or that the month comes first.
func ExampleConfig() {
	visits := bloomlink.FromRows([]string{"v1", "v2", "v3"}, [][]string{
		{"7", "Ana Beatriz Lima", "03/04/1984"},
		{"8", "Rui Costa Prado", "07/05/1950"},
		{"9", "ANA BEATRIZ LIMA", "03/04/1984"},
	})
	config := &bloomlink.Config{Columns: []map[string]bloomlink.ColumnConfig{{
		"v1": {Role: "id"},
		"v2": {Role: "name"},
		"v3": {Role: "birth_date", DateOrder: "mdy"},
	}}}
	options := bloomlink.Options{Sources: map[string]bloomlink.Source{"visits": visits}, InlineConfig: config}

	clusters, err := bloomlink.Dedupe(context.Background(), "visits", options)
	if err != nil {
		log.Fatal(err)
	}
	for member := range clusters.Members() {
		fmt.Println(member.ID, member.Cluster)
	}
	// Output:
	// 7 7
	// 8 8
	// 9 7
}
