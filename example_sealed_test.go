package bloomlink_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/bloomlink/bloomlink"
)

func ExampleEncode() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	folder, err := os.MkdirTemp("", "linkage")
	check(err)
	defer os.RemoveAll(folder)
	save := func(name string, content []byte) string {
		check(os.WriteFile(filepath.Join(folder, name), content, 0o600))
		return filepath.Join(folder, name)
	}
	ctx, options := context.Background(), bloomlink.Options{}

	// The owners share a key, and each seals its own file.
	key := save("project.key", bloomlink.GenerateKey())
	var a, b, lookupA bytes.Buffer
	_, err = bloomlink.Encode(ctx, "examples/patients.csv", key, &a, &lookupA, options)
	check(err)
	_, err = bloomlink.Encode(ctx, "examples/vaccinations.csv", key, &b, io.Discard, options)
	check(err)

	// The linker has the sealed files, and no key. It finds pairs of slots, but cannot tell whose they are.
	linkage, err := bloomlink.Link(ctx, save("a.sealed", a.Bytes()), save("b.sealed", b.Bytes()), options)
	check(err)
	var links, own bytes.Buffer
	check(linkage.WriteCSV(&links))

	// An owner resolves them into links, with its own ids.
	_, err = bloomlink.Lookup(ctx, save("linked.pairs", links.Bytes()), save("a.lookup.csv", lookupA.Bytes()), &own,
		options)
	check(err)
	fmt.Println("P01 is linked:", bytes.Contains(own.Bytes(), []byte("\nP01,")))
	// Output:
	// P01 is linked: true
}
