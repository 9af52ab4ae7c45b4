package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestBrowserRunsScripts(t *testing.T) {
	if got, err := chromedp.Run(Start(t), chromedp.Evaluate[int]("6 * 7")); got != 42 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}
