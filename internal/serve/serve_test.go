package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/seer-toolkit/seer/internal/sample"
	"github.com/seer-toolkit/seer/train"
)

// An item whose id and only review are markup, with letters of several bytes before the aspect.
const (
	markupItem     = `<img src=x onerror=alert(1)>`
	markupSentence = `Café ☕ <script>window.ran=1</script> aside, the zipper is sturdy.`
	markupAround   = ` &lt;img src=x onerror="window.ran=1"&gt; came in the box.`
)

const sampleTitle = "Ridgeline Day Pack"

const sampleRequest = `{"user":"` + sample.Hiker + `","item":"` + sample.Item + `"}`

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "seer-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// fit trains a model of the sample and markupItem, in which two items have titles.
func fit(dir string, seed uint64) error {
	extra, _ := json.Marshal(map[string]any{
		"reviewerID": "mallory", "asin": markupItem, "overall": 5, "unixReviewTime": 1, "reviewText": markupSentence + markupAround,
	})
	opts := train.Options{Seed: seed, Items: filepath.Join(scratch, "titles.csv")}
	if err := os.WriteFile(opts.Items, []byte("item,title\n"+sample.Item+","+sampleTitle+"\nsummit-40,Écrins Backpack\n"), 0o600); err != nil {
		return err
	}
	opts.Network.Epochs = 1
	return train.FitReader(context.Background(), io.MultiReader(sample.Reviews(), bytes.NewReader(extra)), dir, opts)
}

var fitShared = sync.OnceValue(func() error { return fit(filepath.Join(scratch, "model"), 1) })

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newModel returns a model folder that the test may change.
func newModel(t *testing.T) string {
	t.Helper()
	must(t, fitShared())
	dir := filepath.Join(t.TempDir(), "model")
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(scratch, "model"))))
	return dir
}

// logBook keeps a server's log.
type logBook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBook) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// running is a server on a loopback port, until the test ends.
type running struct {
	*Server
	t      *testing.T
	dir    string
	log    *logBook
	client *http.Client
	// stop tells it to stop, and wait returns the result of Run.
	stop func()
	wait func() error
}

// only returns the folders of a server that has one.
func only(dir string) map[string]string { return map[string]string{"": dir} }

func start(t *testing.T, opts Options) *running {
	t.Helper()
	return startWith(t, only(newModel(t)), opts)
}

func startWith(t *testing.T, dirs map[string]string, opts Options) *running {
	t.Helper()
	r := &running{t: t, dir: dirs[""], log: new(logBook), client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 8}}}
	opts.Address, opts.Timeout, opts.Poll = cmp.Or(opts.Address, "127.0.0.1:0"), cmp.Or(opts.Timeout, time.Hour), cmp.Or(opts.Poll, time.Hour)
	opts.Log = slog.New(slog.NewJSONHandler(r.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	var err error
	r.Server, err = Open(dirs, opts)
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- r.Run(ctx) }()
	r.stop, r.wait = stop, sync.OnceValue(func() error { return <-done })
	t.Cleanup(func() {
		r.client.CloseIdleConnections()
		r.stop()
		must(t, r.wait())
	})
	return r
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send posts a body, or gets if there is none. A failure to do so is status 0.
func (r *running) send(path string, body io.Reader, headers ...string) reply {
	method := post
	if body == nil {
		method = get
	}
	request, err := http.NewRequest(method, r.URL()+path, body)
	if err != nil {
		return reply{body: err.Error()}
	}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := r.client.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{body: err.Error()}
	}
	return reply{response.StatusCode, response.Header, string(text)}
}

// expect sends a request, which is a GET if body is "", and checks its status.
func (r *running) expect(status int, path, body string, headers ...string) reply {
	r.t.Helper()
	var reader io.Reader
	if body != "" {
		reader = strings.NewReader(body)
	}
	got := r.send(path, reader, headers...)
	if got.status != status {
		r.t.Fatalf("%s %.200s %q: status %d, want %d: %.500s", path, body, headers, got.status, status, got.body)
	}
	return got
}

// answerOf returns the answer to a request that must succeed.
func answerOf[T any](r *running, path, body string) (answer T) {
	r.t.Helper()
	must(r.t, json.Unmarshal([]byte(r.expect(http.StatusOK, path, body).body), &answer))
	return answer
}

// failureOf returns the message of a request that must fail.
func failureOf(r *running, status int, path, body string) string {
	r.t.Helper()
	var failure problem
	must(r.t, json.Unmarshal([]byte(r.expect(status, path, body).body), &failure))
	return failure.Error
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %.2000s", want, text)
		}
	}
}

// until waits for a condition. It counts its tries and not the time, which may be stopped for it.
func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for try := 0; !holds(); try++ {
		if try == 10_000 {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (r *running) untilLogged(message string, times int) {
	r.t.Helper()
	until(r.t, message, func() bool { return strings.Count(r.log.String(), fmt.Sprintf(`"msg":%q`, message)) >= times })
}

func (ts *transfers) count() int {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return ts.active.Len()
}

// hold starts a request, and returns a function that sends the rest of it and awaits the reply.
func (r *running) hold() func() reply {
	r.t.Helper()
	body, rest := io.Pipe()
	done := make(chan reply, 1)
	go func() { done <- r.send("/v1/explain", body) }()
	_, _ = io.WriteString(rest, " ")
	until(r.t, "the request to arrive", func() bool { return r.transfers.count() == 1 })
	return func() reply {
		_, _ = io.WriteString(rest, sampleRequest)
		rest.Close()
		return <-done
	}
}

func TestDrain(t *testing.T) {
	r := start(t, Options{})
	r.expect(http.StatusOK, "/readyz", "")
	finish := r.hold()
	r.stop()
	r.untilLogged("draining", 1)
	if got := finish(); got.status != http.StatusOK {
		t.Errorf("a request under way got %+v", got)
	}
	must(t, r.wait())
	r.untilLogged("model closed", 1)
}

func TestADrainingServerAnswersButIsNotReady(t *testing.T) {
	r := start(t, Options{})
	r.draining.Store(true)
	r.expect(http.StatusServiceUnavailable, "/readyz", "")
	r.expect(http.StatusOK, "/healthz", "")
	r.expect(http.StatusOK, "/v1/explain", sampleRequest)
}

func TestMetricsAndLog(t *testing.T) {
	r := start(t, Options{})
	id := r.expect(http.StatusOK, "/v1/explain", sampleRequest).header.Get(modelHeader)
	for i := range 3 {
		r.expect(http.StatusNotFound, fmt.Sprint("/made-up-", i), "")
	}
	r.untilLogged("request", 4)
	text := r.expect(http.StatusOK, "/metrics", "").body
	contains(t, text, `seer_http_requests_total{code="200",route="/v1/explain"} 1`, `seer_http_requests_total{code="404",route="other"} 3`,
		`seer_http_request_duration_seconds_count{route="/v1/explain"} 1`, `seer_explanations_total{optimal="true",personal="true"} 1`,
		"seer_sentences_total 3", `seer_model_loaded_timestamp_seconds{model="`+id+`"}`, "go_goroutines")
	if strings.Contains(text+r.log.String(), "made-up") {
		t.Error("a client's path is in the metrics or the log")
	}
	contains(t, r.log.String(), `"route":"/v1/explain","status":200`, `"model":"`+id+`"`)
}
