package main

import "github.com/seer-toolkit/seer/internal/cmdline"

// The kinds of file that the commands write.
var (
	profileFile      = cmdline.NewFileKind("a profile from seer extract", `^reviewerID,.*,split_by,original_sentence,`)
	reportFile       = cmdline.NewFileKind("a report from seer report", `(?s)^<!doctype html>.*seer report</title>`)
	lpFile           = cmdline.NewFileKind("an LP file from seer select", `^Minimize\n`)
	opinionsDump     = cmdline.NewFileKind("a dump from seer eval opinions", `^user,item,aspect,opinion,rank\n`)
	sentimentDump    = cmdline.NewFileKind("a dump from seer eval sentiment", `^user,item,aspect,z\n`)
	explanationsDump = cmdline.NewFileKind("a dump from seer eval explanations", `^\{"user":.*,"method":.*,"text":`)
)
