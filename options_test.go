package bloomlink_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/bloom"
)

const patients, vaccinations = "examples/patients.csv", "examples/vaccinations.csv"

func failure[T any](_ T, err error) error { return err }

func TestOnlyLinkTakesTheCIDACSMethod(t *testing.T) {
	ctx, o := t.Context(), bloomlink.Options{Method: bloomlink.CIDACS}
	key, sealed := sealedV1+"project.key", []string{sealedV1 + "a.sealed", sealedV1 + "b.sealed"}
	for call, err := range map[string]error{
		"Dedupe":        failure(bloomlink.Dedupe(ctx, patients, o)),
		"Explain":       failure(bloomlink.Explain(ctx, patients, vaccinations, "P01", "V02", o)),
		"Train on one":  failure(bloomlink.Train(ctx, []string{patients}, o)),
		"Train on two":  failure(bloomlink.Train(ctx, []string{patients, vaccinations}, o)),
		"Train sealed":  failure(bloomlink.Train(ctx, sealed, o)),
		"Link sealed":   failure(bloomlink.Link(ctx, sealed[0], sealed[1], o)),
		"LinkCLKs":      failure(bloomlink.LinkCLKs(ctx, "a.json", "b.json", o)),
		"Merge":         failure(bloomlink.Merge(ctx, []string{"part"}, o)),
		"Encode":        failure(bloomlink.Encode(ctx, patients, key, io.Discard, io.Discard, o)),
		"EncodeCLKs":    failure(bloomlink.EncodeCLKs(ctx, patients, key, io.Discard, io.Discard, o)),
		"EncodeClkhash": failure(bloomlink.EncodeClkhash(ctx, patients, key, "schema.json", io.Discard, o)),
		"Audit":         failure(bloomlink.Audit(ctx, sealed[0], patients, o)),
	} {
		if !errors.Is(err, bloomlink.ErrOption) || !strings.Contains(err.Error(), "Options.Method") {
			t.Errorf("%s: got %v, want the method refused", call, err)
		}
	}
	// These do not decide, so they take the options of any linkage.
	if _, err := bloomlink.Inspect(ctx, []string{patients, vaccinations}, o); err != nil {
		t.Error(err)
	}
}

func TestEmptyValuesAreWrongOptions(t *testing.T) {
	for name, options := range map[string]bloomlink.Options{
		"model":             {Model: new(bloomlink.Model)},
		"source":            {Sources: map[string]bloomlink.Source{patients: {}}},
		"config and a file": {InlineConfig: new(bloomlink.Config), Config: "job.toml"},
		"three tables":      {InlineConfig: &bloomlink.Config{Columns: make([]map[string]bloomlink.ColumnConfig, 3)}},
	} {
		if _, err := bloomlink.Link(t.Context(), patients, vaccinations, options); !errors.Is(err,
			bloomlink.ErrOption) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAllDamageIsOneError(t *testing.T) {
	ctx, none := t.Context(), bloomlink.Options{}
	part, dir := filepath.Join(t.TempDir(), "part"), filepath.Join(t.TempDir(), "index")
	model := must(bloomlink.Train(ctx, []string{patients, vaccinations}, none))
	whole := bloomlink.Shard{Index: 1, Of: 1}
	must(bloomlink.LinkShard(ctx, patients, vaccinations, whole, part, bloomlink.Options{Model: model}))
	must(bloomlink.BuildIndex(ctx, patients, dir, none))
	manifest := filepath.Join(dir, "manifest")
	manifestOf := func(path string) string {
		if err := os.Rename(path, manifest); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	for path, open := range map[string]func(string) error{
		goldenModel: func(path string) error { return failure(bloomlink.LoadModel(path)) },
		part:        func(path string) error { return failure(bloomlink.Merge(ctx, []string{path}, none)) },
		manifest:    func(path string) error { return failure(bloomlink.OpenIndex(manifestOf(path))) },
		sealedV1 + "a.sealed": func(path string) error {
			return failure(bloomlink.Link(ctx, path, sealedV1+"b.sealed", none))
		},
		sealedV1 + "b.sealed": func(path string) error {
			return failure(bloomlink.Audit(ctx, path, vaccinations, none))
		},
	} {
		sound := must(os.ReadFile(path))
		changed := slices.Clone(sound)
		changed[len(changed)*3/4] ^= 1
		for how, content := range map[string][]byte{"changed": changed, "cut": sound[:len(sound)-9],
			"a stub": sound[:30]} {
			if err := open(save(t, content)); !errors.Is(err, bloomlink.ErrDamaged) {
				t.Errorf("%s, %s: got %v", path, how, err)
			}
		}
	}
	if !errors.Is(bloom.ErrDamaged, bloomlink.ErrDamaged) {
		t.Error("a damaged filter has an error of its own")
	}
}
