package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// labelsOf returns a table in which two words that the rules do not know are praise and complaint.
func labelsOf(aspects ...string) string {
	table := "sentence,aspect,opinion,polarity\n"
	for _, aspect := range aspects {
		for n := range 45 {
			end := strings.Repeat(".", 1+n/5) + []string{"", " Yes.", " Well.", " So.", " Now."}[n%5]
			table += fmt.Sprintf("The %s is purple%s,%[1]s,purple,positive\nThe %[1]s is wooden%[2]s,%[1]s,wooden,negative\n", aspect, end)
		}
	}
	return table
}

func TestLabelsFindWhatTheRulesMiss(t *testing.T) {
	reviews := fileWith(t, "reviews.csv", "user,item,rating,text\n"+
		"ann,kettle,5,The lid is purple.\nbob,kettle,2,The handles are wooden. The cord is wooden.\ncy,kettle,4,The spout is purple.\n")
	profile := succeed(t, "extract", reviews, "--out", "-", "--encoder", tinyEncoder(t),
		"--labels", fileWith(t, "labels.csv", labelsOf("lid", "handle", "cord", "spout", "base", "switch")),
		"--lexicon", fileWith(t, "words.txt", "not aspect: cord")).stdout
	for mention, want := range map[string]bool{",lid,1,purple,3,1,": true, ",handle,1,wooden,3,-1,": true, ",cord,": false} {
		if strings.Contains(profile, mention) != want {
			t.Errorf("%q: want %t in\n%s", mention, want, profile)
		}
	}
}

func TestLabelsThatCannotBeUsed(t *testing.T) {
	labels, out := fileWith(t, "labels.csv", labelsOf("lid")), filepath.Join(t.TempDir(), "out")
	for _, command := range [][]string{{"train", "unread", "--out", out}, {"extract", "unread", "--out", out}, {"eval", "extraction", "unread"}} {
		refuse(t, exitUsage, append(command, "--labels", labels, "--encoder", "none"), "--labels needs an encoder")
		refuse(t, exitFailed, append(command, "--labels", fileWith(t, "bad.csv", labelsOf("lid")+"Nice lid.,cord,nice,1\n")), `bad.csv:92: aspect "cord"`)
	}
}
