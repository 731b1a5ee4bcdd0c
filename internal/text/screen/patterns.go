package screen

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/seer-toolkit/seer/internal/text/clean"
)

const (
	digits = "0123456789"
	// Other top-level domains count only before a path, since reviewers leave out the
	// space after a full stop: "a good tone.It lasts".
	domains = `com|net|org|edu|gov|info|biz|io|xyz|co\.[a-z]{2}|ru|cn|de|ly|uk|ca|au|fr|nl|eu|tv|app|shop|online|site|example`
	streets = `street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|parkway|pkwy|highway|hwy|terrace|crescent`
	// These end a street's name only where it has capitals: not "a 5 minute drive".
	ambiguousStreets = `Drive|Dr|Court|Ct|Way|Place|Pl|Square|Sq|Circle|Close|Trail|Broadway`
	town             = `(?:,? (?i:apt|apartment|suite|unit)\.? ?#?\w+)?(?:, [A-Z][a-z]+(?: [A-Z][a-z]+)?)?(?:,? [A-Z]{2}\b)?(?: \d{5})?`
	postcode         = `\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b|\b[A-Z]{2},? \d{5}(?:-\d{4})\b`
)

// A pattern is tried only on a text that has enough digits, and passes a quick test that any match
// would. That spares most sentences every regular expression. Where its one group
// takes part in a match, the rest of the match is only context.
type pattern struct {
	reason   Reason
	possible func(lower string) bool // of the text in lower case
	digits   int
	*regexp.Regexp
	// accept, if set, confirms a match.
	accept func(match string) bool
}

var patterns = sync.OnceValue(func() []pattern {
	expr := regexp.MustCompile
	return []pattern{
		{Contact, has("@"), 0, expr(`[\w.+-]+ ?@ ?[\w-]+(?:\.[A-Za-z][\w-]+)+|[\w.+-]*@[A-Za-z][\w.]{2,}\w`), nil},
		{Contact, has("dot", "(at)", "[at]", "gmail", "hotmail", "yahoo"), 0, expr(
			`(?i)[\w.+-]+(?: ?[(\[]at[)\]] ?[\w-]+(?:\.| ?[(\[]?dot[)\]]? ?)\w+| at [\w-]+ [(\[]?dot[)\]]? \w+| at (?:gmail|hotmail|yahoo)\b(?:\.\w+)?)`), nil},
		{Link, has("://", "www."), 0, expr(`(?i)(?:\b[a-z]+://|\bwww\.)\S*[^\s.,;:!?)"']`), nil},
		{Link, hasInnerDot, 0, expr(`\b(?:[\w-]+\.)+(?:(?:` + domains + `|COM?|Com|NET|ORG)\b(?:/\S*[^\s.,;:!?)"'])?|[a-z]{2,}/[\w@?#]\S*[^\s.,;:!?)"'])`), nil},
		{Link, has("dot", " .com", ". com"), 0, expr(`(?i)[\w-]+(?: ?[(\[]?\bdot\b[)\]]? ?| \. ?|\. )(?:com|org)\b`), nil},
		{Contact, has(""), 7, expr(`(?:[+(#]|\b)\d(?:\)?[ .\-–/]?\(?\d){6,}\b`), isPhoneOrOrder},
		{Contact, has("1-8", "1z", "order", "invoice", "tracking", "account", "booking", "ticket"), 1, expr(`\b1-8\d\d-[A-Z\d-]{7,}|\b1Z[A-Z\d]{16}\b|(?i:\b(?:order|invoice|tracking|account|booking|ticket) (?:(?:number|no\.?|id)(?: is| was|:)? ?#?|#) ?[a-z-]*\d[\w-]{3,})`), nil},
		{Contact, hasAddressWord, 1, expr(`\b\d{1,5}[A-Za-z]?,? (?:(?:[A-Z][\w']*\.?|\d+(?:st|nd|rd|th)) ){1,3}(?:(?i:` + streets + `)|` + ambiguousStreets + `)\b` + town +
			`|(?i:\b(?:at|to|is|on) (\d{1,5} (?:[a-z']+ ){1,2}(?:street|avenue|ave|road|rd|boulevard|blvd|lane)\b(?-i:` + town + `))|\bp\.? ?o\.? box \d+)|` + postcode), isAddress},
		{Contact, has("regards", "sincerely", "my name is"), 0, expr(`(?i:\bregards,|\bsincerely,|\bmy name is)\s+[A-Z][a-z]+(?: [A-Z][a-z]+)?`), nil},
		{Advert, has("code", "coupon"), 0, expr(`(?i:\b(?:use|using|enter|with|my|promo|discount|coupon|voucher) (?:code|coupon):?) ["']?(?:[A-Z][A-Z\d]{3,}|[A-Za-z]{3,}\d+)`), nil},
		{Garbled, has("<", "[["), 0, expr(`</?[a-zA-Z][^<>]*>|\[\[[A-Z]+:[^\]]*\]\]`), nil},
	}
})

func has(parts ...string) func(string) bool {
	return func(text string) bool { return containsAny(text, parts) }
}

// hasInnerDot reports whether a letter follows some full stop, as in a domain name.
func hasInnerDot(lower string) bool {
	for _, after, ok := strings.Cut(lower, "."); ok; _, after, ok = strings.Cut(after, ".") {
		if after != "" && isLetter(rune(after[0])) {
			return true
		}
	}
	return false
}

// addressWords are the words of which a street address or a post-office box has one.
var addressWords = strings.Split(strings.ToLower(streets+"|"+ambiguousStreets+"|box"), "|")

// hasAddressWord reports whether a text has one of the addressWords, or what may end a postcode: "1aa" or "12345-".
func hasAddressWord(lower string) bool {
	for field := range strings.SplitSeq(lower, " ") {
		number := field[:len(field)-len(strings.TrimLeft(field, digits))]
		rest := field[len(number):]
		letters := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isLetter))]
		if number == "" && slices.Contains(addressWords, letters) || len(number) == 1 && len(letters) == 2 || len(number) == 5 && strings.HasPrefix(rest, "-") {
			return true
		}
	}
	return false
}

func isLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func findPatterns(text string) (found []match) {
	lower, n := strings.ToLower(text), countDigits(text)
	for _, p := range patterns() {
		if n < p.digits || !p.possible(lower) {
			continue
		}
		for _, at := range p.FindAllStringSubmatchIndex(text, -1) {
			if len(at) > 2 && at[2] >= 0 {
				at = at[2:]
			}
			if p.accept == nil || p.accept(text[at[0]:at[1]]) {
				found = append(found, match{at[0], at[1], p.reason})
			}
		}
	}
	if clean.Garbled(text) {
		for _, at := range nonSpaces.FindAllStringIndex(text, -1) {
			if clean.Garbled(text[at[0]:at[1]]) {
				found = append(found, match{at[0], at[1], Garbled})
			}
		}
	}
	return found
}

var nonSpaces = regexp.MustCompile(`\S+`)

func countDigits(text string) (n int) {
	for i := range len(text) {
		if '0' <= text[i] && text[i] <= '9' {
			n++
		}
	}
	return n
}

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

var (
	localPhone   = regexp.MustCompile(`^\d{3}[-.]\d{4}$`)
	dateOrSeries = regexp.MustCompile(`^(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{2,4}|(?:19|20)\d\d(?:[-–/ ](?:19|20)\d\d)+|[1-9]\d?(?:[-/ ]\d\d?){3,}(?:-1\d\d)?|.*/.*/\d{1,3}|\d+\.\d+[-–/ ]\d+\.\d+)$`)
)

// isPhoneOrOrder tells an identifying number from a date, a range or a list of sizes.
func isPhoneOrOrder(s string) bool {
	if countDigits(s) < 9 && s[0] != '#' && s[0] != '+' { // "555-0142", and not the range "500-1000"
		return localPhone.MatchString(s) && !strings.HasSuffix(s, "00")
	}
	return !dateOrSeries.MatchString(strings.TrimLeft(s, "("))
}

var notAddress = regexp.MustCompile(`(?i)\b(?:miles?|minutes?|hours?|years?|feet|ft|blocks?|of|the|off|on|gb|tb|hard|flash|usb|wheel|stars?|per|way) `)

// isAddress turns down a measure, as in "on 20 miles of road" and "a 2 TB Hard Drive".
func isAddress(s string) bool {
	return !notAddress.MatchString(s[strings.IndexAny(s, digits):])
}
