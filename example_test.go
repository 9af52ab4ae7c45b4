package bloomlink_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/bloomlink/bloomlink"
)

func ExampleLink() {
	linkage, err := bloomlink.Link(context.Background(), "examples/patients.csv", "examples/vaccinations.csv",
		bloomlink.Options{})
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

// Each step may run in a process of its own, on any machine that sees the files.
func ExampleLinkShard() {
	const a, b, shards = "examples/patients.csv", "examples/vaccinations.csv", 2
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "parts")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder) // the parts hold personal data

	model, err := bloomlink.Train(ctx, []string{a, b}, bloomlink.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var parts []string
	for i := 1; i <= shards; i++ {
		part := filepath.Join(folder, fmt.Sprintf("%d.part", i))
		if _, err := bloomlink.LinkShard(ctx, a, b, bloomlink.Shard{Index: i, Of: shards}, part,
			bloomlink.Options{Model: model}); err != nil {
			log.Fatal(err)
		}
		parts = append(parts, part)
	}
	linkage, err := bloomlink.Merge(ctx, parts, bloomlink.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(linkage.Summary.Links, "links")
	// Output: 17 links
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
