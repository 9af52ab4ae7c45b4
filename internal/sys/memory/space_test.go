package memory

import (
	"errors"
	"os"
	"testing"
)

func TestSpillFileStaysOpenUntilItIsUnmapped(t *testing.T) {
	s := &spilled{done: make(chan struct{})}
	array, err := s.add(leastSpill, 1<<40)
	if err != nil {
		t.Fatal(err)
	}
	array[len(array)-1] = 7
	file, last := s.maps[0].file, []byte{0}
	if err := s.maps[0].bytes.Flush(); err != nil {
		t.Errorf("cannot flush, as Unmap does on Windows: %v", err)
	}
	if _, err := file.ReadAt(last, leastSpill-1); err != nil || last[0] != 7 {
		t.Errorf("while mapped, the file ends in %v, %v", last, err)
	}
	s.close()
	if err := file.Close(); !errors.Is(err, os.ErrClosed) {
		t.Errorf("the file was left open: %v", err)
	}
}
