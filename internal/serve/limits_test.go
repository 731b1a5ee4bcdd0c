package serve

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestWrongRequests(t *testing.T) {
	r := start(t, Options{})
	batchOf := func(n int, request string) string {
		return `{"requests":[` + strings.Repeat(request+",", n-1) + request + `]}`
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, c := range []struct {
		status           int
		path, body, says string
	}{
		{400, "/v1/explain", " ", "it is empty"},
		{400, "/v1/explain", `user=hana`, "not one whole JSON object"},
		{400, "/v1/explain", "{\"item\":\"summit-40\",\"user\":\"j\xf6rg\"}", "not UTF-8"},
		{400, "/v1/explain", `null`, "JSON null"},
		{400, "/v1/explain", `{"Item":"summit-40"}`, `unknown field "Item"`},
		{400, "/v1/explain", `[]`, "array where an object belongs"},
		{400, "/v1/explain", sampleRequest + sampleRequest, "more text follows"},
		{400, "/v1/explain", `{"item":"a","aspects":["zipper"]}`, `unknown field "aspects"`},
		{400, "/v1/explain", `{"item":"a","demand":{"zipper":1.5}}`, `"demand" has a JSON number 1.5 where a whole number belongs`},
		{400, "/v1/explain", `{"item":"a","demand":{"zipper":-1}}`, "negative"},
		{400, "/v1/explain", `{"item":"a","demand":{"zipper":60,"strap":41}}`, "limit of 100 sentences"},
		{400, "/v1/explain", `{"item":"a","demand":{"a":9223372036854775807,"b":9223372036854775807}}`, "limit of 100 sentences"},
		{400, "/v1/explain", `{"item":"a","sentences":101}`, "limit of 100 sentences"},
		{400, "/v1/explain", `{"item":"a","demand":` + nested(100) + `}`, `"demand" has a JSON array`},
		{400, "/v1/explain", nested(maxBodyBytes / 2), "exceeded max depth"},
		{413, "/v1/explain", strings.Repeat(" ", maxBodyBytes+1), "limit of 1048576 bytes"},
		{404, "/v1/explain", `{"item":"none"}`, `item "none" is not in this model`},
		{405, "/v1/explain", "", "takes POST"},
		{400, "/v1/batch", `{}`, `no "requests"`},
		{400, "/v1/batch", batchOf(maxBatch+1, "{}"), "limit of 1000 explanations"},
		{400, "/v1/batch", batchOf(101, `{"item":"a","sentences":100}`), "10000 sentences"},
		{400, "/v1/recommend", `{"top":1001}`, "limit of 1000 explanations"},
		{400, "/v1/recommend", `{"user":"` + strings.Repeat("u", maxIDBytes+1) + `"}`, "1024 bytes for a user"},
		{400, "/v1/recommend", `{"demand":{"` + strings.Repeat("a", maxAspectBytes+1) + `":1}}`, "128 for an aspect"},
		{400, "/v1/recommend", `{"top":-1}`, "top is -1"},
		{400, "/v1/complete", `{"text":"no blank"}`, "needs one"},
		{404, "/v1/aspects?item=none", "", "is not in this model"},
		{400, "/v1/aspects?min_mentions=few", "", "whole number"},
		{400, "/v1/items?limit=0", "", "from 1 to"},
		{400, "/v1/aspects?item=50%off", "", "not percent-encoded"},
		{404, "/v1/explain", "\ufeff" + `{"item":"none"}`, "is not in this model"},
		{404, "/page.go", "", "no such path"},
	} {
		var got problem
		must(t, json.Unmarshal([]byte(r.expect(c.status, c.path, c.body).body), &got))
		contains(t, got.Error, c.says)
	}
	contains(t, r.expect(http.StatusOK, "/v1/batch", batchOf(1, `{"item":"a","id":`+nested(maxIDBytes)+`}`)).body, `[{"error":"invalid request: the id is over`)
	unknownLength := io.MultiReader(strings.NewReader(strings.Repeat(" ", maxBodyBytes+1)))
	if got := r.send("/v1/explain", unknownLength); got.status != http.StatusRequestEntityTooLarge {
		t.Errorf("a chunked body over the limit got %+v", got)
	}
	r.expect(http.StatusOK, "/v1/explain", `{"item":"summit-40","demand":{"zipper":100}}`)
}

func TestOverload(t *testing.T) {
	r := start(t, Options{MaxPending: 1})
	must(t, r.queue.acquire(t.Context(), single))
	if after := r.expect(http.StatusServiceUnavailable, "/v1/explain", sampleRequest).header.Get("Retry-After"); after != "1" {
		t.Errorf("Retry-After is %q", after)
	}
	r.expect(http.StatusOK, "/healthz", "")
	contains(t, r.expect(http.StatusOK, "/metrics", "").body, "seer_http_requests_pending 1")
	r.queue.release(single)
	r.expect(http.StatusOK, "/v1/explain", sampleRequest)
}

func TestBatchesDoNotHoldUpSingleRequests(t *testing.T) {
	r := start(t, Options{})
	for range cap(r.queue.workers[bulk]) {
		must(t, r.queue.acquire(t.Context(), bulk))
	}
	r.expect(http.StatusOK, "/v1/explain", sampleRequest)
	r.expect(http.StatusServiceUnavailable, "/v1/batch", examples["/v1/batch"])
	r.queue.release(bulk)
	r.expect(http.StatusOK, "/v1/batch", examples["/v1/batch"])
}

// attempt runs a function as an endpoint, and returns the error that comes of it.
func (r *running) attempt(answer func(context.Context, *model, *struct{}) (*batchAnswer, error)) error {
	return r.answer(httptest.NewRecorder(), httptest.NewRequest(get, r.URL(), nil), route{method: get, action: withModel(r.Server, single, answer)})
}

func TestTimeout(t *testing.T) {
	r := start(t, Options{Timeout: time.Millisecond})
	err := r.attempt(func(ctx context.Context, m *model, _ *struct{}) (*batchAnswer, error) {
		<-ctx.Done()
		_, err := r.recommend(ctx, m, &recommendRequest{})
		return nil, err
	})
	if !errors.Is(err, errTimeout) {
		t.Errorf("a late recommendation failed with %v", err)
	}
	var body []byte
	err = r.attempt(func(ctx context.Context, m *model, _ *struct{}) (*batchAnswer, error) {
		<-ctx.Done()
		var err error
		body, err = r.batch(ctx, m, &batchRequest{[]batchEntry{{json.RawMessage(sampleRequest)}}})
		return nil, err
	})
	must(t, err)
	contains(t, string(body), "ran out of time", `"status":504`)
}

func TestAPanicFailsOnlyItsRequest(t *testing.T) {
	r := start(t, Options{MaxPending: 1})
	err := r.attempt(func(context.Context, *model, *struct{}) (*batchAnswer, error) { panic("a bug") })
	if f := toHTTPError(err); f.status != http.StatusInternalServerError || strings.Contains(f.message, "a bug") {
		t.Errorf("the client is told %+v", f)
	}
	r.expect(http.StatusOK, "/v1/explain", sampleRequest)
}
