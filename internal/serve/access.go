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
// It requires Trusted Types and allows no policy, so the browser parses no string as HTML.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

func setSecurityHeaders(h http.Header) {
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")
}

// authorise returns an error if a request may not be answered.
//
// Without a token, whoever can reach the loopback address is trusted, and that
// would include any site open in a browser here. So cross-origin POSTs (CSRF)
// and foreign Host headers (DNS rebinding) are refused.
func (s *Server) authorise(r *http.Request, public bool) error {
	switch {
	case s.opts.Token != "":
		if !public && !hasBearerToken(r, s.opts.Token) {
			return &httpError{http.StatusUnauthorized, "the header `Authorization: Bearer TOKEN` is missing or has the wrong token"}
		}
	case !isLocal(r.Host):
		return &httpError{http.StatusForbidden, "without a token, the server answers only as localhost or a loopback address"}
	case new(http.CrossOriginProtection).Check(r) != nil:
		return &httpError{http.StatusForbidden, "without a token, the server takes no request from another site's page"}
	}
	return nil
}

// hasBearerToken compares hashes in constant time, so that timing reveals neither the token nor its length.
func hasBearerToken(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	a, b := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

func isLocal(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// publish counts an explanation and removes its reviewers' ids. Every one that is sent passes through here.
func (s *Server) publish(e *seer.Explanation) {
	s.metrics.explained(e)
	if !s.opts.ReviewerIDs {
		for i := range e.Sentences {
			e.Sentences[i].Reviewer = ""
		}
	}
}

var quoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`) })

// errorAttr returns an error as a log attribute. Errors put ids in quotes, and some of
// those are reviewers' ids, so quoted text is redacted.
func (o *Options) errorAttr(err error) slog.Attr {
	if o.ReviewerIDs {
		return slog.String("error", err.Error())
	}
	return slog.String("error", quoted().ReplaceAllLiteralString(err.Error(), "(withheld)"))
}
