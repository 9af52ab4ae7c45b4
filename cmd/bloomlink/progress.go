package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/bloomlink/bloomlink"
)

// bars draws a bar for the current step on standard error, and leaves nothing behind.
type bars struct {
	mutex     sync.Mutex
	container *mpb.Progress
	bar       *mpb.Bar
	last      bloomlink.Progress
	cleared   bool
}

func (b *bars) show(p bloomlink.Progress) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.cleared {
		return
	}
	if b.container == nil {
		b.container = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(32))
	}
	if b.bar == nil || p.Step != b.last.Step || p.Done < b.last.Done {
		b.start(p)
	}
	b.last = p
	b.bar.SetCurrent(min(p.Done, p.Total))
}

func (b *bars) start(p bloomlink.Progress) {
	if b.bar != nil {
		b.bar.Abort(true)
	}
	started := time.Now()
	// A bar made without a total does not complete by itself, so Abort can always remove it.
	b.bar = b.container.AddBar(0,
		mpb.PrependDecorators(decor.Name(p.Step, decor.WC{W: 11, C: decor.DindentRight}),
			decor.Percentage(decor.WC{W: 5})),
		mpb.AppendDecorators(decor.Any(func(s decor.Statistics) string {
			return pace(s.Current, s.Total, p.Unit, time.Since(started))
		})))
	b.bar.SetTotal(p.Total, false)
}

// clear removes the bar for good.
func (b *bars) clear() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !b.cleared && b.bar != nil {
		b.bar.Abort(true)
		b.container.Wait()
	}
	b.cleared = true
}

// pace gives a step's rate and the time left.
func pace(done, total int64, unit string, elapsed time.Duration) string {
	if done == 0 || elapsed <= 0 {
		return ""
	}
	rate := float64(done) / elapsed.Seconds()
	left := time.Duration(float64(total-done) / rate * float64(time.Second)).Round(time.Second)
	prefixes := []string{"", "k", "M", "G"}
	for ; rate >= 1000 && len(prefixes) > 1; prefixes = prefixes[1:] {
		rate /= 1000
	}
	return fmt.Sprintf("%.1f%s %s/s, %v left", rate, prefixes[0], unit, left)
}
