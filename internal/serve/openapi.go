package serve

import (
	"path"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/seer-toolkit/seer"
)

const (
	jsonType    = "application/json"
	tokenScheme = "token"
)

// describe returns the OpenAPI document of routes. Its schemas are derived from
// the types that the routes read and write.
func describe(routes []route, needsToken bool) *huma.OpenAPI {
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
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
		if r.method == post {
			operation.RequestBody = &huma.RequestBody{Required: true, Content: content(r.request)}
		} else if r.request != nil {
			for field := range r.request.Fields() {
				operation.Parameters = append(operation.Parameters, &huma.Param{
					In: "query", Name: field.Tag.Get("json"), Description: field.Tag.Get("doc"), Schema: schemas.Schema(field.Type, false, ""),
				})
			}
		}
		if needsToken && !r.public {
			operation.Security = []map[string][]string{{tokenScheme: {}}}
		}
		document.AddOperation(operation)
	}
	refine(schemas)
	return document
}

// refine adds what the types do not tell: which keys may be left out, and the choices.
func refine(schemas huma.Registry) {
	of := func(value any) *huma.Schema { return schemas.Schema(reflect.TypeOf(value), false, "") }
	requiring := func(value any, keys ...string) map[string]*huma.Schema {
		s := of(value)
		*s = huma.Schema{Type: s.Type, Properties: s.Properties, AdditionalProperties: s.AdditionalProperties, Required: keys}
		s.PrecomputeMessages()
		return s.Properties
	}
	for _, keys := range []map[string]*huma.Schema{
		requiring(seer.Request{}, "item"), requiring(identifiedRequest{}, "item"), requiring(recommendRequest{}),
	} {
		keys["demand"].Description = "The number of sentences wanted on each aspect. Without it, the user's main interests get one each."
		keys["solver"].Enum = []any{string(seer.ILP), string(seer.Greedy)}
		keys["substitute"].Enum = []any{string(seer.Faithful), string(seer.Paper), string(seer.Off)}
		keys["delta"].Enum = []any{string(seer.TFIDF), string(seer.Network)}
	}
	requiring(seer.Completion{}, "text")
	requiring(batchResult{})
	of(recommendRequest{}).Properties["item"].Description = "Ignored."
	of(seer.Sentence{}).Properties["reviewer"].Description = "Empty unless the server allows reviewers' ids."
}
