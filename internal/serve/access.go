package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/seer-toolkit/seer"
)

// contentPolicy lets the page use its own files and the API, and nothing else.
// With trusted types and no policy, the browser refuses to make markup of any string.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

func protect(h http.Header) {
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")
}

// admit returns why a request may not be answered, or nil.
//
// Without a token, whoever can reach the loopback address is trusted, and that
// would include any site open in a browser here. Such a site can post across
// origins, or point its own name at this address, so both are refused.
func (s *Server) admit(r *http.Request, public bool) error {
	switch {
	case s.opts.Token != "":
		if !public && !bears(r, s.opts.Token) {
			return &failure{http.StatusUnauthorized, "the header `Authorization: Bearer TOKEN` is missing or has the wrong token"}
		}
	case !isLocal(r.Host):
		return &failure{http.StatusForbidden, "without a token, the server answers only as localhost or a loopback address"}
	case new(http.CrossOriginProtection).Check(r) != nil:
		return &failure{http.StatusForbidden, "without a token, the server takes no request from another site's page"}
	}
	return nil
}

// bears compares digests, so that its time tells nothing of the token, not even its length.
func bears(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	a, b := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

func isLocal(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// publish readies an explanation to leave the server. Every one passes through here.
func (s *Server) publish(e *seer.Explanation) {
	s.metrics.explained(e)
	if !s.opts.ReviewerIDs {
		for i := range e.Sentences {
			e.Sentences[i].Reviewer = ""
		}
	}
}

var quoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })

// cause returns an error for the log. Errors put ids in quotes, and one about a
// damaged row has its reviewer's, so what is quoted is left out.
func (o *Options) cause(err error) slog.Attr {
	if o.ReviewerIDs {
		return slog.String("error", err.Error())
	}
	return slog.String("error", quoted().ReplaceAllLiteralString(err.Error(), "(withheld)"))
}
