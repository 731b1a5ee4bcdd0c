package extractor

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/text/clean"
	"github.com/seer-toolkit/seer/internal/text/lexicon"
)

// brief writes mentions as "strap comfortable-", with "?" for no aspect.
func brief(mentions []corpus.Mention) string {
	var all []string
	for _, m := range mentions {
		aspect := m.Aspect
		if aspect == "" {
			aspect = "?"
		}
		all = append(all, fmt.Sprintf("%s %s%c", aspect, m.Opinion, "-0+"[m.Polarity+1]))
	}
	return strings.Join(all, ", ")
}

func TestOffsetsPointAtTheRightBytes(t *testing.T) {
	narrative := strings.Repeat("We drove to the lake on Sunday and my brother played until dark. ", 47)
	type want struct {
		sentence, aspect, written, opinion string
		polarity                           int8
	}
	screen := "The screen is sharp but the screen stand is wobbly."
	excellent := []want{{"The cable is excellent.", "cable", "cable", "excellent", 1}}
	for _, c := range []struct {
		text  string
		wants []want
	}{
		{"  -- The strap isn’t comfortable.", []want{{"The strap isn’t comfortable.", "strap", "strap", "comfortable", -1}}},
		{"Bought it last week.The knobs are solid!", []want{{"The knobs are solid!", "knob", "knobs", "solid", 1}}},
		{screen, []want{{screen, "screen", "screen", "sharp", 1}, {screen, "screen_stand", "screen stand", "wobbly", -1}}},
		{narrative + "The cable is excellent.", excellent},
		{strings.ReplaceAll(strings.ToLower(narrative), ".", "") + "The cable is excellent.", excellent},
		{"Great tone &amp; finish.<br />Poor manual.", []want{
			{"Great tone & finish.", "tone", "tone", "Great", 1},
			{"Great tone & finish.", "finish", "finish", "Great", 1},
			{"Poor manual.", "manual", "manual", "Poor", -1},
		}},
		{"It would be great if the bag were padded.", nil},
	} {
		mentions := New(Learnt{}).Mentions(c.text)
		if len(mentions) != len(c.wants) {
			t.Errorf("%.60q: got %s, want %v", c.text, brief(mentions), c.wants)
			continue
		}
		for i, m := range mentions {
			got := want{clean.Text(c.text)[m.Offset:][:len(m.Text)], m.Aspect, m.AspectSpan.Of(m.Text), m.OpinionSpan.Of(m.Text), m.Polarity}
			if got != c.wants[i] || got.sentence != m.Text {
				t.Errorf("%.60q: got %+v in %q, want %+v", c.text, got, m.Text, c.wants[i])
			}
		}
	}
}

func TestRules(t *testing.T) {
	for _, c := range [][2]string{
		// Adjectives, lists and phrases.
		{"The zipper and the lining are sturdy.", "zipper sturdy+, lining sturdy+"},
		{"The handle is smooth, comfortable and not flimsy.", "handle smooth+, handle comfortable+, handle flimsy+"},
		{"The color of the lid is gorgeous.", "color gorgeous+"},
		{"The pouch that came with the razor is flimsy.", "pouch flimsy-"},
		{"It makes a clicking sound besides that works perfectly.", "performance perfectly+"},
		{"The laces the boot comes with are flimsy.", "lace flimsy-"},
		{"The remote control is easy to use.", "remote_control easy_to_use+"},
		{"It is easy to use.", "ease_of_use easy+"},
		{"The lid is easy to break.", "lid easy_to_break-"},
		{"The stitching is top notch.", "stitching top_notch+"},
		{"The best thing about this kettle is the spout.", "spout best+"},
		{"The sauce was bland, as was the rice.", "sauce bland-, rice bland-"},
		{"The padding is okay.", "padding okay0"},
		{"THE HINGES ARE TERRIBLE!!!", "hinge terrible-"},
		// Verbs, adverbs and nouns.
		{"I love the scent and the bottle.", "scent love+, bottle love+"},
		{"I don't like the buckle.", "buckle like-"},
		{"The motor died after a week.", "motor died-"},
		{"The cable stopped working after a month.", "cable stopped_working-"},
		{"The timer does not work.", "timer work-"},
		{"It does not work.", "performance work-"},
		{"This blender stopped working in a week.", "performance stopped_working-"},
		{"They didn't fit.", "fit fit-"},
		{"It didn't last.", "durability last-"},
		{"This blender works perfectly.", "performance perfectly+"},
		{"It sounds wonderful.", "sound wonderful+"},
		{"You can't beat the price.", "price beat+"},
		{"It is well worth the money.", "price well_worth+"},
		{"I had no problems with the charger.", "charger problems+"},
		{"My one complaint is the nozzle.", "nozzle complaint-"},
		{"I am very happy with the fabric.", "fabric happy+"},
		{"What I like most about it is the strap.", "strap like+"},
		{"The only thing I don't like is the lid.", "lid like-"},
		{"The biggest problem has been the battery.", "battery problem-"},
		{"I found the seat to be uncomfortable.", "seat uncomfortable-"},
		{"I'm not a fan of the color.", "color a_fan_of-"},
		{"The fan of the laptop is noisy.", "fan noisy-"},
		{"I can't stand the smell, and didn't care for the ending.", "smell stand-, ending care_for-"},
		{"I love the color as well as the size.", "color love+, size love+"},
		{"It looks and feels great.", "feel great+, look great+"},
		{"It fits my phone perfectly.", "fit perfectly+"},
		{"The case doesn't hold the pens securely.", "case securely-"},
		{"The foundation goes on smoothly.", "foundation smoothly+"},
		{"The lid won't seal.", "lid seal-"},
		{"The fabric doesn't hold odors.", ""},
		{"The boots arrived on time.", "delivery on_time+"},
		{"It is a pain to clean.", "cleaning pain-"},
		{"It's a waste of money.", "price waste-"},
		{"The pieces are flimsy.", "piece flimsy-"},
		{"The case is cheap plastic.", "case cheap_plastic-"},
		// Verbs that the tagger takes for nouns, and the other way round.
		{"The mat is sturdy and wipes clean.", "mat sturdy+"},
		{"The gasket leaks.", "gasket leaks-"},
		{"The mattress sags in the middle.", "mattress sags-"},
		{"The blade cuts cleanly.", "blade cleanly+"},
		{"Assembly was a breeze.", "assembly breeze+"},
		{"The lid opens smoothly.", "lid smoothly+"},
		{"The air conditioning didn't work.", "air_conditioning work-"},
		{"It works perfectly out of the box.", "performance perfectly+"},
		{"Check-in took forever.", "check-in took_forever-"},
		{"Search simply works.", ""},
		// Negation and degree.
		{"None of the rivets broke.", "rivet broke+"},
		{"I have never had these soles slip on me.", "sole slip+"},
		{"I cannot recommend the grater enough.", "grater recommend+"},
		{"There is no better peeler.", ""},
		{"The speaker is not bad.", "speaker bad+"},
		{"I don't think the clasp is secure.", "clasp secure-"},
		{"The tea is not bitter, stale or watery.", "tea bitter+, tea stale+, tea watery+"},
		{"I never found the instructions confusing.", "instruction confusing+"},
		{"The fit could not be better.", "fit better+"},
		{"Not only is the frame sturdy, the seat is comfy.", "frame sturdy+, seat comfy+"},
		{"The display is too bright.", "display too_bright-"},
		{"The collar is a bit big.", "collar big-"},
		{"The collar is way to big.", "collar too_big-"},
		{"The lamp is painfully bright.", "lamp bright-"},
		{"The cord could be a little longer.", "cord could_be_a_little_longer-"},
		{"The fit could be worse.", ""},
		{"There are too many ads and not enough content.", "ad too_many-, content enough-"},
		{"Neither the lid nor the spout of the kettle is sturdy.", "lid sturdy-, spout sturdy-"},
		{"Neither hinge broke.", "hinge broke+"},
		{"We loved neither the soup nor the bread.", "soup loved-, bread loved-"},
		{"It has neither a good grip nor a sturdy base.", "grip good-, base sturdy-"},
		{"The lid is not sturdy, nor is the handle comfortable.", "lid sturdy-, handle comfortable-"},
		{"Nor do I like the lid.", "lid like-"},
		{"I would never say that the plot is great.", "plot great-"},
		{"There is nothing wrong with the lid.", "lid wrong+"},
		{"I can't say anything good about the lid.", "lid good-"},
		{"The view is nothing short of stunning.", "view stunning+"},
		// Text as shops store it.
		{"The lid isn`t sturdy. The base isnÃ¢â‚¬â„¢t stable. The grip isn\ufffdt good.", "lid sturdy-, base stable-, grip good-"},
		{"The lid is great for caf\ufffd au lait.", ""},
		{"The lid is _not_ sturdy.", "lid sturdy-"},
		{"No leaks 😍 Great lid", "lid great+"},
		{"no hum\ngreat lid\nflimsy base", "lid great+, base flimsy-"},
		{"The cord is approx. 3 ft. long and very sturdy.", "cord sturdy+"},
		{"www.example.com is great.", ""},
		// The aspect decides.
		{"It has a strong clasp and a strong odor.", "clasp strong+, odor strong-"},
		{"Long battery life, long wait.", "battery_life long+, wait long-"},
		{"The price is low but the quality is low too.", "price low+, quality low-"},
		{"The keyboard feels cheap, but the price is cheap too.", "keyboard cheap-, price cheap+"},
		{"These run small.", "fit small-"},
		// No aspect is named.
		{"It's too heavy.", "? too_heavy-"},
		{"They are too heavy for running.", "? too_heavy-"},
		{"This thing is great.", "? great+"},
		// No verdict on the product.
		{"I wish the cord were sturdier.", ""},
		{"If the lid is loose, return it.", ""},
		{"I was looking for a comfortable pillow.", ""},
		{"The strap should be stronger.", ""},
		{"Is the screen good?", ""},
		{"Had the lid been sturdy, we would have kept it.", ""},
		{"The crust is wonderful if you like stale bread.", ""},
		{"The crust is wonderful if you like rye.", "crust wonderful+"},
		{`The "durable" coating came with a scratch.`, ""},
		{"Yeah, right, great service.", ""},
		{"The lid is better on the previous version.", ""},
		{"Some reviewers said the fan is noisy.", ""},
		{"My old kettle had a terrible lid.", ""},
		{"My old kettle leaked. The spout was terrible. The lid was loose. This one has a great spout.", "spout great+"},
		{"I feared that the sole was flimsy.", ""},
		{"I am not saying it is a bad hotel.", ""},
		{"Some don't like the music.", ""},
		{"The rubber keeps the bowl from slipping.", ""},
		{"The leather broke in quickly.", ""},
		{"It beats the awful speakers of my other radio.", ""},
		{"I use it in a noisy workshop.", ""},
		{"I have a nice piano.", ""},
		{"My son is wonderful and we had a great time.", ""},
		{"The first string is new and the other pickup is acoustic.", ""},
		{"I like heavy blankets.", ""},
		{"I like soft, comfortable pillows.", ""},
		{"It is for anyone who loves coffee.", ""},
		{"Plug it into a good amplifier.", ""},
		{"Save your money and buy a sturdy tripod.", ""},
		{"There are better blenders out there.", ""},
		{"Few kettles have a lid as good as this one.", ""},
		{"I have seen complaints about the hinge.", ""},
		{"Don't add too much water.", ""},
		{"The book is full of typos.", ""},
		{"The flavor is hard to describe.", ""},
		{"I bought the Smart Grip last week.", ""},
		{"It comes in a bag, which is nice.", "? nice+"},
		{"The strap broke on the walk to the bus with the kids, so annoying.", "strap broke-, ? annoying-"},
	} {
		if got := brief(New(Learnt{}).Mentions(c[0])); got != c[1] {
			t.Errorf("%q: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestCustomWords(t *testing.T) {
	const text = "The break in time is excellent. The neck is twangy. The highs are ice picky. The amp growls. " +
		"The shipping box is bad. I loved the knob."
	if got, want := brief(New(Learnt{}).Mentions(text)), "break excellent+, shipping_box bad-, knob loved+"; got != want {
		t.Errorf("by default: got %q, want %q", got, want)
	}
	e := New(Learnt{Custom: lexicon.Custom{
		Aspects: []string{"break_in_time"}, NotAspects: []string{"box"},
		Positive: []string{"twangy", "growls"}, Negative: []string{"ice_picky"}, NotOpinions: []string{"love"},
	}})
	if got, want := brief(e.Mentions(text)), "break_in_time excellent+, neck twangy+, high ice_picky-, amp growls+"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// checkMentions fails unless each mention lies where it says in text, in order.
func checkMentions(t interface{ Fatalf(string, ...any) }, text string, mentions []corpus.Mention) {
	offset, text := 0, clean.Text(text)
	for _, m := range mentions {
		inside := func(s corpus.Span) bool { return s.Start >= 0 && !s.Empty() && s.End <= len(m.Text) }
		if m.Offset < offset || !strings.HasPrefix(text[m.Offset:], m.Text) || m.Opinion == "" || !inside(m.OpinionSpan) || inside(m.AspectSpan) != (m.Aspect != "") {
			t.Fatalf("%+v in %q", m, text)
		}
		offset = m.Offset
	}
}

func TestAnyRunOfWordsGivesSoundMentions(t *testing.T) {
	words := strings.Fields(`the a this my no its it I we they which that is are was 's n't not has would if wish to of with for than as so
		and or but , . ( ) - : too very enough great bad long easy better happy worth well quality plenty lack ease problem love like try
		broke work sounds sounding beat use price strap knobs Windows 7 inch thing time one other how there especially twangy`)
	e := New(Learnt{})
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 30).Draw(t, "words"), " ")
			checkMentions(t, text, e.Mentions(text))
		}
	})
}

func FuzzMentions(f *testing.F) {
	f.Add("Great tone &amp; finish.<br />It isn’t easy to use (the knobs are too small), but I love the price of it!")
	f.Add("The quality of Windows 7 is a problem, which I like; plenty of lack of ease of use works well for the money")
	e := New(Learnt{})
	f.Fuzz(func(t *testing.T, text string) { checkMentions(t, text, e.Mentions(text)) })
}
