package cmdline

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/progress"
)

// logKey is the key of the run's progress.Log in the App's Metadata.
const logKey = "log"

// Notices returns the log of a command's progress and notices, on stderr.
func Notices(c *cli.Context) *progress.Log { return c.App.Metadata[logKey].(*progress.Log) }

// Tell prints the notices that came with an answer.
func Tell(c *cli.Context, lines []string) {
	for _, line := range lines {
		Notices(c).Printf("%s", line)
	}
}

// terminalWriter is standard output on a terminal. It clears the progress line before each write.
type terminalWriter struct {
	terminal io.Writer
	log      *progress.Log
}

func (s terminalWriter) Write(text []byte) (int, error) {
	s.log.Clear()
	return s.terminal.Write(text)
}
