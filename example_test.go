package bloomlink_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bloomlink/bloomlink"
)

func ExampleLink() {
	linkage, err := bloomlink.Link(context.Background(), "examples/patients.csv", "examples/vaccinations.csv", bloomlink.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(linkage.Summary.Links, "links, starting with")
	for pair := range linkage.Pairs() {
		fmt.Println(pair.A.ID, pair.B.ID)
		break
	}
	// Output:
	// 17 links, starting with
	// P01 V02
}

func ExampleDedupe() {
	clusters, err := bloomlink.Dedupe(context.Background(), "examples/vaccinations.csv", bloomlink.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for member := range clusters.Members() {
		if member.ID != member.Cluster {
			fmt.Println(member.ID, "repeats", member.Cluster)
		}
	}
	// Output:
	// V24 repeats V03
	// V25 repeats V10
}
