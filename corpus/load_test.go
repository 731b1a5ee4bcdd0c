package corpus

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// tryLoad reads one input from standard input, or several from files 1, 2 and so on.
func tryLoad(tb testing.TB, opts Options, contents ...string) (*Input, error) {
	tb.Helper()
	paths := []string{"-"}
	opts.Stdin = strings.NewReader(contents[0])
	if len(contents) > 1 {
		dir := tb.TempDir()
		paths = nil
		for i, content := range contents {
			paths = append(paths, filepath.Join(dir, fmt.Sprint(i+1)))
			if err := os.WriteFile(paths[i], []byte(content), 0o600); err != nil {
				tb.Fatal(err)
			}
		}
	}
	in, err := Load(tb.Context(), paths, opts)
	if err == nil {
		tb.Cleanup(func() { _ = in.Close() })
	}
	return in, err
}

func load(tb testing.TB, opts Options, contents ...string) *Input {
	tb.Helper()
	in, err := tryLoad(tb, opts, contents...)
	if err != nil {
		tb.Fatal(err)
	}
	return in
}

func refuse(t *testing.T, opts Options, contents []string, wants ...string) {
	t.Helper()
	_, err := tryLoad(t, opts, contents...)
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q in it", err, want)
		}
	}
}

func textsOf(tb testing.TB, in *Input) (texts []string) {
	tb.Helper()
	if err := in.Texts(tb.Context(), func(review int, text string) error {
		if review != len(texts) {
			tb.Errorf("review %d came in place %d", review, len(texts))
		}
		texts = append(texts, text)
		return nil
	}); err != nil {
		tb.Fatal(err)
	}
	return texts
}

func TestWellKnownColumns(t *testing.T) {
	const text = " Warm &amp; clear.<br />"
	want := []Review{{User: "007", Item: "0042", Rating: 4, Rated: true, Time: 1619740800}}
	for name, content := range map[string]string{
		"Amazon 2014": `{"reviewerID":"007","asin":"0042","reviewerName":"n","reviewText":"%s","overall":4.0,"summary":"s","unixReviewTime":1619740800,"reviewTime":"04 29, 2021"}`,
		"Amazon 2023": `{"rating":4.0,"title":"s","text":"%s","images":[],"asin":"x","parent_asin":"0042","user_id":"007","timestamp":1619740800123}`,
		"Amazon US":   "customer_id\treview_id\tproduct_id\tproduct_parent\tstar_rating\treview_headline\treview_body\treview_date\n007\tr\t0042\t1\t4\ts\t%s\t2021-04-30",
		"Fine Food":   "Id,ProductId,UserId,ProfileName,Score,Time,Summary,Text\n1,0042,007,n,4,1619740800,s,%s",
		"Yelp":        `{"review_id":"r","user_id":"007","business_id":"0042","stars":4,"text":"%s","date":"2021-04-30 00:00:00"}`,
		"plain":       "USER,Product,Stars,Review,Date\n 007 ,0042,4,%s,30 Apr 2021",
		"RecBole":     "user_id:token\titem_id:token\trating:float\ttimestamp:float\treview:token_seq\n007\t0042\t4\t1619740800\t%s",
	} {
		in := load(t, Options{}, fmt.Sprintf(content, text))
		if in.Profile || !slices.Equal(in.Reviews, want) || !slices.Equal(textsOf(t, in), []string{text}) {
			t.Errorf("%s: got %v, %q", name, in.Reviews, textsOf(t, in))
		}
	}
}

func TestChosenColumns(t *testing.T) {
	const content = "critic,item,quote,headline,score\nann,film,Slow start.,Patchy,B+\n"
	refuse(t, Options{}, []string{content}, "stdin:1: no text column", `"critic", "item", "quote"`, "--columns text=NAME")
	refuse(t, Options{}, []string{"user,item,text,review\n"}, `"text" or "review"`, "--columns text=NAME")
	refuse(t, Options{Columns: Columns{"time": "when"}}, []string{"user,item,text\n"}, `no column "when" for the time`)
	columns := Columns{"user": "critic", "text": "QUOTE", "title": "headline", "rating": ""}
	in := load(t, Options{Columns: columns}, content)
	if got := textsOf(t, in); in.Reviews[0] != (Review{User: "ann", Item: "film"}) || got[0] != "Patchy\n\nSlow start." {
		t.Errorf("got %v, %q", in.Reviews, got)
	}
}

func TestLatestReviewCounts(t *testing.T) {
	in := load(t, Options{},
		"user,item,rating,time,text\na,x,1,300,old\na,y,NA,300,first\nb,x,2,900,newest\nb,x,3,800,older\nc,x,5,900, \n",
		`{"user":"a","item":"x","rating":4,"time":400,"text":"new"}`+"\n"+`{"user":"a","item":"y","time":300,"text":"last"}`)
	for range 2 {
		if got := textsOf(t, in); !slices.Equal(got, []string{"new", "last", "newest"}) {
			t.Errorf("got %q", got)
		}
	}
	s := in.Summary
	if in.Reviews[0].Rating != 4 || s.Rows != 7 || s.Dropped != (Dropped{NoText: 1, Repeated: 3}) || s.Users != 2 || s.Items != 2 || s.Unrated != 1 {
		t.Errorf("got %v, %+v", in.Reviews, s)
	}
}

func TestOrderStandsInForTime(t *testing.T) {
	in := load(t, Options{}, "user,item,text\na,z,1\na,y,2\na,x,3\n", "user,item,text\na,w,4\na,v,5\na,z,6\n")
	if got := splitsOf(in.Reviews); got != "s...v" || in.Summary.Untimed != 5 {
		t.Errorf("got %s, %+v", got, in.Summary)
	}
}

func TestBadRows(t *testing.T) {
	for row, want := range map[string]string{
		"b,x,five,1,ok":   `rating "five" is not a number; --rating-words`,
		"b,x,1e300,1,ok":  "beyond the limit",
		"b,x,5,someday,a": `time "someday" is not a date`,
		"b,,5,1,ok":       `item "" is empty`,
		"b,x,5,1":         "has 4 cells",
		"b,x,5,1,caf\xe9": "--encoding",
		"b,x,5,1," + strings.Repeat("a", maxText+1):    "limit of 1 MiB",
		strings.Repeat("b", maxID+1) + ",x,5,1,a text": "limit of 1 KiB",
	} {
		content := "user,item,rating,time,text\na,x,5,1,fine\n" + row + "\nc,x,5,1,fine\n"
		refuse(t, Options{}, []string{content}, "stdin:3: ", want)
		s := load(t, Options{SkipBad: true}, content).Summary
		if s.Rows != 3 || s.Dropped.Bad != 1 || s.Reviews != 2 || s.Users != 2 || !strings.HasPrefix(s.BadExamples[0], "stdin:3: ") {
			t.Errorf("%s: got %+v", want, s)
		}
	}
}

func TestNothingToRead(t *testing.T) {
	const header = "user,item,text\n"
	refuse(t, Options{}, []string{""}, "stdin: the file is empty")
	refuse(t, Options{}, []string{"[]"}, "stdin has no reviews")
	refuse(t, Options{}, []string{header, header}, "the input has no reviews")
	refuse(t, Options{}, []string{header + "a,x,\n"}, "dropped 1 row with no text")
	refuse(t, Options{SkipBad: true}, []string{header + "a\n"}, "1 row as malformed, the first at stdin:2")
	refuse(t, Options{MinReviews: 5}, []string{header + "a,x,fine\n"}, "too few reviews")
	refuse(t, Options{Shares: Shares{0, 1, 1}}, []string{header}, "train needs one")
}

func TestCancelAndTemporaryFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	content := "user,item,text\n" + strings.Repeat("a,x,fine\n", 3*progressRows)
	in := load(t, Options{}, content)
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the temporary folder has %v, %v", left, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	_, err := Load(ctx, []string{"-"}, Options{Stdin: strings.NewReader(content), SkipBad: true, Progress: func(int, int) { calls++; cancel() }})
	if !errors.Is(err, context.Canceled) || calls != 1 || !errors.Is(in.Texts(ctx, nil), context.Canceled) {
		t.Errorf("got %v after %d reports", err, calls)
	}
}

func TestDates(t *testing.T) {
	const day, hour = 1619740800, 3600 // 2021-04-30
	for text, want := range map[string]int64{
		"1619740800": day, "1619740800.0": day, "1619740800999": day, "1.6197408e15": day, "1619740800000000000": day,
		"20210430": day, "20210430130000": day + 13*hour, "44316": day, "44316.5": day + 12*hour, "17": 17,
		"2021-04-30": day, "2021/4/30": day, "30/04/2021": day, "4/30/21": day, "30.04.2021": day, "04 30, 2021": day,
		"30 april 2021": day, "Apr 30, 2021": day, "30-Apr-21": day,
		"2021-04-30T13:00:00.250Z": day + 13*hour, "2021-04-30 13:00:00+02:00": day + 11*hour, "2021-04-30 13:00:00-05": day + 18*hour,
		"4/30/2021 1:00 pm": day + 13*hour, "April 30, 2021 at 12:00 AM": day, "Fri, 30 Apr 2021 13:00:00 GMT": day + 13*hour,
	} {
		if got := load(t, Options{}, "user;item;text;date\na;x;fine;"+text).Reviews[0].Time; got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
	for _, text := range []string{"2021-02-30", "13/13/2021", "13:00", "2021-04-30 25:00", "2021-04-30 13:00 CST"} {
		refuse(t, Options{}, []string{"user;item;text;date\na;x;fine;" + text}, "is not a date")
	}
}

func TestOrderOfDayAndMonth(t *testing.T) {
	const start, march4, april3 = "user,item,text,date\na,x,fine,03/04/2021\n", 1614816000, 1617408000
	const dayFirst, monthFirst = "a,y,good,30/04/2021\n", "a,z,nice,04/30/2021\n"
	for _, c := range []struct {
		order DateOrder
		more  string
		want  int64
	}{{DayFirst, "", april3}, {MonthFirst, "", march4}, {AnyOrder, dayFirst, april3}, {AnyOrder, monthFirst, march4}} {
		if got := load(t, Options{Dates: c.order}, start+c.more).Reviews[0].Time; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
	refuse(t, Options{SkipBad: true}, []string{start}, `stdin:2: time "03/04/2021" could have`, "--dates")
	refuse(t, Options{SkipBad: true}, []string{start + dayFirst + monthFirst}, "stdin:4: ", "both orders")
	refuse(t, Options{Dates: DayFirst}, []string{start + monthFirst}, "stdin:3: ", "other way round")
}

// FuzzLoad checks that every row is accounted for, and that spans stay in their text.
func FuzzLoad(f *testing.F) {
	f.Add("user,item,stars,date,text\na,x,4,3/4/2021 1:00 PM,fine\na,x,,13/4/2021,fine\n")
	f.Add(authorsProfile)
	f.Add(profileHeader + "\n'-a,x,5,1,tone,0,warm,1,1,tone warm,2,test,time,Töne warm,3,0,5,6,10,1,1\n")
	f.Fuzz(func(t *testing.T, content string) {
		in, err := tryLoad(t, Options{SkipBad: true}, content)
		if err != nil {
			return
		}
		s, kept := in.Summary, len(textsOf(t, in))+len(in.Mentions)
		if d := s.Dropped; s.Rows != kept+d.Bad+d.NoText+d.Repeated+d.Copies || s.Train+s.Validation+s.Test != len(in.Reviews) {
			t.Errorf("kept %d, but the summary is %+v", kept, s)
		}
		if in.Profile {
			checkRoundTrip(t, &in.Corpus)
		}
	})
}

func TestColumnsThatAreLeftOut(t *testing.T) {
	const content = "name,review\nann,Warm tone.\nbo,Thin tone.\n"
	refuse(t, Options{}, []string{content}, "no item column", "--columns item=NAME", "one product")
	in := load(t, Options{Columns: Columns{"item": ""}}, content)
	said := strings.Join(in.Summary.Lines(), "\n")
	if s := in.Summary; s.Anonymous != 2 || s.Items != 1 || !strings.Contains(said, "no user column") || !strings.Contains(said, `id is "item"`) {
		t.Errorf("got %s", said)
	}
}

func TestSkippingIsAdvisedOnlyWhereMostRowsAreGood(t *testing.T) {
	const good, bad = "a,x,fine\n", "b,,fine\n"
	for rows, advised := range map[string]bool{
		bad + good + good: true, bad + strings.Repeat(good, 2*probeRows): true,
		bad: false, good + bad + bad: false, good + strings.Repeat(bad, 2*probeRows): false,
	} {
		_, err := tryLoad(t, Options{}, "user,item,text\n"+rows)
		line := fmt.Sprintf("stdin:%d: item", 2+strings.Index(rows, bad)/len(good))
		if err == nil || !strings.HasPrefix(err.Error(), line) || strings.Contains(err.Error(), "--skip-bad") != advised {
			t.Errorf("%.40q: got %v", rows, err)
		}
	}
}
