package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
)

// stall sends the start of a request to the test's own server, and then neither writes nor reads.
func stall(t *testing.T, server net.Addr, start string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", server.String())
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = io.WriteString(conn, start)
	must(t, err)
	return conn
}

const unfinishedUpload = "POST /v1/explain HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\n{"

func TestStalledUploadsKeepNobodyOut(t *testing.T) {
	const stalled = 20
	r := start(t, Options{MaxPending: 1})
	r.transfers.mu.Lock()
	r.transfers.limit = stalled * (connectionBytes + 1)
	r.transfers.mu.Unlock()
	var uploads []net.Conn
	for len(uploads) < stalled {
		uploads = append(uploads, stall(t, r.listener.Addr(), unfinishedUpload))
		until(t, "the upload to start", func() bool { return r.transfers.count() == len(uploads) })
	}
	r.expect(http.StatusOK, "/v1/explain", sampleRequest)
	told, err := io.ReadAll(uploads[0])
	must(t, err)
	contains(t, string(told), "503 Service Unavailable")
}

func TestStalledReadersKeepNobodyOut(t *testing.T) {
	r := start(t, Options{MaxPending: 1})
	answer := make([]byte, maxAnswerBytes) // more than a socket's buffers hold
	large := withModelJSON[struct{}, struct{}](r.Server, single, func(context.Context, *model, *struct{}) ([]byte, error) { return answer, nil })
	const stalled, room = 12, maxTransferBytes / (maxAnswerBytes + connectionBytes)
	ended := make(chan error, stalled)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { ended <- large.serve(w, r) }))
	t.Cleanup(server.Close)
	for range stalled {
		_, err := stall(t, server.Listener.Addr(), "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n").Read(make([]byte, 1))
		must(t, err)
	}
	for range stalled - room {
		must(t, <-ended)
	}
	if n := r.transfers.count(); n != room {
		t.Errorf("%d answers are held, want %d", n, room)
	}
	r.expect(http.StatusOK, "/v1/explain", sampleRequest)
}

func TestAnAnswersBytesAreBounded(t *testing.T) {
	long := strings.Repeat("a", maxAnswerBytes/5)
	results := batchResults{lines: make([][]byte, 4)}
	for i := range results.lines {
		must(t, results.set(i, failed(nil, errAnswerTooLarge)))
	}
	server := &Server{metrics: newMetrics(newQueue(1))}
	for i, text := range []string{long + long + long, long, long, long} {
		e := &seer.Explanation{Sentences: []seer.Sentence{{Text: text, Original: text}}}
		must(t, server.addResult(t.Context(), &results, &validEntry{index: i}, seer.Result{Explanation: e}))
		if results.full != (i == 3) {
			t.Errorf("after result %d, full is %v", i, results.full)
		}
	}
	var answer batchAnswer
	text := results.join()
	must(t, json.Unmarshal(text, &answer))
	var statuses []int
	for _, result := range answer.Results {
		statuses = append(statuses, result.Status)
	}
	if got := fmt.Sprint(statuses); got != "[400 0 0 400]" || len(text) > maxAnswerBytes {
		t.Errorf("%d bytes, with the statuses %s", len(text), got)
	}
	if _, err := encode(strings.Repeat("<", len(long))); !errors.Is(err, errAnswerTooLarge) {
		t.Errorf("an answer that its escapes make too large: %v", err)
	}
}

func TestAnErrorDoesNotRepeatALongRequest(t *testing.T) {
	r := start(t, Options{})
	body := r.expect(http.StatusNotFound, "/v1/explain", `{"item":"`+strings.Repeat("é", maxBodyBytes/4)+`"}`).body
	if contains(t, body, "is not in this model"); len(body) > 1000 {
		t.Errorf("the error has %d bytes", len(body))
	}
}
