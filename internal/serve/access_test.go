package serve

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/sample"
)

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	// There is no model, so nothing listens even where the address is allowed.
	for address, loadFailed := range map[string]bool{":0": true, "0.0.0.0:0": true, "[::]:0": true, "127.0.0.1:0": false, "[::1]:0": false} {
		if _, err := Open(only(t.TempDir()), Options{Address: address}); errors.Is(err, ErrNeedsToken) != loadFailed {
			t.Errorf("%s without a token: %v", address, err)
		}
		if _, err := Open(only(t.TempDir()), Options{Address: address, Token: "sesame"}); errors.Is(err, ErrNeedsToken) {
			t.Errorf("%s with a token: %v", address, err)
		}
	}
}

func TestToken(t *testing.T) {
	r := start(t, Options{Token: "sesame"})
	for path := range examples {
		want := http.StatusUnauthorized
		if path == "/healthz" || path == "/readyz" {
			want = http.StatusOK
		}
		if got := r.example(path); got.status != want {
			t.Errorf("%s without the token got %+v", path, got)
		}
	}
	for _, wrong := range []string{"Bearer", "Bearer sesam", "Bearer sesame2", "Bearer SESAME", "Basic sesame", "sesame"} {
		contains(t, r.expect(http.StatusUnauthorized, "/v1/explain", sampleRequest, "Authorization: "+wrong).header.Get("WWW-Authenticate"), "Bearer")
	}
	r.expect(http.StatusOK, "/v1/explain", sampleRequest, "Authorization: Bearer sesame")
	r.expect(http.StatusOK, "/v1/explain", sampleRequest, "Authorization: bearer sesame", "Host: behind-a-proxy.test")
	r.expect(http.StatusOK, "/", "")
	contains(t, r.expect(http.StatusOK, "/openapi.json", "").body, `"security":[{"token":[]}]`)
	if strings.Contains(r.log.String(), "sesam") {
		t.Error("the log has the token")
	}
}

func TestOtherSitesAreRefusedWithoutAToken(t *testing.T) {
	r := start(t, Options{})
	for header, status := range map[string]int{
		"Host: localhost:8080": 200, "Host: LOCALHOST": 200, "Host: [::1]:8080": 200, "Origin: " + r.URL(): 200, "Sec-Fetch-Site: same-origin": 200,
		"Host: other.test": 403, "Host: localhost.other.test": 403, "Host: 127.0.0.1.other.test:8080": 403,
		"Origin: http://other.test": 403, "Origin: null": 403, "Sec-Fetch-Site: cross-site": 403, "Sec-Fetch-Site: same-site": 403,
	} {
		r.expect(status, "/v1/explain", sampleRequest, header)
	}
	r.expect(http.StatusForbidden, "/v1/items", "", "Host: other.test")
	contains(t, r.expect(http.StatusOK, "/", "").header.Get("Content-Security-Policy"), "default-src 'none'")
}

func TestReviewersAreNamedOnlyIfAllowed(t *testing.T) {
	open := start(t, Options{ReviewerIDs: true})
	users := answerOf[listAnswer](open, "/v1/users", "").IDs
	anyone := regexp.MustCompile(`\b(` + strings.Join(users, "|") + `)\b`)
	if name := answerOf[seer.Explanation](open, "/v1/explain", sampleRequest).Sentences[0].Reviewer; !anyone.MatchString(name) {
		t.Errorf("where it is allowed, the reviewer is %q", name)
	}

	r := start(t, Options{})
	for path := range examples {
		if name := anyone.FindString(strings.ReplaceAll(r.example(path).body, sample.Hiker, "")); name != "" {
			t.Errorf("%s names %s", path, name)
		}
	}
	r.expect(http.StatusForbidden, "/v1/users", "")
	r.opts.Log.Error("failed", r.opts.errorAttr(fmt.Errorf("m/sentences.sqlite: the row of user %q is not as it was written", `x" `+users[0])))
	if name := anyone.FindString(r.log.String()); name != "" {
		t.Errorf("the log names %s", name)
	}
	contains(t, r.log.String(), "m/sentences.sqlite: the row of user (withheld) is not")
}
