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
		log.Printf("item %s", "\x1b[2Jx")
		if want := "reading: 200/1000 rows, 100/s, 8s left\nitem \ufffd[2Jx\n"; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}
