package bloom

import (
	"errors"
	"fmt"
	"math"
)

// ErrNoMemory is returned for a filter that the process may not allocate, as under ulimit -v on Linux.
var ErrNoMemory = errors.New("there is not enough memory for the filter")

// checkMemory asks the system before the runtime does, because a failed allocation ends a Go program.
func checkMemory(bytes uint64) error {
	// The runtime reserves address space in steps of this size, and may need one more to align them.
	const arena = 64 << 20
	if bytes >= arena && (bytes > math.MaxInt-2*arena || !canMap(int(bytes)+2*arena)) {
		return fmt.Errorf("%w, which needs %d MiB", ErrNoMemory, bytes>>20)
	}
	return nil
}
