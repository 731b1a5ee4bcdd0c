package clean

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The word lists are model-written.
var (
	// nonFinal words hardly ever end a sentence.
	nonFinal = strings.Fields(`a an the my your our their its any no not never neither nor hardly barely cannot dont doesnt didnt isnt wasnt
		and or but if unless because than that of with without for to from at as is are was were has have would could should i
		very really quite so less old other previous`)
	// nonInitial words hardly ever start a line of a list.
	nonInitial = strings.Fields(`and or nor but than that which of to is are was were if because enough`)

	bullet = regexp.MustCompile(`^([-*+•·>]|\d{1,2}[.)] |\p{So}|\pL+:( |$))`)
)

// minWrapWidth is the length, in characters, from which one full line is evidence of word wrap.
const minWrapWidth = 40

// Unfinished reports whether a sentence is unlikely to end with this word.
func Unfinished(word string) bool {
	word = strings.ToLower(word)
	return strings.HasSuffix(word, ",") || strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t") || slices.Contains(nonFinal, word)
}

// line is a line that has some text.
type line struct {
	text string
	// first and last are its outermost words, emoji aside.
	first, last string
	// tagged is set where <br> ends it.
	tagged bool
}

// findOutermostWords sets l.first and l.last.
func (l *line) findOutermostWords() {
	for word := range strings.FieldsSeq(l.text) {
		if word = strings.TrimFunc(word, IsEmoji); word != "" {
			if l.last = word; l.first == "" {
				l.first = word
			}
		}
	}
}

// IsEmoji reports whether r is a pictograph, or one of the characters that modify or join them.
func IsEmoji(r rune) bool {
	return r >= '\u2190' && (unicode.Is(unicode.So, r) && r != utf8.RuneError || r >= '\U0001f000' && r <= '\U0001faff' || r == '\ufe0f') ||
		r == '\u200d' || r == '\u20e3' || r == '™' || r == '®'
}

// unwrap makes a space of each line break inside a sentence, and a blank line of any other.
func unwrap(text string) string {
	if !strings.Contains(text, "\n") && !strings.ContainsRune(text, lineBreakTag) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	var block []line // the lines since the last blank one
	for more := true; more; {
		current, lineEnd, rest := cutLine(text)
		blank := current == ""
		if text, more = rest, lineEnd != ""; !blank {
			block = append(block, line{text: current, tagged: strings.ContainsRune(lineEnd, lineBreakTag)})
		}
		if (blank || !more) && len(block) > 0 {
			writeBlock(&out, block)
			block = block[:0]
		}
		if blank && !strings.HasSuffix(out.String(), "\n") {
			out.WriteString("\n\n")
		}
	}
	return out.String()
}

// cutLine cuts a text around its first line break, and drops the spaces next to that.
// Shops write a line's end as <br> and a newline, which is one break.
func cutLine(text string) (line, lineEnd, rest string) {
	end := 0
	for end < len(text) && text[end] != '\n' && text[end] != lineBreakTag {
		end++
	}
	if line = text[:end]; end == len(text) {
		return line, "", ""
	}
	if rest = text[len(line)+1:]; text[len(line)] == lineBreakTag {
		rest = strings.TrimPrefix(strings.TrimLeft(rest, " "), "\n")
	} else {
		rest = strings.TrimPrefix(rest, string(lineBreakTag))
	}
	return strings.TrimRight(line, " "), text[len(line) : len(text)-len(rest)], strings.TrimLeft(rest, " ")
}

// writeBlock writes lines that have no blank one between them.
func writeBlock(out *strings.Builder, lines []line) {
	if len(lines) == 1 {
		out.WriteString(lines[0].text)
		return
	}
	width := 0
	for i, l := range lines {
		if lines[i].findOutermostWords(); strings.Contains(l.text, " ") { // a long word overflows any width
			width = max(width, utf8.RuneCountInString(l.text))
		}
	}
	// A line is full if word wrap would have broken it: the next word does not fit.
	full := func(i int) bool {
		next, _, _ := strings.Cut(lines[i+1].text, " ")
		return utf8.RuneCountInString(lines[i].text+next) >= width
	}
	allFull, anyRunsOn := true, false
	for i := range len(lines) - 1 {
		allFull, anyRunsOn = allFull && full(i), anyRunsOn || lines[i+1].continues(lines[i])
	}
	wrapped := allFull && anyRunsOn
	joined := make([]bool, len(lines))
	punctuated := false // whether the sentence that the next line starts with has a closing mark
	for i := len(lines) - 2; i >= 0; i-- {
		l, next := lines[i], lines[i+1]
		punctuated = strings.ContainsAny(next.text, ".!?") || punctuated && joined[i+1]
		long := full(i) && utf8.RuneCountInString(l.text) >= minWrapWidth
		// Word wrap may put a dash or an emoji at the start of a line too.
		midSentence := wrapped && (punctuated || !bullet.MatchString(l.text)) || Unfinished(l.last) && IsEmoji([]rune(next.text)[0])
		switch {
		case bullet.MatchString(next.text) && !midSentence:
		case Unfinished(l.last) && !strings.HasSuffix(l.text, ": "+l.last), slices.Contains(nonInitial, next.first):
			joined[i] = true
		case l.tagged:
			joined[i] = long && next.continues(l)
		case next.continues(l):
			joined[i] = punctuated || long
		default:
			// A space after a full stop is harmless, and right if that ends an abbreviation.
			joined[i] = punctuated && (wrapped || long) || full(i) && strings.Contains(l.text, ".")
		}
	}
	for i, l := range lines {
		out.WriteString(l.text)
		if joined[i] {
			out.WriteByte(' ')
		} else if i < len(lines)-1 {
			out.WriteString("\n\n")
		}
	}
}

// continues reports whether l lacks the capital that would start a new sentence after the previous line.
func (l line) continues(previous line) bool {
	first, _ := utf8.DecodeRuneInString(l.first)
	return !unicode.IsUpper(first) || !strings.ContainsFunc(previous.last+l.first, unicode.IsLower)
}
