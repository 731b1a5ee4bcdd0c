package serve

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/sample"
)

// examples has a request for each route of the document: its query, or else its body.
var examples = map[string]string{
	"/v1/explain":   `{"user":"hana","item":"ridgeline-28","demand":{"zipper":2,"antenna":1},"solver":"greedy","sources":true,"fill":true}`,
	"/v1/batch":     `{"requests":[{"id":"a","item":"ridgeline-28","sources":true},{"item":"none"}]}`,
	"/v1/recommend": `{"user":"hana","top":2,"reviews":[{"text":"The straps are great.","rating":5}]}`,
	"/v1/complete":  `{"text":"the zipper is []","aspect":"zipper","sentiment":-0.9}`,
	"/v1/aspects":   "?item=ridgeline-28&min_mentions=2",
	"/v1/items":     "?prefix=s&search=PACK", "/v1/users": "?limit=2", "/v1/model": "?", "/v1/models": "?", "/healthz": "?", "/readyz": "?", "/metrics": "?",
}

func (r *running) example(path string) reply {
	if example := examples[path]; strings.HasPrefix(example, "?") {
		return r.send(path+example, nil)
	}
	return r.send(path, strings.NewReader(examples[path]))
}

func TestAnswersAreTheLibrarys(t *testing.T) {
	r := start(t, Options{ReviewerIDs: true})
	library, err := seer.Open(r.dir)
	must(t, err)
	defer library.Close()
	same := func(path string, want any, err error) {
		t.Helper()
		must(t, err)
		text, err := json.Marshal(want)
		must(t, err)
		if got := r.example(path).body; got != string(text)+"\n" {
			t.Errorf("%s gave\n%s, want\n%s", path, got, text)
		}
	}
	explanation, err := library.Explain(t.Context(), seer.Request{
		User: sample.Hiker, Item: sample.Item, Demand: map[string]int{"zipper": 2, "antenna": 1}, Options: seer.Options{Solver: seer.Greedy, Sources: true, Fill: true},
	})
	same("/v1/explain", explanation, err)
	items, err := library.Recommend(t.Context(), seer.Request{User: sample.Hiker, Reviews: []seer.Review{{Text: "The straps are great.", Rating: new(5.0)}}}, 2)
	same("/v1/recommend", recommendAnswer{sample.Hiker, seer.Ranking{Items: items}}, err)
	completed, err := library.Complete(t.Context(), seer.Completion{Text: "the zipper is []", Aspect: "zipper", Sentiment: new(-0.9)})
	same("/v1/complete", completed, err)
	tree, err := library.Aspects(sample.Item, 2)
	same("/v1/aspects", tree, err)
}

func TestABatchAnswersEachRequestInItsPlace(t *testing.T) {
	r := start(t, Options{})
	kinds := []string{sampleRequest, `{"item":"none"}`, `{"user":"colin","item":"summit-40"}`, `{"item":"summit-40","colour":1}`, `7`}
	alone := make([]batchResult, len(kinds))
	for i, kind := range kinds {
		got := r.send("/v1/explain", strings.NewReader(kind))
		must(t, json.Unmarshal([]byte(got.body), &alone[i]))
		if got.status != http.StatusOK {
			alone[i].Status = got.status
		}
	}
	requests := slices.Repeat(kinds, batchChunk)
	results := answerOf[batchAnswer](r, "/v1/batch", `{"requests":[`+strings.Join(requests, ",")+`]}`).Results
	if want := slices.Repeat(alone, batchChunk); !reflect.DeepEqual(results, want) {
		t.Errorf("the %d results of a batch differ from the %d of its requests alone", len(results), len(want))
	}
	contains(t, r.expect(http.StatusOK, "/v1/batch", `{"requests":[{"id":12345678901234567890,"item":"summit-40"},{"id":"b"}]}`).body,
		`{"id":12345678901234567890,"user"`, `{"id":"b","error"`)
	contains(t, r.expect(http.StatusOK, "/v1/batch", `{"requests":[]}`).body, `{"results":[]}`)
}

func TestListing(t *testing.T) {
	r := start(t, Options{})
	var paged []string
	for page := (listAnswer{IDs: []string{""}, More: true}); page.More; paged = append(paged, page.IDs...) {
		page = answerOf[listAnswer](r, "/v1/items?limit=5&after="+url.QueryEscape(page.IDs[len(page.IDs)-1]), "")
	}
	all := answerOf[listAnswer](r, "/v1/items", "").IDs
	if !slices.Equal(paged, all) || len(all) != answerOf[modelAnswer](r, "/v1/model", "").Counts.Items {
		t.Errorf("by pages %q, at once %q", paged, all)
	}
	for _, prefix := range []string{"s", "summit-40", "<", "b", "zz", "!"} {
		want := slices.DeleteFunc(slices.Clone(all), func(id string) bool { return !strings.HasPrefix(id, prefix) })
		if got := answerOf[listAnswer](r, "/v1/items?prefix="+url.QueryEscape(prefix), "").IDs; got == nil || !slices.Equal(got, want) {
			t.Errorf("prefix %q lists %q, want %q", prefix, got, want)
		}
	}
}

func TestTitlesAreShownAndSearched(t *testing.T) {
	r := start(t, Options{})
	for query, want := range map[string][]string{
		"SUMMIT-40": {"summit-40"}, "pack 28": {sample.Item}, "ÉCRINS": {"summit-40"}, "pack": {sample.Item, "summit-40"}, "pack tent": {},
	} {
		got := answerOf[listAnswer](r, "/v1/items?search="+url.QueryEscape(query), "")
		if !slices.Equal(got.IDs, want) || got.Total != len(want) || len(got.Titles) != len(want) {
			t.Errorf("%q finds %+v, want %q", query, got, want)
		}
	}
	if got := answerOf[listAnswer](r, "/v1/items?search=pack&limit=1", ""); got.Total != 2 || !got.More || got.Titles[sample.Item] != sampleTitle {
		t.Errorf("the first of two is %+v", got)
	}
	got := answerOf[recommendAnswer](r, "/v1/recommend", `{"candidates":["`+sample.Item+`"]}`).Items[0]
	if got.Title != sampleTitle || got.Explanation.Title != sampleTitle {
		t.Errorf("got %+v", got)
	}
}

func TestTheDocumentFitsWhatIsSent(t *testing.T) {
	r := start(t, Options{ReviewerIDs: true})
	document := openAPIDocument(r.routes(), false)
	published, err := json.Marshal(document)
	must(t, err)
	contains(t, r.expect(http.StatusOK, "/openapi.json", "").body, string(published))
	if len(document.Paths) != len(examples) {
		t.Errorf("the document has %d paths, and there are %d examples", len(document.Paths), len(examples))
	}
	faults := func(content map[string]*huma.MediaType, text string) []error {
		var value any
		must(t, json.Unmarshal([]byte(text), &value))
		var result huma.ValidateResult
		huma.Validate(document.Components.Schemas, content[jsonType].Schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, value, &result)
		return result.Errors
	}
	for path, item := range document.Paths {
		got, operation, errs := r.example(path), item.Get, []error(nil)
		if item.Post != nil {
			operation, errs = item.Post, faults(item.Post.RequestBody.Content, examples[path])
			errs = append(errs, faults(operation.Responses["default"].Content, r.expect(http.StatusBadRequest, path, "{").body)...)
		}
		if content := operation.Responses["200"].Content; content[jsonType] != nil {
			errs = append(errs, faults(content, got.body)...)
		}
		if got.status != http.StatusOK || len(errs) > 0 {
			t.Errorf("%s: status %d, and against the document: %v", path, got.status, errs)
		}
	}
	huma.ValidateStrictCasing = true // as JSON Schema is
	const item = `{"item":"summit-40",`
	for path, bodies := range map[string][]string{
		"/v1/explain": {
			`{"user":"hana"}`, `{"item":null}`, `{"item":""}`, `{"ITEM":"summit-40"}`, item + `"solver":"cplex"}`, item + `"colour":1}`,
			item + `"solver":"","user":null,"demand":null,"reviews":null,"sentences":null,"sources":null,"delta":null}`,
			item + `"demand":{"Zipper":100}}`, item + `"demand":{"zipper":101}}`, item + `"demand":{"zipper":-1}}`, item + `"demand":{"zipper":null}}`,
			item + `"min_support":2,"fill":true,"demand":{"antenna":1}}`, item + `"min_support":-1}`, item + `"fill":1}`,
			item + `"sentences":0}`, item + `"sentences":101}`, item + `"sentence_weight":101}`, item + `"coherence_weight":-1}`,
			item + `"reviews":[null]}`, item + `"reviews":[{"Text":"Good."}]}`, item + `"reviews":[{"rating":null}]}`,
		},
		"/v1/recommend": {`null`, `{"top":null}`, `{"top":1000}`, `{"top":1001}`, `{"Top":1}`, `{"candidates":[]}`, `{"candidates":null}`, `{"candidates":[7]}`},
		"/v1/complete":  {`{"text":"[]","sentiment":null}`, `{"text":"[]","sentiment":1.5}`, `{"text":"[]","top":10001}`},
		"/v1/batch":     {`{"requests":null}`, `{"Requests":[]}`, `{"requests":[` + item + `"id":{"Any":[null]}}]}`},
	} {
		for _, body := range bodies {
			got, errs := r.send(path, strings.NewReader(body)), faults(document.Paths[path].Post.RequestBody.Content, body)
			if (got.status == http.StatusOK) != (len(errs) == 0) {
				t.Errorf("%s %s: status %d, and against the document: %v", path, body, got.status, errs)
			}
		}
	}
	for _, key := range []string{"solver", "substitute", "delta"} { // the library's error lists its choices
		choices := document.Components.Schemas.Map()["Request"].Properties[key].Enum
		contains(t, failureOf(r, http.StatusBadRequest, "/v1/explain", item+`"`+key+`":"?"}`), fmt.Sprintf("%q", choices[:len(choices)-2]))
	}
	for key, description := range descriptions {
		if !strings.Contains(string(published), description) {
			t.Errorf("the document has no key %q", key)
		}
	}
	contains(t, string(published), `"maximum":10000,"minimum":1,"type":"integer"`, `"type":["string","null"]`)
}

func TestAnswersCannotControlATerminalOrAPage(t *testing.T) {
	r := start(t, Options{})
	const escaped = `\u009b2J\u202e\u003cb`
	for _, body := range []string{
		r.expect(http.StatusOK, "/v1/explain", `{"item":"summit-40","user":"`+escaped+`"}`).body,
		r.expect(http.StatusOK, "/v1/batch", "{\"requests\":[{\"id\":\"\u009b2J\u202e<b\"}]}").body,
	} {
		if contains(t, body, escaped); strings.ContainsAny(body, "\u009b\u202e<") {
			t.Errorf("a control is in %q", body)
		}
	}
}

func TestRecommendingAmongCandidates(t *testing.T) {
	r := start(t, Options{})
	all := answerOf[recommendAnswer](r, "/v1/recommend", `{"user":"hana"}`).Items
	candidates, err := json.Marshal([]string{all[2].Item, "none", all[1].Item, all[2].Item})
	must(t, err)
	got := answerOf[recommendAnswer](r, "/v1/recommend", `{"user":"hana","candidates":`+string(candidates)+`}`)
	if !reflect.DeepEqual(got.Ranking, seer.Ranking{Items: all[1:3], Unknown: []string{"none"}}) {
		t.Errorf("got %+v", got)
	}
	contains(t, r.expect(http.StatusOK, "/v1/recommend", `{"candidates":[]}`).body, `"items":[]`)
	r.expect(http.StatusNotFound, "/v1/recommend", `{"candidates":["none"]}`)
}
