// Package eval measures each stage of seer against held-out or labelled data:
// extraction, the hierarchy, sentiment, opinions and whole explanations.
package eval
