// Package progress tells a user how a long step is going.
package progress

import (
	"bytes"
	"io"
	"math"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/seer-toolkit/seer/internal/plain"
)

// How often a step is redrawn on a terminal, and gets a new line elsewhere.
const (
	terminalInterval = 100 * time.Millisecond
	logInterval      = 2 * time.Second
)

const eraseLine = "\r\x1b[K"

// Log writes notices and progress. On a terminal a step redraws one line;
// elsewhere it prints plain lines. A nil Log is silent. It is safe for
// concurrent use.
type Log struct {
	mu       sync.Mutex
	w        io.Writer
	forward  func(line string, transient bool) // takes the place of w
	terminal bool
	interval time.Duration
	drawn    bool // the cursor is on a line of progress
}

// New returns a Log that writes to w. That is w itself if it is a Log, and a silent one if it is nil.
func New(w io.Writer) *Log {
	if log, ok := w.(*Log); ok || w == nil {
		return log
	}
	if IsTerminal(w) {
		return &Log{w: w, terminal: true, interval: terminalInterval}
	}
	return &Log{w: w, interval: logInterval}
}

// Forward returns a Log that gives its lines to another program to show. A transient line
// is a step's progress, and comes as often as on a terminal.
func Forward(to func(line string, transient bool)) *Log {
	return &Log{forward: to, terminal: true, interval: terminalInterval}
}

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Clear takes the line of progress off the terminal, so that other text can follow.
func (l *Log) Clear() {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.drawn {
		l.drawn = false
		_, _ = io.WriteString(l.w, eraseLine)
	}
}

// Printf writes a notice on a line of its own.
func (l *Log) Printf(format string, args ...any) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write(plain.Sprintf(format, args...), false)
}

// Write prints text as a notice. It lets a Log pass through a public option of type io.Writer.
func (l *Log) Write(text []byte) (int, error) {
	l.Printf("%s", bytes.TrimSuffix(text, []byte("\n")))
	return len(text), nil
}

// Step returns the function that reports on a step, whose clock starts with the
// first report. A total of 0 is unknown. A step that ends quickly prints nothing.
func (l *Log) Step(name, unit string) func(done, total int) {
	if l == nil {
		return func(int, int) {}
	}
	var start, last time.Time
	var first int
	return func(done, total int) {
		l.mu.Lock()
		defer l.mu.Unlock()
		now := time.Now()
		if start.IsZero() || done < first {
			start, last, first = now, now, done
		}
		if done == first || now.Sub(last) < l.interval {
			return
		}
		last = now
		l.write(describe(name, unit, done, total, float64(done-first)/now.Sub(start).Seconds()), l.terminal)
	}
}

func describe(name, unit string, done, total int, rate float64) string {
	shown := int(math.Round(rate))
	if total <= 0 {
		return plain.Sprintf("%s: %d %s, %d/s", name, done, unit, shown)
	}
	left := time.Duration(float64(total-done) / rate * float64(time.Second))
	return plain.Sprintf("%s: %d/%d %s, %d/s, %s left", name, done, total, unit, shown, left.Round(time.Second))
}

func (l *Log) write(line string, transient bool) {
	if l.forward != nil {
		l.forward(line, transient)
		return
	}
	if l.drawn {
		line = eraseLine + line
	}
	if !transient {
		line += "\n"
	}
	l.drawn = transient
	_, _ = io.WriteString(l.w, line) // progress is not worth failing for
}
