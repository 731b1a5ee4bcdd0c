package clean

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// garbled matches what a wrong decoding leaves: U+FFFD, control characters, and the first bytes of
// UTF-8's accents, quotes and emoji read as Windows-1252 or Mac Roman.
var garbled = regexp.MustCompile(`[\x{fffd}\x{80}-\x{9f}]|â[€?]|[ÃÂ][^\x00-\x7f]|\p{Ll}[ÃÂ]|ðŸ|ï¿½|‚Ä|√[©®°±º]`)

// Garbled reports whether a text has characters that were decoded wrongly.
func Garbled(text string) bool { return !isASCII(text) && garbled.MatchString(text) }

func isASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// repairMojibake restores UTF-8 that was read as Windows-1252 or Latin-1: "isnâ€™t".
func repairMojibake(text string) string {
	if isASCII(text) {
		return text
	}
	var out strings.Builder
	for runes := []rune(text); len(runes) > 0; {
		r, n := misdecoded(runes)
		out.WriteRune(r)
		runes = runes[n:]
	}
	return out.String()
}

// misdecoded returns the character whose UTF-8 bytes the first n runes spell, or else the first rune.
// Only the lead bytes of Latin letters, punctuation and emoji count: "É”" is as likely to be meant.
func misdecoded(runes []rune) (r rune, n int) {
	if !strings.ContainsRune("ÂÃÅâðï", runes[0]) {
		return runes[0], 1
	}
	var bytes []byte
	for _, r := range runes[:min(len(runes), utf8.UTFMax)] {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok && r <= unicode.MaxLatin1 {
			b = byte(r)
		}
		bytes = append(bytes, b)
	}
	if r, n = utf8.DecodeRune(bytes); n > 1 {
		return r, n
	}
	return runes[0], 1
}

// contracted lists what stands before the apostrophe of a negation.
var contracted = strings.Fields("isn aren wasn weren don doesn didn hasn haven hadn can won couldn wouldn shouldn ain")

// maxApostrophe is the most bytes that an apostrophe is garbled into.
const maxApostrophe = 12

// repairContractions restores the apostrophe of "isn t", "isn?t" and "is'nt", without which the negation is lost.
func repairContractions(text string) string {
	text = strings.ReplaceAll(text, "'nt ", "n't ")
	var out strings.Builder
	done := 0
	for t := 1; t < len(text); t++ {
		if text[t]|0x20 != 't' || isAlphanumeric(text[t-1]) || t+1 < len(text) && (isAlphanumeric(text[t+1]) || text[t+1] == '-') {
			continue
		}
		gap := t
		for gap > 0 && !isAlphanumeric(text[gap-1]) {
			gap--
		}
		word := gap
		for word > 0 && isAlphanumeric(text[word-1]) {
			word--
		}
		sameCase := gap > 0 && text[gap-1]&0x20 == text[t]&0x20
		if sameCase && lostApostrophe(text[gap:t]) && slices.Contains(contracted, strings.ToLower(text[word:gap])) {
			out.WriteString(text[done:gap] + "'")
			done = t
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// lostApostrophe reports whether what stands between "isn" and "t" needs repair.
func lostApostrophe(gap string) bool {
	if strings.ContainsAny(gap, " \n") {
		return strings.Trim(gap, " '’") == ""
	}
	return gap != "'" && gap != "’" && len(gap) <= maxApostrophe
}

func isAlphanumeric(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' }
