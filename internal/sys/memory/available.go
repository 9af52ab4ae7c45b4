package memory

import "github.com/KimMachineGun/automemlimit/memlimit"

// DefaultBudget returns half of [Total].
func DefaultBudget() int64 { return Total() / 2 }

// Total returns the bytes of memory of the machine, or of the container if that is less.
func Total() int64 {
	const unknown = 8 << 30
	total, err := memlimit.FromSystem()
	if err != nil {
		total = unknown
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, limit)
	}
	return int64(total)
}
