// Package fault has the marks by which callers tell kinds of error apart.
//
// No message below the command names a flag. A remedy names the option or the call as a Go program
// spells it, such as Options.Config or LinkShard, and the command prints its own flag in that place.
package fault

import (
	"errors"
	"fmt"
)

// ErrOption marks an error in the options, as opposed to the data.
var ErrOption = errors.New("wrong option")

// ErrDamaged marks a stored file that was changed, cut short or lost.
var ErrDamaged = errors.New("a stored file is damaged")

// Option formats an error that is an [ErrOption].
func Option(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrOption, fmt.Errorf(format, args...))
}

// Damaged formats an error that is an [ErrDamaged]. The mark adds nothing to its text.
func Damaged(format string, args ...any) error { return damage{fmt.Errorf(format, args...)} }

type damage struct{ error }

func (d damage) Unwrap() []error { return []error{d.error, ErrDamaged} }
