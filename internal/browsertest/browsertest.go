// Package browsertest starts a headless Chromium for a test.
package browsertest

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// New returns the chromedp context of a tab that closes with the test. It skips
// the test if no browser is installed.
func New(t *testing.T) context.Context {
	t.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	at := slices.IndexFunc(names, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if at < 0 {
		t.Skipf("needs a browser on PATH: one of %s", strings.Join(names, ", "))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute) // in place of a hang
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(names[at]), chromedp.StartTimeout(2*time.Minute), chromedp.WindowSize(1280, 900), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}
