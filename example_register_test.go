package bloomlink_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/bloomlink/bloomlink"
)

func ExampleAddToRegister() {
	parent, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(parent)
	ctx, dir := context.Background(), filepath.Join(parent, "cohort")

	january := []bloomlink.Batch{{Path: "examples/cohort/benefits.csv"}, {Path: "examples/cohort/admissions.csv"}}
	if _, err := bloomlink.AddToRegister(ctx, dir, january, bloomlink.Options{}); err != nil {
		log.Fatal(err)
	}
	february := []bloomlink.Batch{{Path: "examples/cohort/february.csv", Source: "admissions"}}
	update, err := bloomlink.AddToRegister(ctx, dir, february, bloomlink.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(update.Added, "added,", update.Replaced, "replaced,", update.Unchanged, "unchanged")

	register, err := bloomlink.OpenRegister(dir)
	if err != nil {
		log.Fatal(err)
	}
	defer register.Close()
	person, err := register.PersonOf("admissions", "H09")
	if err != nil {
		log.Fatal(err)
	}
	for row, err := range register.Members(ctx, bloomlink.ExportOptions{Person: person}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(row.Source, row.ID, row.Person)
	}
	// Output:
	// 2 added, 1 replaced, 1 unchanged
	// benefits B08 PCVX4MXDW
	// admissions H09 PCVX4MXDW
}
