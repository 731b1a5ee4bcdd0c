package serve

import (
	"net/http"
	"testing"
)

func TestEachModelAnswersAndReloadsUnderItsName(t *testing.T) {
	dirs := map[string]string{"bags": newModel(t), "packs": newModel(t)}
	r := startWith(t, dirs, Options{})
	idOf := func(name string) string {
		return r.expect(http.StatusOK, "/v1/explain?model="+name, sampleRequest).header.Get(modelHeader)
	}
	first := idOf("bags")
	must(t, fit(dirs["packs"], 2))
	r.Reload()
	r.untilLogged("model loaded", 4)
	second := answerOf[modelAnswer](r, "/v1/model?model=packs", "").ID
	if idOf("bags") != first || idOf("packs") != second || first == second {
		t.Errorf("bags has %s and packs %s, where both had %s", idOf("bags"), idOf("packs"), first)
	}
	contains(t, r.expect(http.StatusOK, "/v1/models", "").body, `["bags","packs"]`)
	contains(t, failureOf(r, http.StatusBadRequest, "/v1/explain", sampleRequest), "?model=NAME", "bags, packs")
	contains(t, failureOf(r, http.StatusNotFound, "/v1/items?model=toys", ""), `"toys"`, "/v1/models")
	contains(t, r.expect(http.StatusOK, "/metrics", "").body, `seer_model_stale{name="bags"} 0`, `{model="`+second+`",name="packs"}`)
	contains(t, r.log.String(), `"name":"packs","model":"`+second+`"`)
}

func TestALoneModelNeedsNoName(t *testing.T) {
	r := startWith(t, map[string]string{"bags": newModel(t)}, Options{})
	r.expect(http.StatusOK, "/v1/explain", sampleRequest)
	r.expect(http.StatusOK, "/v1/explain?model=bags", sampleRequest)
	r.expect(http.StatusNotFound, "/v1/explain?model=toys", sampleRequest)
}
