// Package stdio lets another program run many command lines in one process, over that
// process's standard input and output. The Python package is its client, and ships
// with the binary, so the protocol is private and has no version.
//
// Each message is a byte for its Kind, a big-endian uint32 for its length, and its body.
// The client sends a Command, and reads until its Exit. In between it writes only to
// answer a question, so it needs no second thread and neither side can block the other.
// The end of the input, as when the client dies, cancels the command under way.
package stdio

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"sync"
)

// Kind says what a message holds.
type Kind byte

// What the client sends.
const (
	Command Kind = 'c' // a JSON array of arguments
	Answer  Kind = 'a' // to the last question
)

// What the server sends.
const (
	Output   Kind = 'o' // a part of the command's standard output
	Notice   Kind = 'n' // a line of text
	Progress Kind = 'p' // a line of text that the next one replaces
	Read     Kind = 'r' // a question: the answer is more standard input, or empty at its end
	Epoch    Kind = 'e' // a question with an epoch's metrics: any answer but an empty one stops the training
	Exit     Kind = 'x' // how the command ended, as JSON
)

// A Call is one command line under way. It is the command's standard input and output.
// Its methods are safe for concurrent use, but for Read.
type Call struct {
	Args []string

	stopped <-chan struct{}
	answers chan []byte
	asking  sync.Mutex

	writing sync.Mutex
	out     *bufio.Writer // nil after the Exit

	input      []byte
	inputEnded bool
}

// Serve gives each command that in holds to run, one at a time, and sends what that returns
// as the Exit. It returns nil at the end of in, or of ctx.
func Serve(ctx context.Context, in io.Reader, out io.Writer, run func(context.Context, *Call) any) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	calls, failed := make(chan *Call), make(chan error, 1)
	go func() {
		defer stop()
		failed <- receive(ctx, bufio.NewReader(in), calls)
		close(calls)
	}()
	buffered := bufio.NewWriter(out)
	for call := range calls {
		call.out = buffered
		exit, err := json.Marshal(run(ctx, call))
		if err != nil {
			return err
		}
		if call.Send(Exit, exit) != nil {
			return nil //nolint:nilerr // the client has gone, which is one way to end
		}
	}
	return <-failed
}

// receive passes on the client's messages until there are no more, or one is wrong.
func receive(ctx context.Context, in io.Reader, calls chan<- *Call) error {
	var call *Call
	for {
		kind, body, ok := readMessage(in)
		switch {
		case !ok:
			return nil
		case kind == Command:
			call = &Call{stopped: ctx.Done(), answers: make(chan []byte, 1)}
			if err := json.Unmarshal(body, &call.Args); err != nil {
				return fmt.Errorf("a command is not a JSON array of strings: %w", err)
			}
			select {
			case calls <- call:
			case <-ctx.Done():
				return nil
			}
		case kind == Answer && call != nil && len(call.answers) == 0:
			call.answers <- body
		default:
			return fmt.Errorf("a message of kind %q is not expected; only the Python package should run this command", kind)
		}
	}
}

// readMessage reads no body for a kind that a client never sends, since its length means nothing.
func readMessage(in io.Reader) (kind Kind, body []byte, ok bool) {
	var header [5]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return 0, nil, false
	}
	if kind = Kind(header[0]); kind == Command || kind == Answer {
		body = make([]byte, binary.BigEndian.Uint32(header[1:]))
	}
	_, err := io.ReadFull(in, body)
	return kind, body, err == nil
}

// Send sends one message. It fails once the call has ended.
func (c *Call) Send(kind Kind, body []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	out := c.out
	if out == nil {
		return io.ErrClosedPipe
	}
	if kind == Exit {
		c.out = nil
	}
	// A bufio.Writer keeps its first error for Flush.
	_, _ = out.Write(binary.BigEndian.AppendUint32([]byte{byte(kind)}, uint32(len(body))))
	_, _ = out.Write(body)
	return out.Flush()
}

// Ask sends a question, and waits for its answer.
func (c *Call) Ask(kind Kind, body []byte) ([]byte, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	if err := c.Send(kind, body); err != nil {
		return nil, err
	}
	select {
	case answer := <-c.answers:
		return answer, nil
	case <-c.stopped:
		return nil, context.Canceled
	}
}

func (c *Call) Write(p []byte) (int, error) {
	if err := c.Send(Output, p); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Read gives io.EOF only where the client says that the input is whole, and never because the client has gone.
func (c *Call) Read(p []byte) (n int, err error) {
	if len(c.input) == 0 && !c.inputEnded {
		if c.input, err = c.Ask(Read, nil); err != nil {
			return 0, err
		}
		c.inputEnded = len(c.input) == 0
	}
	if c.inputEnded {
		return 0, io.EOF
	}
	n = copy(p, c.input)
	c.input = c.input[n:]
	return n, nil
}
