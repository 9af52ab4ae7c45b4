// Package fault has the marks by which callers tell kinds of error apart.
//
// No message below the command names a flag. A remedy names the option or the call as a Go program
// spells it, such as Options.Config or LinkShard, and the command prints its own flag in that place.
package fault

import (
	"errors"
	"fmt"

	"github.com/bloomlink/bloomlink/bloom"
)

// ErrOption marks an error in the options, as opposed to the data.
var ErrOption = errors.New("wrong option")

// ErrDamaged marks a stored file that was changed, cut short or lost.
// The value is that of package bloom, which imports nothing of this module.
var ErrDamaged = bloom.ErrDamaged

// Option formats an error that is an [ErrOption].
func Option(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrOption, fmt.Errorf(format, args...))
}

// Damaged formats an error that is an [ErrDamaged]. The mark adds nothing to its text.
func Damaged(format string, args ...any) error { return damage{fmt.Errorf(format, args...)} }

type damage struct{ error }

func (d damage) Unwrap() []error { return []error{d.error, ErrDamaged} }
