package stdio

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
)

// client is the other end of a Serve.
type client struct {
	*testing.T
	to     *io.PipeWriter
	from   io.Reader
	served chan error
}

func connect(t *testing.T, run func(context.Context, *Call) any) client {
	in, to := io.Pipe()
	from, out := io.Pipe()
	c := client{t, to, from, make(chan error, 1)}
	go func() { c.served <- Serve(t.Context(), in, out, run) }()
	t.Cleanup(func() { _, _ = to.Close(), from.Close() })
	return c
}

func (c client) send(kind Kind, body string) {
	c.Helper()
	if _, err := c.to.Write(append(binary.BigEndian.AppendUint32([]byte{byte(kind)}, uint32(len(body))), body...)); err != nil {
		c.Fatal(err)
	}
}

func (c client) expect(kind Kind, body string) {
	c.Helper()
	got := make([]byte, 5+len(body))
	if _, err := io.ReadFull(c.from, got); err != nil || Kind(got[0]) != kind || string(got[5:]) != body {
		c.Fatalf("got %q, %v, want %c %q", got, err, kind, body)
	}
}

func TestCommandsFollowEachOther(t *testing.T) {
	var last *Call
	c := connect(t, func(_ context.Context, call *Call) any {
		last = call
		input, _ := io.ReadAll(call)
		_, _ = call.Write(input)
		return call.Args
	})
	for _, args := range []string{`["a"]`, `["b","c"]`} {
		c.send(Command, args)
		for _, part := range []string{"one ", "two", ""} {
			c.expect(Read, "")
			c.send(Answer, part)
		}
		c.expect(Output, "one two")
		c.expect(Exit, args)
	}
	if _, err := last.Write([]byte("late")); err == nil {
		t.Error("a call wrote after its exit")
	}
	c.to.Close()
	if err := <-c.served; err != nil {
		t.Error(err)
	}
}

// Otherwise a client that died would leave a model of half its reviews.
func TestALostClientIsNotTheEndOfTheInput(t *testing.T) {
	c := connect(t, func(ctx context.Context, call *Call) any {
		_, err := io.ReadAll(call)
		return errors.Is(err, context.Canceled) && ctx.Err() != nil
	})
	c.send(Command, "[]")
	c.expect(Read, "")
	c.to.Close()
	c.expect(Exit, "true")
}

func TestTypedTextIsRefused(t *testing.T) {
	err := Serve(t.Context(), strings.NewReader("help me\n"), io.Discard, nil)
	if err == nil || !strings.Contains(err.Error(), "Python package") {
		t.Errorf("got %v", err)
	}
}
