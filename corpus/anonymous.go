package corpus

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// placeholder matches what shops, databases and data frames write where a review has no author.
var placeholder = regexp.MustCompile(`(?i)^[\[(<]?(` +
	`|null|nil|none|nan|na|#?n/a|\\n|undefined|unknown|-+|-1(\.0)?|0+(-0+)+` +
	`|((an?|the) )?(anonymous|anon|guest|deleted|removed|verified|unknown|google|amazon|kindle|etsy|walmart|ebay)[ _-]?(user|customer|buyer|reviewer|shopper|purchaser)` +
	`|anonymous|anon|guest|deleted|removed|(a )?customer` +
	`)[\])>]?$`)

// An id is shared if it has many different texts for the same items. One person may
// have versionsPerItem of them. The texts past that must number minExtraTexts, and
// those past the first must be minExtraShare of all, which spares a prolific reviewer.
const (
	versionsPerItem = 2
	minExtraTexts   = 2
	minExtraShare   = 0.1
)

// anonymise gives the user "" to the rows whose id stands for no one person.
func (l *loader) anonymise() {
	shared := l.sharedByEvidence()
	indexes := countsFromZero(l.users.names)
	for user, id := range l.users.names {
		isZero := id == "0" || id == "0.0" // the guests of WooCommerce and the like
		if shared[user] = shared[user] || isZero && !indexes; l.opts.Anonymous != nil {
			shared[user] = l.opts.Anonymous(id, shared[user])
		}
		if shared[user] = shared[user] || placeholder.MatchString(id); shared[user] && id != "" {
			l.Summary.SharedIDs = append(l.Summary.SharedIDs, id)
		}
	}
	slices.Sort(l.Summary.SharedIDs)
	nobody := l.users.number("")
	for i, row := range l.rows {
		if shared[row.user] {
			l.rows[i].user = nobody
		}
	}
}

// sharedByEvidence marks the ids that have too many different texts for the same
// items. Near copies count as one text, since they are edits. So do texts with the
// same time and rating, as when a buyer reviews several orders at once.
func (l *loader) sharedByEvidence() []bool {
	type version struct {
		user      int32
		copyGroup uint64
	}
	type submission struct {
		user   int32
		time   int64
		rating float64
	}
	counts := make([]struct{ texts, items, extra int }, len(l.users.names))
	for _, rows := range l.rowsByItem() {
		seen, submissions, versions := map[version]bool{}, map[submission]bool{}, map[int32]int{}
		for _, row := range rows {
			v, at, n := version{row.user, row.copyGroup}, submission{row.user, row.time.dayFirst, row.rating}, &counts[row.user]
			if seen[v] || submissions[at] {
				continue
			}
			seen[v], submissions[at] = true, true
			n.texts++
			if versions[row.user]++; versions[row.user] == 1 {
				n.items++
			} else if versions[row.user] > versionsPerItem {
				n.extra++
			}
		}
	}
	shared := make([]bool, len(counts))
	for user, n := range counts {
		shared[user] = n.extra >= minExtraTexts && float64(n.texts-n.items) >= minExtraShare*float64(n.texts)
	}
	return shared
}

// countsFromZero reports whether ids look like the indexes 0, 1, 2 …: they have at
// least half of the numbers up to their largest.
func countsFromZero(ids []string) bool {
	numbers, largest := 0, 0
	for _, id := range ids {
		if n, err := strconv.Atoi(strings.TrimSuffix(id, ".0")); err == nil {
			numbers, largest = numbers+1, max(largest, n)
		}
	}
	return numbers > max(1, largest/2)
}
