package clean

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// lineBreakTag stands for <br> until unwrap decides whether it ends a sentence.
const lineBreakTag = '\v'

// removed marks where markup stood, so that one between two spaces leaves only one.
const removed = "\x00"

// Any other word in angle brackets is the reviewer's own: "<grin>".
var (
	blockElements = strings.Fields(`address article aside blockquote body caption center dd details div dl dt figcaption figure footer form
		h1 h2 h3 h4 h5 h6 head header hr html li main nav ol p pre section summary table tbody td tfoot th thead title tr ul`)
	inlineElements = strings.Fields(`a abbr acronym audio b bdi bdo big button cite code del dfn em embed font i iframe img input ins kbd label link
		mark meta nobr o:p object q s samp script small source span strike strong style sub sup svg time tt u var video wbr`)
)

var (
	entity = regexp.MustCompile(`&#?\w{1,32};`)
	// angled matches what may be a tag. A "<" with no ">" of its own is text.
	angled = regexp.MustCompile(`(?i)<(?:script|style)\b[^<>]*>(?:[^<]|<[^a-z/])*</(?:script|style)>|<!--[^<]*?-->|</?[a-z][^<>]*>`)
	// bracketed matches Amazon's [[ASIN:id title]] and [[VIDEOID:id]], and BBCode's inline tags.
	bracketed = regexp.MustCompile(`\[\[[A-Z]+:[^\s\[\]]* ?([^\[\]]*)\]\]|(?i:\[/?(?:[biu]|url|color|size)(?:=[^\[\]]*)?\])`)
)

// Entities decodes HTML entities, once. Unlike a browser it needs their semicolon,
// so that "tone&notes" stays as it is.
func Entities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, func(name string) string {
		if char := html.UnescapeString(name); utf8.RuneCountInString(char) == 1 {
			return char
		}
		return name
	})
}

// stripMarkup drops inline tags, and makes a paragraph break of a block-level one.
func stripMarkup(text string) string {
	if strings.Contains(text, "[") {
		text = bracketed.ReplaceAllString(text, removed+"$1")
	}
	if strings.Contains(text, "<") {
		text = angled.ReplaceAllStringFunc(text, textOfTag)
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, " "+removed+" ", " "), removed, "")
}

func textOfTag(source string) string {
	tokenizer := html.NewTokenizer(strings.NewReader(source))
	kind := tokenizer.Next()
	tag := tokenizer.Token()
	// "It costs <a dollar and is> ..." has words where a tag has attributes with values.
	prose := len(tag.Attr) > 1 && !strings.Contains(source, "=")
	switch {
	case prose:
		return source
	case tag.Data == "br":
		return string(lineBreakTag)
	case kind == html.CommentToken, slices.Contains(inlineElements, tag.Data):
		return removed
	case slices.Contains(blockElements, tag.Data):
		return "\n\n"
	}
	return source
}
