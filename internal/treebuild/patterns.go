package treebuild

import "strings"

// relation is what the words between two names say of them.
type relation uint8

const (
	unrelated relation = iota
	firstUnderSecond
	secondUnderFirst
	coordination
)

// maxPatternGap is the most tokens that a pattern has between its two names.
const maxPatternGap = 4

// relationOf matches the words between two names, less their determiners,
// against the part-of patterns of Girju, Badulescu and Moldovan (2006) and the
// is-a patterns of Hearst (1992) that reviewers use.
func relationOf(between []int32, vocabulary []word) relation {
	if len(between) == 0 || len(between) > maxPatternGap {
		return unrelated
	}
	kept := make([]string, 0, maxPatternGap)
	for _, id := range between {
		switch text := vocabulary[id].text; text {
		case "the", "this", "these", "my", "its", "their", "your", "a", "an", ",", "(":
		default:
			kept = append(kept, text)
		}
	}
	switch strings.Join(kept, " ") {
	case "of", "on", "inside", "inside of", "built into", "part of", "is part of", "that comes with", "that came with",
		"and other", "or other", "is kind of", "is type of":
		if len(between) > 1 { // "set of strings" counts strings, and is no part of them
			return firstUnderSecond
		}
	case "'s", "has", "have", "whose", "contains", "includes", "consists of", "has built in", "comes with", "came with",
		"such as", "including", "especially", "particularly":
		return secondUnderFirst
	case "and", "or", "/", "&", "as well as", "than", "nor":
		return coordination
	case "":
		if vocabulary[between[0]].text == "," {
			return coordination
		}
	}
	return unrelated
}
