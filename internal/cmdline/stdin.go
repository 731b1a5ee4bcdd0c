package cmdline

import (
	"context"
	"io"
	"os"
)

// interruptible is standard input, whose reads end with the context. A plain
// read would hold a command past Ctrl-C until more input came.
type interruptible struct {
	ctx  context.Context
	file *os.File
}

// Interruptible returns a file as the standard input of a Program.
func Interruptible(ctx context.Context, file *os.File) io.Reader { return interruptible{ctx, file} }

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	// A read that is given up must not write to p later.
	buffer, done := make([]byte, len(p)), make(chan error, 1)
	go func() {
		n, err := r.file.Read(buffer)
		buffer = buffer[:n]
		done <- err
	}()
	select {
	case err := <-done:
		return copy(p, buffer), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}
