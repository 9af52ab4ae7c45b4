package bloomlink_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/invent"
)

func peopleOf(t *testing.T, register *bloomlink.Register) map[rowKey]string {
	people := map[rowKey]string{}
	for row, err := range register.Members(t.Context(), bloomlink.ExportOptions{}) {
		if err != nil {
			t.Fatal(err)
		}
		people[rowKey{row.Source, row.ID}] = row.Person
	}
	return people
}

func addRows(t *testing.T, dir string, rows invent.Register) (*bloomlink.RegisterUpdate, error) {
	batches := []bloomlink.Batch{{Path: saveRegister(t, rows), Source: "visits"}}
	return bloomlink.AddToRegister(t.Context(), dir, batches, bloomlink.Options{})
}

// contentsOf returns a register's export, and its log without the times.
func contentsOf(t *testing.T, dir, project string) (string, error) {
	register, err := bloomlink.OpenRegister(dir)
	if err != nil {
		return "", err
	}
	defer register.Close()
	var text strings.Builder
	err = register.WriteTable(t.Context(), &text, bloomlink.Format{}, bloomlink.ExportOptions{Project: project})
	log, logErr := register.Log(project)
	for _, change := range log {
		fmt.Fprintln(&text, change.Kind, change.Person, change.Into, change.Reason)
	}
	return text.String(), errors.Join(err, logErr)
}

func TestRegisterOfManyBatchesIsAsGoodAsOneDedupe(t *testing.T) {
	rows, dir := invent.Duplicated(1, 3000), filepath.Join(t.TempDir(), "register")
	want := clusterF1(dedupe(t, saveRegister(t, rows), bloomlink.Options{}))
	trainings, from := 0, 0
	for _, to := range []int{1, 10, 2200, 2450, 2700, 3000} {
		// A stride parts the rows of each person, which lie together.
		var batch invent.Register
		for ; from < to; from++ {
			batch = append(batch, rows[from*1237%len(rows)])
		}
		if must(addRows(t, dir, batch)).Model != "" {
			trainings++
		}
	}
	register := must(bloomlink.OpenRegister(dir))
	defer register.Close()
	got := invent.ClusterF1(func(yield func(id, person string) bool) {
		for key, person := range peopleOf(t, register) {
			yield(key[1], person)
		}
	})
	if got < want-0.003 || trainings != 3 {
		t.Errorf("F1 is %.4f after %d trainings, and that of one dedupe %.4f", got, trainings, want)
	}
}

// registerEdits returns a register, and an edit of each kind that changes its ids.
func registerEdits(t *testing.T) (string, map[string]func(dir string) error) {
	rows, dir := invent.Duplicated(1, 100), filepath.Join(t.TempDir(), "register")
	must(addRows(t, dir, rows[:95]))
	ids := rows.Table().IDs()
	labels := save(t, fmt.Appendf(nil, "id_a,id_b,label\n%s,%s,match\n", ids[0], ids[50]))
	return dir, map[string]func(string) error{
		"add": func(dir string) error {
			_, err := addRows(t, dir, rows[95:])
			return err
		},
		"decide": func(dir string) error {
			_, err := bloomlink.DecideInRegister(t.Context(), dir, labels, bloomlink.DecideOptions{})
			return err
		},
		"remove": func(dir string) error {
			_, err := bloomlink.RemoveFromRegister(t.Context(), dir, "visits", ids[5:90], bloomlink.Options{})
			return err
		},
	}
}

func TestRegisterIsOldOrNewAfterAKill(t *testing.T) {
	original, edits := registerEdits(t)
	old := must(contentsOf(t, original, ""))
	for name, edit := range edits {
		dir := copyFolder(t, original)
		var killed []string
		restore := beforeSteps(t, func(step string) error {
			if err := edit(dir); step != "open" && (err == nil || !strings.Contains(err.Error(), "another run")) {
				t.Errorf("%s: a second writer gets %v", name, err)
			}
			killed = append(killed, copyFolder(t, dir))
			return nil
		})
		must(0, edit(dir))
		restore()
		changed, seen := must(contentsOf(t, dir, "")), map[string]string{}
		for step, left := range killed {
			contents := must(contentsOf(t, left, ""))
			if seen[contents] = left; contents != old && contents != changed {
				t.Fatalf("%s, step %d: neither old nor new", name, step)
			}
		}
		for _, left := range seen {
			if must(0, edit(left)); len(seen) != 2 || must(contentsOf(t, left, "")) != changed {
				t.Errorf("%s: %d states, or a second try gives another register", name, len(seen))
			}
		}
	}
}

func TestRegisterIsOldOrNewAfterAFullDisk(t *testing.T) {
	original, edits := registerEdits(t)
	old := must(contentsOf(t, original, ""))
	for failing := 1; ; failing++ {
		dir, steps := copyFolder(t, original), 0
		restore := beforeSteps(t, func(string) error {
			if steps++; steps == failing {
				return syscall.ENOSPC
			}
			return nil
		})
		err := edits["decide"](dir)
		if restore(); steps < failing {
			break
		}
		made := err != nil && strings.Contains(err.Error(), "the change was made")
		if !errors.Is(err, syscall.ENOSPC) || (must(contentsOf(t, dir, "")) != old) != made {
			t.Fatalf("step %d: %v, which does not fit the register", failing, err)
		}
	}
}

func TestDamagedRegisterIsAnError(t *testing.T) {
	original, edits := registerEdits(t)
	must(0, edits["decide"](original))
	for _, entry := range must(os.ReadDir(original)) {
		if entry.Name() == "lock" {
			continue
		}
		content := must(os.ReadFile(filepath.Join(original, entry.Name())))
		flipped := slices.Clone(content)
		flipped[70] ^= 1
		for _, damaged := range [][]byte{flipped, content[:len(content)/2]} {
			dir := copyFolder(t, original)
			must(0, os.WriteFile(filepath.Join(dir, entry.Name()), damaged, 0o600))
			_, err := contentsOf(t, dir, "")
			if err = errors.Join(err, edits["add"](dir)); !errors.Is(err, bloomlink.ErrDamaged) {
				t.Errorf("%s with %d bytes: %v", entry.Name(), len(damaged), err)
			}
		}
	}
}

func TestPseudonymsAreTheProjectsAndTheRegistersOwn(t *testing.T) {
	dir, edits := registerEdits(t)
	twin, _ := registerEdits(t)
	names := func(dir, project string) map[string]string {
		register, names := must(bloomlink.OpenRegister(dir)), map[string]string{}
		defer register.Close()
		for row := range register.Members(t.Context(), bloomlink.ExportOptions{Project: project}) {
			names[row.ID] = row.Person
		}
		return names
	}
	distinct := func(lists ...map[string]string) int {
		var all []string
		for _, list := range lists {
			all = slices.AppendSeq(all, maps.Values(list))
		}
		slices.Sort(all)
		return len(slices.Compact(all))
	}
	ids, asthma := names(dir, ""), names(dir, "asthma")
	if n := distinct(ids, asthma, names(dir, "stroke"), names(twin, "asthma")); n != 4*distinct(ids) {
		t.Errorf("%d people have %d names in four exports", distinct(ids), n)
	}
	must(0, edits["add"](dir))
	later := names(dir, "asthma")
	for id, pseudonym := range asthma {
		if later[id] != pseudonym {
			t.Errorf("%s went from %s to %s", id, pseudonym, later[id])
		}
	}
}

// The folder has what the tutorial leaves: five sources, a replaced row, decisions, a removal and a log.
func TestRegisterOfVersion1StillOpens(t *testing.T) {
	dir := copyFolder(t, "testdata/register-v1")
	got := must(contentsOf(t, dir, "")) + must(contentsOf(t, dir, "asthma"))
	if want := string(must(os.ReadFile("testdata/register-v1.txt"))); got != want {
		t.Errorf("got:\n%s", got)
	}
	header := []string{"admission_id", "patient_name", "mother_name", "birth_date", "sex", "admission_date"}
	row := []string{"H900", "Helena Duarte Pires", "Olga Duarte", "19510308", "F", "20250301"}
	options := bloomlink.Options{Sources: map[string]bloomlink.Source{
		"admissions": bloomlink.FromRows(header, [][]string{row}),
	}}
	update := must(bloomlink.AddToRegister(t.Context(), dir, []bloomlink.Batch{{Path: "admissions"}}, options))
	if update.Added != 1 || update.NewPeople != 0 || update.Model != "" {
		t.Errorf("a row of a known person gives %+v", update)
	}
}
