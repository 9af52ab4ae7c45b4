package parallel

import "sync"

// Turns lets goroutines that work on numbered pieces do a part of that work one at a time,
// in the order of the numbers, from 0. Every piece must pass its turn on, even after a failure.
type Turns struct {
	changed *sync.Cond
	current int
}

// NewTurns returns Turns at which piece 0 is first.
func NewTurns() *Turns { return &Turns{changed: sync.NewCond(new(sync.Mutex))} }

// Await returns once it is a piece's turn, which lasts until Pass.
func (t *Turns) Await(piece int) {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for t.current != piece {
		t.changed.Wait()
	}
}

// Pass gives the turn to the next piece.
func (t *Turns) Pass() {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	t.current++
	t.changed.Broadcast()
}
