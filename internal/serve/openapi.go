package serve

import (
	"fmt"
	"path"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/seer-toolkit/seer"
)

const (
	jsonType    = "application/json"
	tokenScheme = "token"
)

// openAPIDocument returns the OpenAPI document of routes. Its schemas are derived from
// the types that the routes read and write.
func openAPIDocument(routes []route, needsToken bool) *huma.OpenAPI {
	schemas := huma.NewMapRegistry("#/components/schemas/", func(t reflect.Type, hint string) string {
		if t == reflect.TypeFor[explainRequest]() {
			return "Request" // the name that generated clients have for it
		}
		return huma.DefaultSchemaNamer(t, hint)
	})
	schemas.RegisterTypeAlias(reflect.TypeFor[batchEntry](), reflect.TypeFor[identifiedRequest]())
	content := func(t reflect.Type) map[string]*huma.MediaType {
		if t == nil {
			return map[string]*huma.MediaType{"text/plain": {}}
		}
		return map[string]*huma.MediaType{jsonType: {Schema: schemas.Schema(t, true, "")}}
	}
	document := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info:    &huma.Info{Title: "seer", Version: "1", Description: "Explains a recommendation in real reviewers' sentences."},
		Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{
			tokenScheme: {Type: "http", Scheme: "bearer"},
		}},
	}
	for _, r := range routes {
		if r.summary == "" {
			continue
		}
		operation := &huma.Operation{
			Method: r.method, Path: r.path, OperationID: path.Base(r.path), Summary: r.summary,
			Responses: map[string]*huma.Response{
				"200":     {Description: "The answer.", Content: content(r.answer)},
				"default": {Description: "What went wrong. After a 503, try again as Retry-After says.", Content: content(reflect.TypeFor[problem]())},
			},
		}
		if r.request != nil {
			operation.Parameters = []*huma.Param{{
				In: "query", Name: modelKey, Schema: querySchema(modelKey), Description: "The model's name, which is needed where the server has several.",
			}}
		}
		if r.method == post {
			operation.RequestBody = &huma.RequestBody{Required: true, Content: content(r.request)}
		} else if r.request != nil {
			for _, field := range reflect.VisibleFields(r.request) {
				if field.Anonymous {
					continue
				}
				operation.Parameters = append(operation.Parameters, &huma.Param{
					In: "query", Name: field.Tag.Get("json"), Description: field.Tag.Get("doc"), Schema: querySchema(field.Tag.Get("json")),
				})
			}
		}
		if needsToken && !r.public {
			operation.Security = []map[string][]string{{tokenScheme: {}}}
		}
		document.AddOperation(operation)
	}
	addConstraints(schemas)
	addDescriptions(schemas)
	return document
}

func querySchema(key string) *huma.Schema {
	switch key {
	case "limit":
		return &huma.Schema{Type: huma.TypeInteger, Minimum: new(1.0), Maximum: new(float64(maxListed)), Default: defaultListed}
	case "min_mentions":
		return &huma.Schema{Type: huma.TypeInteger, Minimum: new(0.0), Default: 1}
	}
	return &huma.Schema{Type: huma.TypeString}
}

// addConstraints adds what the types do not tell: which keys may be left out or null, the
// choices and the limits.
func addConstraints(schemas huma.Registry) {
	of := func(value any) *huma.Schema { return schemas.Schema(reflect.TypeOf(value), false, "") }
	requiring := func(value any, keys ...string) map[string]*huma.Schema {
		s := of(value)
		*s = huma.Schema{Type: s.Type, Properties: s.Properties, AdditionalProperties: s.AdditionalProperties, Required: keys}
		s.PrecomputeMessages()
		return s.Properties
	}
	// In a request, null stands for a key that is left out, and so do 0 and "" where they are no choice.
	request := func(value any, required ...string) map[string]*huma.Schema {
		keys := requiring(value, required...)
		for key, s := range keys {
			if s.Nullable = s.Type != "" && !slices.Contains(required, key); !s.Nullable && s.Type == huma.TypeString {
				s.MinLength = new(1)
			}
		}
		return keys
	}
	between := func(s *huma.Schema, least, most float64) { s.Minimum, s.Maximum = &least, &most }
	explanation, recommendation, completion := request(explainRequest{}, "item"), request(recommendRequest{}), request(seer.Completion{}, "text")
	for _, keys := range []map[string]*huma.Schema{explanation, request(identifiedRequest{}, "item"), recommendation} {
		keys["demand"].Description = fmt.Sprintf("The number of sentences wanted on each aspect: %d in all, and %d bytes in a name, at most. "+
			"Without it, the user's main interests get one each.", maxDemand, maxAspectBytes)
		keys["solver"].Enum = []any{string(seer.ILP), string(seer.Greedy), "", nil}
		keys["substitute"].Enum = []any{string(seer.Faithful), string(seer.Paper), string(seer.Off), "", nil}
		keys["delta"].Enum = []any{string(seer.TFIDF), string(seer.Network), string(seer.Encoder), string(seer.SSE), string(seer.ESIM), "", nil}
		keys["user"].MaxLength, keys["demand"].MaxProperties, keys["reviews"].MaxItems = new(maxIDBytes), new(maxDemand), new(seer.MaxDemand)
		between(keys["demand"].AdditionalProperties.(*huma.Schema), 0, maxDemand)
		between(keys["sentences"], 0, maxDemand)
		keys["min_support"].Minimum = new(0.0)
		between(keys["coherence_weight"], 0, seer.MaxWeight)
		between(keys["sentence_weight"], 0, seer.MaxWeight)
	}
	between(explanation["sample_user"], 0, maxSampleUsers)
	between(recommendation["top"], 0, maxBatch)
	between(completion["top"], 0, seer.MaxCompletions)
	between(completion["sentiment"], -1, 1)
	request(seer.Review{})
	requests := request(batchRequest{}, "requests")["requests"]
	requests.MaxItems, requests.Description = new(maxBatch), "One that is wrong fails alone, with an error in its place among the results."
	requiring(batchResult{})
	recommendation["item"].Description = "Ignored."
	sentence := of(seer.Sentence{}).Properties
	between(sentence["confidence"], 0, 1)
	sentence["via"].Enum = []any{
		string(seer.ViaAspect), string(seer.ViaSynonym), string(seer.ViaImplied), string(seer.ViaMention), string(seer.ViaChild), string(seer.ViaFill),
	}
}
