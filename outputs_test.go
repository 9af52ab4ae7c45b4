package bloomlink_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

var update = flag.Bool("update", false, "write "+outputsFile+" anew, after a change that is meant to alter results")

// outputsFile has the SHA-256 of what each pipeline writes for some invented people.
const outputsFile = "testdata/outputs.sha256"

// outputs collects the hashes, by name.
type outputs struct {
	t      *testing.T
	hashes map[string]string
}

// mentionedVersion matches what a report says of the build.
var mentionedVersion = regexp.MustCompile(`\(development version\)|v\d+\.\d+\.\d+[^\s<,]*`)

func (o outputs) add(name string, content []byte) {
	if strings.HasSuffix(name, ".html") {
		content = mentionedVersion.ReplaceAll(content, nil)
	}
	o.hashes[name] = fmt.Sprintf("%x", sha256.Sum256(content))
}

// addLink adds the links, the unlinked rows and the report of a linkage.
func (o outputs) addLink(name, a, b string, options bloomlink.Options) {
	var unlinked, page bytes.Buffer
	options.Candidates, options.Report = true, &page
	options.Unlinked = must(bloomlink.UnlinkedCSV(&unlinked, options.Method))
	o.add(name+".csv", written(o.t, link(o.t, a, b, options)))
	o.add(name+".unlinked.csv", unlinked.Bytes())
	o.add(name+".html", page.Bytes())
}

func (o outputs) addShards(name, a, b string, options bloomlink.Options) {
	ctx := o.t.Context()
	options.Model = must(bloomlink.Train(ctx, []string{a, b}, options))
	var file bytes.Buffer
	must(options.Model.WriteTo(&file))
	o.add(name+".model", file.Bytes())
	parts := make([]string, 3)
	for i := range parts {
		parts[i] = filepath.Join(o.t.TempDir(), "part")
		must(bloomlink.LinkShard(ctx, a, b, bloomlink.Shard{Index: i + 1, Of: len(parts)}, parts[i], options))
	}
	o.add(name+".csv", written(o.t, must(bloomlink.Merge(ctx, parts, bloomlink.Options{Threads: options.Threads}))))
}

func (o outputs) addIndex(a, b string, options bloomlink.Options) {
	dir := filepath.Join(o.t.TempDir(), "index")
	must(bloomlink.BuildIndex(o.t.Context(), a, dir, options))
	for _, name := range []string{"manifest", "segment-000001"} {
		o.add("index."+name, must(os.ReadFile(filepath.Join(dir, name))))
	}
	o.add("index.links.csv", written(o.t, link(o.t, dir, b, options)))
	ix := must(bloomlink.OpenIndex(dir))
	defer ix.Close()
	var found []byte
	for _, line := range strings.Split(string(must(os.ReadFile(b))), "\n")[1:50] {
		cells := strings.Split(line, ",")
		matches, err := ix.Search(map[string]string{"name": cells[1], "mother": cells[4]}, bloomlink.SearchOptions{})
		found = fmt.Appendln(found, errors.Is(err, bloomlink.ErrOption))
		for _, m := range matches {
			found = fmt.Appendf(found, "%s %.6f %.2f\n", m.ID, m.Probability, m.Weight)
		}
	}
	o.add("index.searches", found)
}

func (o outputs) String() string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(o.hashes)) {
		fmt.Fprintf(&lines, "%s  %s\n", o.hashes[name], name)
	}
	return lines.String()
}

func TestOutputsAreAsRecorded(t *testing.T) {
	first, second := invent.Pair(7, 6000, 0.5)
	a, b := saveRegister(t, first), saveRegister(t, second[:5000])
	o, options := outputs{t, map[string]string{}}, bloomlink.Options{Threads: 3}
	o.addLink("link", a, b, bloomlink.Options{Threads: 3, Keep: []string{"sex"}})
	o.addLink("cidacs", a, b, bloomlink.Options{Threads: 3, Method: bloomlink.CIDACS})
	o.addLink("sealed", sealedV1+"a.sealed", sealedV1+"b.sealed", options)
	o.addShards("shards", a, b, options)
	o.addShards("sealed-shards", sealedV1+"a.sealed", sealedV1+"b.sealed", options)
	o.addIndex(a, b, options)
	var page bytes.Buffer
	options.Report = &page
	o.add("dedupe.csv", written(t, dedupe(t, saveRegister(t, invent.Duplicated(7, 6000)), options)))
	o.add("dedupe.html", page.Bytes())

	if *update {
		if err := os.WriteFile(outputsFile, []byte(o.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	recorded := strings.Fields(string(must(os.ReadFile(outputsFile))))
	if len(recorded) != 2*len(o.hashes) {
		t.Fatalf("%s has %d hashes, want %d", outputsFile, len(recorded)/2, len(o.hashes))
	}
	for entry := range slices.Chunk(recorded, 2) {
		if hash, name := entry[0], entry[1]; o.hashes[name] != hash {
			t.Errorf("%s has changed; if that is meant, run go test -run TestOutputs . -update", name)
		}
	}
}
