// Package wordlist reads the one format that all word lists have, built in or a user's:
//
//	# a comment
//	[section]
//	word, some phrase, another word
//	word, some phrase: a value, another value
//
// What the sections and the values mean is up to each list.
package wordlist

import "strings"

// Line is a line that has entries. They keep their case, and have single spaces.
type Line struct {
	// Number counts from 1.
	Number int
	// Section is the last header before the line, without its brackets.
	Section string
	// Words are the entries before the first colon, and Values those after it.
	// Values is nil only where the line has no colon.
	Words, Values []string
}

// Parse returns the lines of a list. A semicolon separates entries as a comma does, and quotes around one are dropped.
func Parse(text string) (lines []Line) {
	section := ""
	for i, row := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		row, _, _ = strings.Cut(row, "#")
		if row = strings.TrimSpace(row); strings.HasPrefix(row, "[") && strings.HasSuffix(row, "]") {
			section = row[1 : len(row)-1]
		} else if row != "" {
			words, values, hasColon := strings.Cut(row, ":")
			line := Line{Number: i + 1, Section: section, Words: entries(words)}
			if hasColon {
				line.Values = entries(values)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// Sections returns all the Words of each section.
func Sections(text string) map[string][]string {
	sections := map[string][]string{}
	for _, line := range Parse(text) {
		sections[line.Section] = append(sections[line.Section], line.Words...)
	}
	return sections
}

func entries(list string) []string {
	all := []string{}
	for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' }) {
		if words := strings.Fields(strings.Trim(entry, "\" \t")); len(words) > 0 {
			all = append(all, strings.Join(words, " "))
		}
	}
	return all
}
