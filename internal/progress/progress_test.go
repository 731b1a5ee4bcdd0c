package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStepShowsItsRateAndTheTimeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		log := New(&out)
		report := log.Step("reading", "rows")
		time.Sleep(time.Hour) // the step has not begun
		for done := 0; done <= 300; done += 100 {
			report(done, 1000)
			time.Sleep(time.Second)
		}
		log.Printf("item %s of %d", "\x1b[2Jx", 22290)
		if want := "reading: 200/1,000 rows, 100/s, 8s left\nitem \ufffd[2Jx of 22,290\n"; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}

func TestClearErasesOnlyALineOfProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		log := &Log{w: &out, terminal: true, interval: terminalInterval}
		report := log.Step("reading", "rows")
		report(0, 0)
		log.Clear()
		time.Sleep(time.Second)
		report(5, 0)
		log.Clear()
		log.Clear()
		log.Printf("done")
		if want := "reading: 5 rows, 5/s\r\x1b[Kdone\n"; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}
